/* Whose turn it is to look: intervals and the budget. */
#ifndef PERCEPTION_SENSE_SCHEDULE_H
#define PERCEPTION_SENSE_SCHEDULE_H

#include "sense/roster.h"

#define PC_TIME_EPSILON 1e-9 /* seconds; twelve sixtieths must make a fifth */

typedef struct Clock {
    double now;
    uint64_t updates;
    uint64_t last_unbudgeted; /* the last update in which every observer with no interval looked */
    uint32_t phases_given;
} Clock;

/* The observers that look in one update. */
typedef struct Shift {
    IndexArray ranks;
    IndexArray squad_ends; /* in `ranks`, of each run that has one vision and one team */
    bool is_toured;        /* the ranks are in order of place, not of age */
    bool is_routine;       /* no interval and no budget has a say, so all of them look */

    /* A routine list holds while the roster does, unless a reload gives one of its visions an interval. */
    uint64_t roster_changes;

} Shift;

static inline const Vision *squad_vision(const Shift *shift, const Roster *roster, uint32_t squad) {
    return roster->poses.at[shift->ranks.at[shift->squad_ends.at[squad] - 1]].vision;
}

void pc_shift_free(Shift *shift, Allocator *allocator);

/* Fills `squad_ends` from `ranks`. False when memory runs out. */
bool pc_shift_find_squads(Shift *shift, Allocator *allocator, const Roster *roster);

/* Lists the observers that look at time `now`: those that are due, or the `budget` of them (PC_NONE for all) that have
 * gone the most updates without a look. Changes nothing else. False when memory runs out. */
bool pc_choose_observers(const Roster *roster, Allocator *allocator, const Clock *clock, double now, uint32_t budget,
                         Shift *shift);

/* Moves the clock on to `now`, with those observers having looked. */
void pc_note_looks(Roster *roster, Clock *clock, double now, uint32_t budget, const Shift *shift);

#endif
