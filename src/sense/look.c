#include "sense/look.h"

static uint32_t own_point_count(const Agent *target) { return target->sight_points ? target->sight_points->count : 1; }

uint32_t pc_sight_point_count(const Agent *target) { return own_point_count(target) + (target->radius > 0 ? 2 : 0); }

Vec3 pc_sight_point(const World *world, Vec3 from, const Agent *target, uint32_t index) {
    Vec3 eye = agent_eye(target);
    Axes axes = world->scene.axes;
    if (index < own_point_count(target)) {
        if (!target->sight_points) return eye;
        return v3_add(target->position,
                      v3_rotate(sight_offsets(target->sight_points)[index], axes_rotation(axes, target->heading)));
    }
    Vec2 line = v3_xy(v3_sub(eye, from));
    if (line.x == 0 && line.y == 0) line = axes_direction(axes, target->heading); /* seen from straight above */
    Vec3 across = v3_normalized(v3(-line.y, line.x, 0));
    return v3_mul_add(eye, across, index == own_point_count(target) ? target->radius : -target->radius);
}

Filter pc_sight_filter(const Agent *observer, const Agent *target, const Obstacle *bodies[2]) {
    Filter filter = {observer->vision->blocked_by, bodies, 0, OPAQUE_ONLY};
    if (observer->body) bodies[filter.ignored_count++] = observer->body;
    if (target && target->body) bodies[filter.ignored_count++] = target->body;
    return filter;
}

typedef struct Look {
    const World *world;
    const Agent *observer, *target;
    Vec3 eye;
    const Obstacle *bodies[2];
    Filter filter;
    UserRaycast rays;
} Look;

static void begin_look(Look *look, const World *world, const Host *host, const Agent *observer, const Agent *target) {
    look->world = world;
    look->observer = observer;
    look->target = target;
    look->eye = agent_eye(observer);
    look->filter = pc_sight_filter(observer, target, look->bodies);
    look->rays = host->rays;
    look->rays.observer = observer;
    look->rays.target = target;
}

static bool is_clear(const Look *look, Vec3 from, Vec3 to) {
    return !pc_scene_blocked(&look->world->scene, &from, &to, &look->filter) &&
           !pc_user_raycast_blocks(&look->rays, from, to);
}

/* The best zone in which a point counts, or PC_NONE. A point beside the target must not have poked through a wall. */
static uint32_t counting_zone(const Look *look, Vec3 point, bool beside, bool tracked, double *gain) {
    uint32_t zone =
        vision_best_zone(look->observer->vision, look->observer->forward, v3_sub(point, look->eye), tracked, gain);
    if (zone == PC_NONE || !is_clear(look, look->eye, point)) return PC_NONE;
    return !beside || is_clear(look, agent_eye(look->target), point) ? zone : PC_NONE;
}

bool pc_can_see_point(const World *world, const Host *host, const Agent *observer, Vec3 point) {
    if (!observer->vision || !agent_is_active(observer)) return false;
    Look look;
    double gain = 0;
    begin_look(&look, world, host, observer, NULL);
    return counting_zone(&look, point, false, false, &gain) != PC_NONE;
}

bool pc_can_see_agent(const World *world, const Host *host, const Agent *observer, const Agent *target) {
    if (!observer->vision || !agent_is_active(observer) || !agent_is_active(target)) return false;
    Look look;
    double gain = 0;
    begin_look(&look, world, host, observer, target);
    for (uint32_t i = 0; i < pc_sight_point_count(target); i++) {
        Vec3 point = pc_sight_point(world, look.eye, target, i);
        if (counting_zone(&look, point, i >= own_point_count(target), false, &gain) != PC_NONE) return true;
    }
    return false;
}

/* Scales `gain` by what see-through cover lets through, oldest obstacle first so that it always rounds alike. */
static bool dim_by_cover(World *world, const Look *look, Vec3 point, double *gain, const Obstacle **cover) {
    Filter filter = look->filter;
    filter.cover = SEE_THROUGH_ONLY;
    if (!pc_scene_find_crossings(&world->scene, &look->eye, &point, &filter)) return false;
    for (uint32_t i = 0; i < world->scene.crossings.count; i++) {
        Crossing crossing = world->scene.crossings.at[i];
        if (!*cover && crossing.obstacle->opacity > 0) *cover = crossing.obstacle;
        while (crossing.stretches-- > 0) *gain *= 1 - crossing.obstacle->opacity;
    }
    return true;
}

bool pc_look_at(World *world, const Host *host, const Agent *observer, const Agent *target, Sighting *sighting) {
    Look look;
    begin_look(&look, world, host, observer, target);
    bool tracked = is_tracking(world, observer->vision, observer->rank, target->rank);
    uint32_t points = pc_sight_point_count(target), counted = 0;
    double best_gain = -1, sum = 0;
    sighting->zone = PC_NONE;
    sighting->cover = NULL;

    for (uint32_t i = 0; i < points; i++) {
        Vec3 point = pc_sight_point(world, look.eye, target, i);
        double gain = 0;
        uint32_t zone = counting_zone(&look, point, i >= own_point_count(target), tracked, &gain);
        if (zone == PC_NONE) continue;
        if (gain > best_gain || (gain == best_gain && zone < sighting->zone)) {
            best_gain = gain;
            sighting->zone = zone;
        }
        if (world->scene.see_through_count > 0 && !dim_by_cover(world, &look, point, &gain, &sighting->cover))
            return false;
        sum += gain;
        counted++;
    }
    sighting->exposure = (double)counted / points;
    sighting->strength = sum / points * target->visibility;
    return true;
}
