/* What a ray hits, and the function through which a game can add hits of its own. */
#ifndef PERCEPTION_SCENE_HIT_H
#define PERCEPTION_SCENE_HIT_H

#include "base/id.h"
#include "base/vec.h"

typedef struct Hit {
    Vec3 point, normal; /* the normal is a unit vector that faces the ray */
    double distance;
    ObstacleId obstacle; /* none for a hit of the game's own */
} Hit;

/* The unit normal on the side that a ray comes from. Where `normal` is zero, straight back along the ray. */
static inline Vec3 normal_facing(Vec3 normal, Vec3 direction) {
    normal = v3_normalized(v3_is_zero(normal) ? direction : normal);
    return v3_mul_add(v3(0, 0, 0), normal, v3_dot(normal, direction) > 0 ? -1 : 1); /* adding to zero leaves no -0 */
}

/* The game's own raycast. It may query the world with another context, and may leave by longjmp or an exception: across
 * a call to it, the core holds nothing that it would have to free or undo. */
typedef struct UserRaycast {
    /* Sets the hit's distance, and its normal if it has one. NULL if the game has no raycast. */
    bool (*cast)(void *user, Vec3 origin, Vec3 direction, double range, AgentId observer, AgentId target, Hit *hit);
    void *user;
    AgentId observer, target; /* the core sets these to the agents concerned, if any */
} UserRaycast;

#endif
