/* How much light falls on points. Points are queued, so that the lines to their lights are tested in batches. */
#ifndef PERCEPTION_LIGHT_LIGHTING_H
#define PERCEPTION_LIGHT_LIGHTING_H

#include "light/light_pool.h"
#include "scene/hit.h"
#include "scene/line_tests.h"

/* From a light to a point that is within its range and cone. */
typedef struct LightRay {
    const Light *light;
    const Vec3 *point;
    const Agent *target;  /* whose point it is, or NULL */
    double gain;          /* what it adds; 0 once it is found to be blocked */
    uint32_t level_index; /* of the point, in `levels` */
} LightRay;

/* All zeros is valid. */
typedef struct LightingScratch {
    ARRAY(double) levels; /* the results, from 0 to 1, in the order that the points were queued */
    ARRAY(LightRay) rays;
    IndexArray nearby;
    ARRAY(SortItem) by_layers;
    LineBatch *lines; /* NULL until it is needed */
} LightingScratch;

/* The lights have been prepared, and the scene has been flushed. */
typedef struct LightingQuery {
    const LightPool *lights;
    const Scene *scene;
    const AgentTable *agents;
    const UserRaycast *raycast;
    SceneScratch *scene_scratch;
    LightingScratch *scratch;
} LightingQuery;

void pc_lighting_scratch_free(LightingScratch *scratch, Allocator *allocator);

static inline void lighting_clear(LightingScratch *scratch) { scratch->levels.count = scratch->rays.count = 0; }

/* Adds a level for the point, which must stay in place until pc_lighting_finish has made that level final. The body of
 * `target`, which may be NULL, casts no shadow on it. Both functions are false when memory runs out. */
bool pc_lighting_queue(const LightingQuery *query, const Vec3 *point, const Agent *target);
bool pc_lighting_finish(const LightingQuery *query);

#endif
