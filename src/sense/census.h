/* Finds the agents that an observer might see. It is taken afresh in each update, a group at a time and only for groups
 * that someone looks for, since sorting points into buckets costs less than tracking them as they all move. */
#ifndef PERCEPTION_SENSE_CENSUS_H
#define PERCEPTION_SENSE_CENSUS_H

#include "base/buckets.h"
#include "sense/roster.h"

/* A group's eyes, sorted by bucket. */
typedef struct GroupCensus {
    ARRAY(float) coordinates; /* all x, all y, then all z, each `padded` long; measured from `origin` */
    IndexArray ranks;
    IndexArray starts; /* of each bucket, and the end of the last; empty for a group too small to sort */
    uint32_t padded;
    Buckets buckets;
    Vec3 origin;
    double margin; /* how far a sight point may be from where the floats put its agent */
} GroupCensus;

/* The groups that a vision looks for, on behalf of a team. */
typedef struct Interest {
    const Vision *vision;
    uint32_t team, groups;
} Interest;

typedef struct Census {
    GroupCensus groups[GROUP_COUNT];
    uint32_t taken; /* a bit a group */
    double cell_size;
    Interest interests[16]; /* a cache */
    IndexArray members;
} Census;

void pc_census_free(Census *census, Allocator *allocator);

/* Forgets the last update's census. `due` are the observers about to look. */
void pc_census_begin(Census *census, const Roster *roster, const IndexArray *due);

/* Whether an observer's team and `targets` let it look at an agent. */
static inline bool is_of_interest(const Vision *vision, uint32_t own_team, uint32_t layer, uint32_t team) {
    return (vision->allies || team == NO_TEAM || team != own_team) && layers_have(&vision->targets, layer);
}

/* Lists, in no order, the rank of every agent of interest that the observer at `*due` could see, and a few more;
 * perhaps the observer too. It may first move `*due` on past observers that have none, staying before `end`.
 * `candidates` has room for the whole roster. False when memory runs out. */
bool pc_census_find(Census *census, Allocator *allocator, const Roster *roster, const uint32_t **due,
                    const uint32_t *end, IndexArray *candidates);

#endif
