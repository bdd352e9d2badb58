/* Finds the agents near a point, at any moment. It follows each move, so that moves and queries may alternate. It is
 * built when it is first needed, and dropped when moves far outnumber queries. */
#ifndef PERCEPTION_AGENT_PROXIMITY_GRID_H
#define PERCEPTION_AGENT_PROXIMITY_GRID_H

#include "agent/agent_table.h"
#include "base/sort.h"
#include "base/spatial_hash.h"
#include "scene/filter.h"

/* A row's place in the list of its bucket. */
typedef struct ProximityLink {
    uint32_t bucket, previous, next; /* each is PC_NONE for none */
} ProximityLink;

/* All zeros is a grid that is not built. */
typedef struct ProximityGrid {
    bool is_built;
    uint32_t moves_left;       /* before it is cheaper to build it again */
    SpatialHash buckets;       /* of eyes */
    double largest_eye_offset; /* in x and y, from any agent's position to its eye; 0 except in a side view */
    IndexArray heads;
    ARRAY(ProximityLink) links; /* by row */
} ProximityGrid;

/* Each item is an agent, with its squared distance as the key and its row as the serial. */
typedef ARRAY(SortItem) NearbyAgents;

void pc_proximity_free(ProximityGrid *grid, Allocator *allocator);

/* Builds the grid if it is not built. False when memory runs out. */
bool pc_proximity_prepare(ProximityGrid *grid, Allocator *allocator, const AgentTable *agents);

void pc_proximity_relink(ProximityGrid *grid, const AgentTable *agents, uint32_t row);

/* Call when an agent has come, gone, moved or been switched on or off. */
static inline void proximity_follow(ProximityGrid *grid, const AgentTable *agents, uint32_t row) {
    if (grid->is_built) pc_proximity_relink(grid, agents, row);
}

typedef struct ProximityQuery {
    Vec3 centre;
    double radius; /* to an agent's position; may be infinite */
    Layers layers;
    bool ignores_height; /* measures in x and y alone, and to the eye instead of the position */
} ProximityQuery;

/* Lists the active agents that match, in no order. Call pc_proximity_prepare first. False when memory runs out. */
bool pc_proximity_find(const ProximityGrid *grid, const AgentTable *agents, const ProximityQuery *query,
                       Allocator *allocator, NearbyAgents *found);

#endif
