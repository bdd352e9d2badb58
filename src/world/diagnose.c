#include "world/diagnose.h"

#include "scene/raycast.h"

/* Context.layer_flags has a byte per layer, with a bit for each Problem that has been reported of it, and this bit. */
#define SOME_AGENT_HAS_LAYER 0x80

static bool check_layer_is_used(const World *world, Context *context, const Agent *agent, Problem problem,
                                uint32_t layer) {
    PC_ASSERT(layer < context->layer_flags.count);
    uint8_t *flags = &context->layer_flags.at[layer];
    Layers one = {&layer, 1, true};
    bool is_used = problem == PROBLEM_UNUSED_TARGET_LAYER || problem == PROBLEM_UNUSED_SOURCE_LAYER
                       ? *flags & SOME_AGENT_HAS_LAYER
                       : pc_scene_has_layer(&world->scene, &one);
    if (is_used || *flags >> problem & 1) return true;
    *flags = (uint8_t)(*flags | 1u << problem);
    Diagnosis diagnosis = {problem, agent_id(&world->agents, agent), no_id(), layer, NO_TEAM, no_id()};
    return ARRAY_PUSH(&context->allocator, context->diagnoses, diagnosis);
}

static bool check_profile_layers(const World *world, Context *context, const Agent *agent) {
    const Vision *vision = agent->vision;
    bool ok = true;
    for (uint32_t i = 0; ok && vision && i < vision->targets.count; i++)
        ok = check_layer_is_used(world, context, agent, PROBLEM_UNUSED_TARGET_LAYER, vision->targets.ids[i]);
    for (uint32_t i = 0; ok && vision && i < vision->blocked_by.count; i++)
        ok = check_layer_is_used(world, context, agent, PROBLEM_UNUSED_BLOCKING_LAYER, vision->blocked_by.ids[i]);
    for (uint32_t i = 0; ok && agent->hearing && i < agent->hearing->muffle_count; i++)
        ok = check_layer_is_used(world, context, agent, PROBLEM_UNUSED_MUFFLE_LAYER, agent->hearing->muffles[i].layer);
    for (uint32_t i = 0; ok && agent->hearing && i < agent->hearing->around.count; i++)
        ok = check_layer_is_used(world, context, agent, PROBLEM_UNUSED_AROUND_LAYER, agent->hearing->around.ids[i]);
    for (uint32_t i = 0; ok && agent->hearing && i < agent->hearing->targets.count; i++)
        ok = check_layer_is_used(world, context, agent, PROBLEM_UNUSED_SOURCE_LAYER, agent->hearing->targets.ids[i]);
    return ok;
}

static bool is_buried(Vec3 point, const Shape *shape) {
    Vec3 just_above = v3_add(point, v3(0, 0, 4 * shape_tolerance(shape, point)));
    return shape_locate(shape, point) != LOCATION_OUTSIDE && shape_locate(shape, just_above) == LOCATION_INSIDE;
}

static bool is_eye_on_floor(const Agent *agent, const Shape *shape) {
    bool has_top = shape->height > 0 || shape->type->faces || shape->type->kind == SHAPE_SPHERE;
    Surface top;
    return agent->vision && has_top && shape_top_at(shape, v3_xy(agent->eye), &top) &&
           fabs(top.height - agent->eye.z) <= 4 * shape_tolerance(shape, agent->eye);
}

/* In a side view, an eye is on a floor if the obstacle blocks a tiny line down the screen through it, and nothing is
 * just above. */
static bool is_eye_on_platform(const Scene *scene, const Agent *agent, const Obstacle *obstacle, const Filter *filter) {
    double step = 16 * shape_tolerance(obstacle_shape(obstacle), agent->eye);
    Vec3 below = agent_eye_at(agent, agent->eye, -step), above = agent_eye_at(agent, agent->eye, step);
    Vec3 higher = agent_eye_at(agent, above, step);
    return agent->vision && pc_scene_blocker(scene, &above, &below, filter) == obstacle &&
           !pc_scene_blocked(scene, &above, &higher, filter);
}

static bool check_eye(const World *world, Context *context, const Agent *agent) {
    ObstacleList *obstacles = &context->placement.obstacles;
    ObstacleId body = id_pool_at(&world->scene.pool.ids, agent->body);
    Filter filter = {{NULL, 0, false}, &body, 1, OPAQUE_ONLY, ignored_by(&world->agents, agent)};
    if (agent->vision) filter.layers = agent->vision->blocked_by;
    if (!pc_list_obstacles(&world->scene, &context->scene, box2_around(v3_xy(agent->eye), 0), obstacles)) return false;
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        if (!filter_accepts(&filter, obstacle)) continue;
        bool is_inside = is_buried(agent->eye, obstacle_shape(obstacle));
        bool is_on_floor = agent->in_side_view ? is_eye_on_platform(&world->scene, agent, obstacle, &filter)
                                               : is_eye_on_floor(agent, obstacle_shape(obstacle));
        if (!is_inside && !is_on_floor) continue;
        Diagnosis diagnosis = {is_inside ? PROBLEM_EYE_INSIDE : PROBLEM_EYE_ON_FLOOR,
                               agent_id(&world->agents, agent),
                               obstacle->id,
                               0,
                               NO_TEAM,
                               no_id()};
        return ARRAY_PUSH(&context->allocator, context->diagnoses, diagnosis);
    }
    return true;
}

