/* Asks the game's own raycast, as well as the scene. */
#ifndef PERCEPTION_SCENE_USER_RAYCAST_H
#define PERCEPTION_SCENE_USER_RAYCAST_H

#include "scene/raycast.h"

/* False if the game has no raycast. */
bool pc_user_raycast_blocks(const UserRaycast *user_raycast, Vec3 from, Vec3 to);

/* The nearest hit of the scene and the game; the scene's if they tie. */
bool pc_raycast(const Scene *scene, const UserRaycast *user_raycast, Vec3 origin, Vec3 direction, double range,
                const Filter *filter, Hit *hit);

#endif
