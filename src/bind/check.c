/* world:check: likely mistakes, as sentences. */
#include "bind/agent.h"
#include "bind/guard.h"
#include "bind/module.h"
#include "bind/names.h"
#include "bind/obstacle.h"

/* Stack indices of the guarded call, after the world and the job. */
enum { WARNINGS = 3, AGENT_LAYERS, ALREADY_WARNED, CHECKED_AGENT };

/* Adds the sentence on top of the stack. */
static void warn(lua_State *L) {
    lua_rawseti(L, WARNINGS, (int)raw_length(L, WARNINGS) + 1);
    lua_settop(L, CHECKED_AGENT);
}

/* Says it once, however many agents share the mistake. */
static void warn_of_layer(lua_State *L, const char *field, const char *holder, uint32_t layer) {
    pc_push_layer(L, layer);
    const char *problem =
        lua_pushfstring(L, "%s names the layer \"%s\", but no %s has that layer", field, lua_tostring(L, -1), holder);
    lua_getfield(L, ALREADY_WARNED, problem);
    if (!lua_toboolean(L, -1)) {
        lua_pushboolean(L, true);
        lua_setfield(L, ALREADY_WARNED, problem);
        lua_pushfstring(L, "%s: %s.", pc_push_agent_title(L, CHECKED_AGENT), problem);
        warn(L);
    }
    lua_settop(L, CHECKED_AGENT);
}

static void check_obstacle_layer(lua_State *L, const Scene *scene, const char *field, uint32_t layer) {
    Layers one = {&layer, 1, true};
    if (!pc_scene_has_layer(scene, &one)) warn_of_layer(L, field, "obstacle", layer);
}

static void check_layers(lua_State *L, const Scene *scene, const Agent *agent) {
    const Vision *vision = agent->vision;
    for (uint32_t i = 0; vision && i < vision->targets.count; i++) {
        if (push_item(L, AGENT_LAYERS, (int)vision->targets.ids[i]) == LUA_TNIL)
            warn_of_layer(L, "its vision's 'targets'", "agent", vision->targets.ids[i]);
        lua_settop(L, CHECKED_AGENT);
    }
    for (uint32_t i = 0; vision && i < vision->blocked_by.count; i++)
        check_obstacle_layer(L, scene, "its vision's 'blocked_by'", vision->blocked_by.ids[i]);
    for (uint32_t i = 0; agent->hearing && i < agent->hearing->muffle_count; i++) {
        check_obstacle_layer(L, scene, "its hearing's 'muffle'", agent->hearing->muffles[i].layer);
    }
}

/* What is wrong with an eye being where it is in an obstacle, or NULL. */
static const char *fault_of_eye(const Agent *agent, const Shape *shape) {
    Vec3 eye = agent_eye(agent);
    double tolerance = 4 * shape_tolerance(shape, eye);
    Surface top;
    if (shape_locate(shape, eye) != LOCATION_OUTSIDE &&
        shape_locate(shape, v3_add(eye, v3(0, 0, tolerance))) == LOCATION_INSIDE) {
        return "%s: its eye is inside %s, where it can neither see nor be seen. Move it, or make that its 'body'.";
    }
    bool has_top = shape->height > 0 || shape->type->faces || shape->type->kind == SHAPE_SPHERE;
    if (agent->vision && has_top && shape_top_at(shape, v3_xy(eye), &top) && fabs(top.height - eye.z) <= tolerance) {
        return "%s: its eye is on the floor, %s, which will hide most things from it. Give it an 'eye_height'.";
    }
    return NULL;
}

static void check_eye(const Guarded *guarded, const Agent *agent) {
    lua_State *L = guarded->call.L;
    ObstacleList *obstacles = &scratch_of(guarded->owner)->site.obstacles;
    Vec2 at = v3_xy(agent->position);
    Filter filter = {{NULL, 0, false}, (const Obstacle *const *)&agent->body, 1, OPAQUE_ONLY};
    if (agent->vision) filter.layers = agent->vision->blocked_by;
    check_memory(guarded->call, pc_list_obstacles(&guarded->owner->world.scene, box2(at, at), obstacles));
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        const char *fault = filter_accepts(&filter, obstacle) ? fault_of_eye(agent, obstacle_shape(obstacle)) : NULL;
        if (!fault) continue;
        pc_push_obstacle(L, guarded->world, obstacle);
        const char *culprit = pc_push_obstacle_title(L, lua_gettop(L));
        lua_pushfstring(L, fault, pc_push_agent_title(L, CHECKED_AGENT), culprit);
        warn(L);
        return;
    }
}

/* Guarded, so that no finalizer can change the world while the sentences are made. */
static void check_agents(Guarded *guarded, void *result) {
    lua_State *L = guarded->call.L;
    const World *world = &guarded->owner->world;
    for (int table = WARNINGS; table <= ALREADY_WARNED; table++) lua_newtable(L);
    for (uint32_t rank = 0; rank < world->roster.agents.count; rank++) {
        const Agent *agent = world->roster.agents.at[rank];
        if (!agent || agent->removed) continue;
        lua_pushboolean(L, true);
        lua_rawseti(L, AGENT_LAYERS, (int)agent->layer);
    }
    for (uint32_t rank = 0; rank < world->roster.agents.count; rank++, lua_settop(L, ALREADY_WARNED)) {
        const Agent *agent = world->roster.agents.at[rank];
        if (!agent || agent->removed) continue;
        pc_push_agent(L, guarded->world, agent);
        check_layers(L, &world->scene, agent);
        if (agent->enabled) check_eye(guarded, agent);
    }
    *(uint32_t *)result = pc_anchor(L, guarded->world, WARNINGS);
}

int pc_l_check(lua_State *L) {
    Call call = call_of(L, "check");
    uint32_t warnings = 0;
    pc_guard(call, check_world(call), 1, check_agents, &warnings);
    push_handle(L, 1, warnings);
    pc_release_anchor(L, 1, warnings);
    return 1;
}
