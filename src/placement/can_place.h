/* Whether a building may stand somewhere. The scene's index must be up to date. */
#ifndef PERCEPTION_PLACEMENT_CAN_PLACE_H
#define PERCEPTION_PLACEMENT_CAN_PLACE_H

#include "placement/ground_stats.h"
#include "scene/user_raycast.h"

/* Whether the world has no ground of any kind, and so counts as a plane at the height of the building. */
static inline bool world_is_flat(const Scene *scene, const UserRaycast *user_raycast, const PlacementDef *def) {
    return !user_raycast->cast && scene->surface_count == 0 && !pc_scene_has_layer(scene, &def->ground.layers);
}

/* Whether a building may not overlap an obstacle, or the part of a mesh that is above its storey. */
bool pc_blocks_building(const PlacementDef *def, const Obstacle *obstacle);

/* The greatest step that is accepted between ground at these two heights, with room for rounding. */
static inline double allowed_step(const PlacementDef *def, double lowest, double highest) {
    return with_tolerance(def->max_step) + PC_RATIO_EPSILON * maximum(fabs(lowest), fabs(highest));
}

/* Tests the ground and the obstacles. Collisions with agents are left to the caller. False when memory runs out. */
bool pc_can_place(const Scene *scene, SceneScratch *scene_scratch, const UserRaycast *user_raycast,
                  PlacementScratch *scratch, const PlacementDef *def, PlacementResult *result);

#endif
