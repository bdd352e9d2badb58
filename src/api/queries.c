#include "api/api.h"

#include "fog/fog.h"
#include "placement/can_place.h"
#include "placement/overlap.h"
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

PlacementDef pc_default_placement(void) {
    static const uint32_t ground_layer = LAYER_GROUND;
    Layers ground = {&ground_layer, 1, true};
    PlacementDef def;
    PC_ZERO(def);
    def.footprint.rotation = v2(1, 0);
    def.height = def.max_slope = def.max_step = HUGE_VAL;
    def.reach = 100;
    def.ground = ground_filter(ground);
    def.blocking.opacity = ANY_OPACITY;
    return def;
}

/* Makes the result a collision with the oldest agent that is in the way, if any is. False when memory runs out. */
static bool find_agent_in_way(const World *world, Context *context, const PlacementDef *def, PlacementResult *result) {
    const Footprint *footprint = &def->footprint;
    ProximityQuery query = {v2_at_height(footprint->centre, 0),
                            v2_length(footprint->half) + world->agents.largest_radius + world->proximity.largest_lift,
                            def->agents, true};
    if (!pc_proximity_find(&world->proximity, &world->agents, &query, &context->allocator, &context->nearby))
        return false;
    uint64_t oldest = UINT64_MAX;
    for (uint32_t i = 0; i < context->nearby.count; i++) {
        const Agent *agent = (const Agent *)context->nearby.at[i].item;
        Vec2 where;
        if (agent->number > oldest ||
            !pc_building_overlaps_disc(footprint, v3_xy(agent_position(agent)), agent->radius, &where))
            continue;
        oldest = agent->number;
        result->failure = PLACEMENT_COLLISION;
        result->point = v2_at_height(where, result->height);
        result->obstacle = no_id();
        result->agent = agent_id(&world->agents, agent);
    }
    return true;
}

Status pc_world_can_place(const World *world, Context *context, const Callbacks *callbacks, const PlacementDef *def,
                          PlacementResult *result) {
    if (!pc_can_place(&world->scene, &context->scene, &callbacks->raycast, &context->placement, def, result))
        return PC_NO_MEMORY;
    bool is_settled = result->failure == PLACEMENT_NO_GROUND || result->failure == PLACEMENT_COLLISION;
    return memory_status(is_settled || !def->agents.limited || find_agent_in_way(world, context, def, result));
}

Status pc_fog_update(const World *world, Context *context, const Callbacks *callbacks, Fog *fog) {
    Layers ground = {&fog->ground_layer, 1, true};
    FogPass pass = {fog,
                    &world->scene,
                    &world->agents,
                    &callbacks->raycast,
                    &context->scene,
                    &context->placement.obstacles,
                    ground_filter(ground),
                    false};
    return memory_status(pc_update_fog(&pass));
}

Status pc_world_diagnose(const World *world, Context *context, const uint32_t *fog_teams, uint32_t fog_count,
                         DiagnosisList *diagnoses) {
    if (!pc_diagnose(world, context, fog_teams, fog_count)) return PC_NO_MEMORY;
    diagnoses->at = context->diagnoses.at;
    diagnoses->count = context->diagnoses.count;
    return PC_OK;
}
