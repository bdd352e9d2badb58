/* Finds the agents that an observer might see. It is taken afresh in each update, a group at a time and only for groups
 * that someone looks for, since sorting points into buckets costs less than tracking them as they all move. */
#ifndef PERCEPTION_SENSE_CENSUS_H
#define PERCEPTION_SENSE_CENSUS_H

#include "base/spatial_hash.h"
#include "sense/schedule.h"

/* A group's eyes, sorted by bucket. */
typedef struct GroupCensus {
    ARRAY(float) coordinates; /* all x, all y, then all z, each `padded` long; measured from `origin` */
    IndexArray ranks;
    IndexArray starts; /* of each bucket, and the end of the last; empty for a group too small to sort */
    uint32_t padded;
    SpatialHash buckets;
    Vec3 origin;
    double margin; /* how far a sight point may be from where the floats put its agent */
    bool is_plain; /* all its members are */
} GroupCensus;

/* The groups that a vision looks for, on behalf of a team. */
typedef struct Interest {
    const Vision *vision;
    uint32_t team, groups;
} Interest;

/* Some of a block of a group's members, which an observer might see. */
typedef struct Find {
    const uint32_t *ranks;
    uint32_t observer;
    uint16_t lanes; /* a bit for each */
    bool are_faced; /* as in Candidate, of them all */
} Find;

/* A target that an observer might see. */
typedef struct Candidate {
    uint32_t observer, target; /* ranks */
    bool is_faced; /* the target is known to be another agent, in the main cone, and one that one line decides */
} Candidate;

typedef ARRAY(Candidate) CandidateArray;

typedef struct Census {
    GroupCensus groups[GROUP_COUNT];
    uint32_t taken; /* a bit a group */
    double cell_size;
    Interest interests[16]; /* a cache */
    IndexArray members;
    ARRAY(Find) finds;

    const Shift *shift;
    uint32_t observers_done, squads_done;
} Census;

void pc_census_free(Census *census, Allocator *allocator);

/* Forgets the last update's census. The shift is about to look. */
void pc_census_begin(Census *census, const Roster *roster, const Shift *shift);

/* Whether the observer in the middle of the shift looks for any large group. */
bool pc_census_is_crowded(Census *census, const Roster *roster, const Shift *shift);

/* Sets the order in which those observers are taken. */
static inline void census_follow(Census *census, const Shift *shift) {
    census->shift = shift;
    census->observers_done = census->squads_done = 0;
}

static inline bool census_is_done(const Census *census) { return census->observers_done == census->shift->ranks.count; }

/* Whether an observer's team and `targets` let it look at an agent. */
static inline bool is_of_interest(const Vision *vision, uint32_t own_team, uint32_t layer, uint32_t team) {
    return (vision->allies || team == NO_TEAM || team != own_team) && layers_have(&vision->targets, layer);
}

/* Whether the observer sees the target just if its eye is in a zone, with nothing between. */
static inline bool one_line_decides(const Pose *observer, const Pose *target) {
    return !observer->has_body && target->plain;
}

/* Takes the shift's next few observers; all have the same `blocked_by`, and one with `max_targets` is taken alone.
 * Lists for each in turn, but in no order, every agent of interest that it could see and a few more; perhaps itself
 * too. False when memory runs out. */
bool pc_census_find(Census *census, Allocator *allocator, const Roster *roster, CandidateArray *candidates);

#endif
