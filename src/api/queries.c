#include "api/api.h"

#include "placement/ground.h"
#include "scene/raycast.h"
#include "scene/user_raycast.h"
#include "world/diagnose.h"

ObstacleId pc_world_line_blocker(const World *world, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    return obstacle_id(pc_scene_blocker(&world->scene, a, b, filter));
}

bool pc_callbacks_block_line(const Callbacks *callbacks, Vec3 a, Vec3 b) {
    return pc_user_raycast_blocks(&callbacks->raycast, a, b);
}

bool pc_world_raycast(const World *world, const Callbacks *callbacks, Vec3 origin, Vec3 direction, double range,
                      const Filter *filter, Hit *hit) {
    return pc_raycast(&world->scene, &callbacks->raycast, origin, direction, range, filter, hit);
}

Status pc_world_ground_at(const World *world, Context *context, Vec3 point, const Layers *layers, double max_rise,
                          Ground *ground) {
    Vec2 at = v3_xy(point);
    ObstacleList *obstacles = &context->placement.obstacles;
    Filter filter = ground_filter(*layers);
    if (!pc_list_obstacles(&world->scene, &context->scene, box2(at, at), obstacles)) return PC_NO_MEMORY;
    pc_storey_ground_at(obstacles, &filter, at, storey_limit(point.z, max_rise), ground);
    return PC_OK;
}

Status pc_world_height_at(const World *world, Context *context, Vec2 at, const Layers *layers, double max_height,
                          double *height) {
    ObstacleList *obstacles = &context->placement.obstacles;
    Filter filter = ground_filter(*layers);
    if (!pc_list_obstacles(&world->scene, &context->scene, box2(at, at), obstacles)) return PC_NO_MEMORY;
    *height = pc_ground_height_at(obstacles, &filter, at, max_height);
    return PC_OK;
}

uint32_t *pc_context_layers(Context *context, uint32_t count) {
    return ARRAY_RESERVE(&context->allocator, context->layers, (size_t)count + 1) ? context->layers.at : NULL;
}

Status pc_world_diagnose(const World *world, Context *context, const uint32_t *fog_teams, uint32_t fog_count,
                         DiagnosisList *diagnoses) {
    if (!pc_diagnose(world, context, fog_teams, fog_count)) return PC_NO_MEMORY;
    diagnoses->at = context->diagnoses.at;
    diagnoses->count = context->diagnoses.count;
    return PC_OK;
}
