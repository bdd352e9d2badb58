/* Chooses the grids for a level. Most levels get one. Parts that lie far from the rest, or are far denser, get their
 * own. The choice is made from a sample, and only speed depends on it. */
#ifndef PERCEPTION_SCENE_DISTRICTS_H
#define PERCEPTION_SCENE_DISTRICTS_H

#include "scene/obstacle_pool.h"

#define MAX_DISTRICTS 64

typedef struct District {
    Box2 area;
    double cell_size;
} District;

typedef struct DistrictPlan {
    District districts[MAX_DISTRICTS]; /* from the smallest cells to the largest */
    uint32_t count;
} DistrictPlan;

/* How many entries an obstacle makes in one cell of a grid. */
uint32_t pc_entries_of(const Obstacle *obstacle);

typedef struct LevelSummary {
    uint64_t entries; /* of the enabled obstacles; not 0 */
    Box2 extent;      /* holds them all */
    bool has_disabled;
} LevelSummary;

/* False when memory runs out. */
bool pc_plan_districts(const ObstaclePool *pool, Allocator *allocator, const LevelSummary *level, DistrictPlan *plan);

#endif
