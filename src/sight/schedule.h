/* Whose turn it is to look: intervals and the budget. */
#ifndef PERCEPTION_SIGHT_SCHEDULE_H
#define PERCEPTION_SIGHT_SCHEDULE_H

#include "agent/agent_table.h"

typedef struct Clock {
    double now;
    uint64_t updates;
    uint64_t last_unbudgeted; /* the last update in which every observer with no interval looked */
    uint32_t phases_given;    /* to observers with an interval, at their first look */
} Clock;

/* For an observer with no interval, this leaves out looks in updates with no budget: see `last_unbudgeted`. */
static inline uint32_t updates_since_look(const Agent *agent, const Clock *clock) {
    return (uint32_t)clock->updates - agent->last_look;
}

static inline void set_updates_since_look(Agent *agent, const Clock *clock, uint32_t updates) {
    agent->last_look = (uint32_t)(updates < clock->updates ? clock->updates - updates : 0);
}

/* The observers that look in one update, oldest first. */
typedef struct ObserverList {
    IndexArray rows;
    bool all_due;  /* there is no interval and no budget, so every observer looks */
    bool is_fresh; /* the list is not simply the one from the last update */
} ObserverList;

/* Lists the observers that look at time `now`: those that are due, or the `budget` of them (PC_NONE for all) that have
 * gone the most updates without a look. Clear `all_due` first if agents or profiles have changed since the last call.
 * False when memory runs out. */
bool pc_choose_observers(const AgentTable *agents, const Clock *clock, double now, uint32_t budget,
                         Allocator *allocator, ObserverList *due);

/* Moves the clock on to `now`, with those observers having looked. */
void pc_note_looks(AgentTable *agents, Clock *clock, double now, uint32_t budget, const ObserverList *due);

/* Whether a row is in the list. Rows are asked about in rising order, with a `cursor` that starts at 0. */
static inline bool is_due(const ObserverList *due, uint32_t row, uint32_t *cursor) {
    if (due->all_due) return true;
    while (*cursor < due->rows.count && due->rows.at[*cursor] < row) ++*cursor;
    return *cursor < due->rows.count && due->rows.at[*cursor] == row;
}

#endif