/* Reports each team that has a fog and no agent. context->layer_flags is reused, with a flag per team. */
static bool check_fog_teams(const World *world, Context *context, const uint32_t *fog_teams, uint32_t fog_count) {
    uint32_t teams = world->teams.ends.count + 1;
    if (!ARRAY_RESERVE(&context->allocator, context->layer_flags, teams)) return false;
    uint8_t *lacks_agents = context->layer_flags.at;
    memset(lacks_agents, 0, teams);
    for (uint32_t i = 0; i < fog_count; i++) {
        PC_ASSERT(fog_teams[i] < teams);
        lacks_agents[fog_teams[i]] = true;
    }
    for (uint32_t row = 0; row < world->agents.rows.count; row++) {
        const Agent *agent = &world->agents.rows.at[row];
        if (!agent->removed && (agent->team != NO_TEAM || agent->vision)) lacks_agents[agent->team] = false;
    }
    for (uint32_t team = 0; team < teams; team++) {
        Diagnosis diagnosis = {
            team != NO_TEAM ? PROBLEM_UNUSED_FOG_TEAM : PROBLEM_FOG_WITHOUT_TEAM, no_id(), no_id(), 0, team, no_id()};
        if (lacks_agents[team] && !ARRAY_PUSH(&context->allocator, context->diagnoses, diagnosis)) return false;
    }
    return true;
}

static bool report_light(Context *context, Problem problem, LightId light, ObstacleId obstacle, uint32_t layer) {
    Diagnosis diagnosis = {problem, no_id(), obstacle, layer, NO_TEAM, light};
    return ARRAY_PUSH(&context->allocator, context->diagnoses, diagnosis);
}

/* A light that follows an agent is at its eye, which has been checked. */
static bool check_light(const World *world, Context *context, LightId id) {
    const LightDef *light = &light_by_id(&world->lights, id)->def;
    for (uint32_t i = 0; i < light->blocked_by.count; i++) {
        const Layers one = {&light->blocked_by.ids[i], 1, true};
        if (!pc_scene_has_layer(&world->scene, &one))
            return report_light(context, PROBLEM_UNUSED_SHADOW_LAYER, id, no_id(), light->blocked_by.ids[i]);
    }
    if (!light->enabled || light->follows.index != NO_INDEX) return true;
    ObstacleList *obstacles = &context->placement.obstacles;
    const Filter filter = {light->blocked_by, NULL, 0, OPAQUE_ONLY, NULL};
    if (!pc_list_obstacles(&world->scene, &context->scene, box2_around(v3_xy(light->position), 0), obstacles))
        return false;
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        if (filter_accepts(&filter, obstacle) && is_buried(light->position, obstacle_shape(obstacle)))
            return report_light(context, PROBLEM_LIGHT_INSIDE, id, obstacle->id, 0);
    }
    return true;
}

static bool check_lights(const World *world, Context *context) {
    if (!pc_list_lights(&world->lights, &context->allocator, &context->sorted, &context->ids)) return false;
    if (context->ids.count > 0 && world->lights.ambient == 1 &&
        !report_light(context, PROBLEM_LIGHT_IN_DAYLIGHT, context->ids.at[0], no_id(), 0))
        return false;
    for (uint32_t i = 0; i < context->ids.count; i++) {
        if (!check_light(world, context, context->ids.at[i])) return false;
    }
    return true;
}

bool pc_diagnose(const World *world, Context *context, const uint32_t *fog_teams, uint32_t fog_count) {
    const AgentTable *agents = &world->agents;
    uint32_t names = world->library->names.ends.count + 1;
    if (!ARRAY_RESERVE(&context->allocator, context->layer_flags, names)) return false;
    memset(context->layer_flags.at, 0, names);
    context->layer_flags.count = names;
    context->diagnoses.count = 0;
    for (uint32_t row = 0; row < agents->rows.count; row++) {
        PC_ASSERT(agents->rows.at[row].layer < names);
        if (!agents->rows.at[row].removed) context->layer_flags.at[agents->rows.at[row].layer] = SOME_AGENT_HAS_LAYER;
    }
    for (uint32_t row = 0; row < agents->rows.count; row++) {
        const Agent *agent = &agents->rows.at[row];
        if (agent->removed) continue;
        if (!check_profile_layers(world, context, agent) || (agent->enabled && !check_eye(world, context, agent)))
            return false;
    }
    return check_lights(world, context) && check_fog_teams(world, context, fog_teams, fog_count);
}
