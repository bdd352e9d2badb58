#include "scene/host.h"

bool pc_host_blocks(const HostRays *host, Vec3 from, Vec3 to) {
    if (!host->cast) return false;
    Vec3 step = v3_sub(to, from);
    double length = v3_length(step), slack = PC_SURFACE_SLACK * greater(v3_largest(from), v3_largest(to));
    Hit hit;
    /* Physics engines refuse a ray of no length. Contact at the far end does not block. */
    return length > slack &&
           host->cast(host->context, from, v3_divide(step, length), length, host->observer, host->target, &hit) &&
           hit.distance < length - 4 * slack;
}

bool pc_raycast(const Scene *scene, const HostRays *host, Vec3 origin, Vec3 direction, double range,
                const Filter *filter, Hit *hit) {
    bool found = pc_scene_raycast(scene, origin, direction, range, filter, hit);
    if (!host->cast || range == 0) return found;

    Hit own;
    PC_ZERO(own);
    direction = v3_normalized(direction);
    if (!host->cast(host->context, origin, direction, range, host->observer, host->target, &own)) return found;
    if (own.distance > forgiving(range) || (found && own.distance >= hit->distance)) return found;
    own.point = v3_along(origin, direction, own.distance);
    own.normal = normal_facing(own.normal, direction);
    *hit = own;
    return true;
}
