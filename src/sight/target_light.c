#include "sight/target_light.h"

#include "sight/sight_points.h"

void pc_target_light_free(TargetLight *light, Allocator *allocator) {
    pc_lighting_scratch_free(&light->lighting, allocator);
    ARRAY_FREE(allocator, light->by_row);
}

static bool queue_points(const LightingQuery *query, const Vec3 *points, uint32_t count, const Agent *target) {
    for (uint32_t i = 0; i < count; i++) {
        if (!pc_lighting_queue(query, &points[i], target)) return false;
    }
    return true;
}

static double mean_level(const double *levels, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += levels[i];
    return sum / count;
}

bool pc_target_light_queue(TargetLight *light, const LightingQuery *query, const Agent *target) {
    const uint32_t row = row_of(query->agents, target);
    const LitTarget unlit = {0, 0};
    PC_ASSERT(light->pass > unlit.pass);
    if (!ARRAY_RESERVE(query->scene_scratch->allocator, light->by_row, query->agents->rows.count)) return false;
    while (light->by_row.count <= row) ARRAY_PUT(light->by_row, unlit);
    LitTarget *lit = &light->by_row.at[row];
    if (lit->pass == light->pass) return true;
    lit->pass = light->pass;
    lit->first_level = light->lighting.levels.count;
    return queue_points(query, own_points(target), own_point_count(target), target) &&
           (!target->sight_points || target->radius == 0 || pc_lighting_queue(query, &target->eye, target));
}

static const double *levels_of(const TargetLight *light, const LightingQuery *query, const Agent *target) {
    const LitTarget *lit = &light->by_row.at[row_of(query->agents, target)];
    PC_ASSERT(lit->pass == light->pass && light->lighting.rays.count == 0);
    return light->lighting.levels.at + lit->first_level;
}

double pc_light_on_point(const TargetLight *light, const LightingQuery *query, const Agent *target, const Vec3 *point) {
    const double *levels = levels_of(light, query, target);
    if (!target->sight_points) return levels[0];
    return levels[point ? point - own_points(target) : (ptrdiff_t)own_point_count(target)];
}

double pc_light_on_target(const TargetLight *light, const LightingQuery *query, const Agent *target) {
    return mean_level(levels_of(light, query, target), own_point_count(target));
}

bool pc_light_at(TargetLight *light, const LightingQuery *query, const Agent *target, const Vec3 *point,
                 double *level) {
    const uint32_t count = target ? own_point_count(target) : 1;
    *level = 1;
    target_light_forget(light);
    if (query->lights->ambient >= 1) return true;
    if (!queue_points(query, target ? own_points(target) : point, count, target) || !pc_lighting_finish(query))
        return false;
    *level = mean_level(light->lighting.levels.at, count);
    return true;
}
