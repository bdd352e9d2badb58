#include "scene/user_raycast.h"

bool pc_user_raycast_blocks(const UserRaycast *user_raycast, Vec3 from, Vec3 to) {
    if (!user_raycast->cast) return false;
    Vec3 step = v3_sub(to, from);
    double length = v3_length(step), tolerance = line_tolerance(&from, &to);
    Hit hit;
    /* Physics engines refuse a ray of no length. Contact at the far end does not block. */
    return length > tolerance &&
           user_raycast->cast(user_raycast->user, from, v3_divide(step, length), length, user_raycast->observer,
                              user_raycast->target, &hit) &&
           hit.distance < length - 4 * tolerance;
}

bool pc_raycast(const Scene *scene, const UserRaycast *user_raycast, Vec3 origin, Vec3 direction, double range,
                const Filter *filter, Hit *hit) {
    bool found = pc_scene_raycast(scene, origin, direction, range, filter, hit);
    if (!user_raycast->cast || range == 0) return found;

    Hit own;
    PC_ZERO(own);
    direction = v3_normalized(direction);
    if (!user_raycast->cast(user_raycast->user, origin, direction, range, user_raycast->observer, user_raycast->target,
                            &own))
        return found;
    if (own.distance > with_tolerance(range) || (found && own.distance >= hit->distance)) return found;
    own.point = v3_mul_add(origin, direction, own.distance);
    own.normal = normal_facing(own.normal, direction);
    *hit = own;
    return true;
}
