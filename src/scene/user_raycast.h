/* The game's own raycast, which lines ask as well as the scene. */
#ifndef PERCEPTION_SCENE_USER_RAYCAST_H
#define PERCEPTION_SCENE_USER_RAYCAST_H

#include "scene/raycast.h"

/* The function may query the world, and may leave by longjmp or an exception: across a call to it the core holds
 * nothing that it would have to free or undo. */
typedef struct UserRaycast {
    /* Sets the hit's distance, and its normal if it has one. NULL if the game has no raycast. */
    bool (*cast)(void *context, Vec3 origin, Vec3 direction, double range, const struct Agent *observer,
                 const struct Agent *target, Hit *hit);
    void *context;
    const struct Agent *observer, *target; /* of the look under way, if any */
} UserRaycast;

bool pc_user_raycast_blocks(const UserRaycast *host, Vec3 from, Vec3 to);

/* The nearest hit of the scene and the game; the scene's if they tie. */
bool pc_raycast(const Scene *scene, const UserRaycast *host, Vec3 origin, Vec3 direction, double range,
                const Filter *filter, Hit *hit);

#endif
