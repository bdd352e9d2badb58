/* Whether a building may stand somewhere. The scene's index must be up to date. */
#ifndef PERCEPTION_PLACEMENT_CAN_PLACE_H
#define PERCEPTION_PLACEMENT_CAN_PLACE_H

#include "placement/ground_stats.h"
#include "scene/user_raycast.h"

/* Tests the ground and the obstacles. Collisions with agents are left to the caller. False when memory runs out. */
bool pc_can_place(const Scene *scene, SceneScratch *scene_scratch, const UserRaycast *user_raycast,
                  PlacementScratch *scratch, const PlacementDef *def, PlacementResult *result);

#endif
