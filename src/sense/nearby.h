/* Finds the agents near a point, at any moment. Unlike the census it follows each move, so that moves and queries may
 * alternate; it is built at the first query and dropped when moves far outnumber queries. */
#ifndef PERCEPTION_SENSE_NEARBY_H
#define PERCEPTION_SENSE_NEARBY_H

#include "base/spatial_hash.h"
#include "base/sort.h"
#include "sense/roster.h"

typedef struct NearbyLink {
    uint32_t bucket, previous, next; /* ranks, or PC_NONE */
} NearbyLink;

typedef struct Nearby {
    bool built;
    uint32_t moves_left; /* before it is cheaper, and time, to build it again */
    SpatialHash buckets;
    IndexArray heads;
    ARRAY(NearbyLink) links; /* by rank */
    ARRAY(SortItem) found;   /* squared distance, rank and agent */
} Nearby;

void pc_nearby_free(Nearby *nearby, Allocator *allocator);
void pc_nearby_relink(Nearby *nearby, const Agent *agent);

/* Call when an agent has come, gone, moved or been switched on or off. */
static inline void nearby_follow(Nearby *nearby, const Agent *agent) {
    if (nearby->built) pc_nearby_relink(nearby, agent);
}

/* Fills nearby->found, in no order, with the active agents of `layers` whose position is within `radius`, on the ground
 * alone if `on_ground`. False when memory runs out. */
bool pc_nearby_find(Nearby *nearby, Allocator *allocator, const Roster *roster, Vec3 centre, double radius,
                    const Layers *layers, bool on_ground);

#endif
