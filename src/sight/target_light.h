/* The light on targets. However many observers look at a target, it is worked out once in an update. */
#ifndef PERCEPTION_SIGHT_TARGET_LIGHT_H
#define PERCEPTION_SIGHT_TARGET_LIGHT_H

#include "light/lighting.h"

/* Where a target's levels start, if `pass` is the current one. It has a level for each of its own sight points, and
 * then one for its eye if its side points need that. */
typedef struct LitTarget {
    uint64_t pass;
    uint32_t first_level;
} LitTarget;

/* All zeros is valid. */
typedef struct TargetLight {
    LightingScratch lighting;
    ARRAY(LitTarget) by_row;
    uint64_t pass;
} TargetLight;

void pc_target_light_free(TargetLight *light, Allocator *allocator);

/* Call at the start of each update or query, since anything may have moved. */
static inline void target_light_forget(TargetLight *light) {
    lighting_clear(&light->lighting);
    light->pass++;
}

/* In the next three, `query` has `light->lighting` as its scratch, and the target is in a row. */

/* Queues the target's points, unless that has been done. False when memory runs out. */
bool pc_target_light_queue(TargetLight *light, const LightingQuery *query, const Agent *target);

/* These are for after pc_lighting_finish. `point` is one of the target's own, or NULL for a side point. */
double pc_light_on_point(const TargetLight *light, const LightingQuery *query, const Agent *target, const Vec3 *point);
double pc_light_on_target(const TargetLight *light, const LightingQuery *query, const Agent *target);

/* The mean over the own sight points of any agent, or with no `target` the light at `point`. It forgets the light on
 * every other target. False when memory runs out. */
bool pc_light_at(TargetLight *light, const LightingQuery *query, const Agent *target, const Vec3 *point, double *level);

#endif
