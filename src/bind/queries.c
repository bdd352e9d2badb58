/* The world's queries: line_of_sight, raycast, agents_within and light_at. */
#include "bind/agent.h"
#include "bind/callbacks.h"
#include "bind/filter.h"
#include "bind/module.h"
#include "bind/obstacle.h"

PC_INLINE Filter opt_filter(Call call, int index, const WorldObject *owner, FilterRoom *room) {
    static const char *const known[] = {"blocked_by", "ignore", NULL};
    Filter everything = {{NULL, 0, false}, NULL, 0, OPAQUE_ONLY, NULL};
    if (lua_gettop(call.L) < index || lua_isnil(call.L, index)) return everything;
    Arg table = arg_at(call, index, "filter");
    pc_check_fields(&table, known);
    return pc_read_filter(&table, owner, room);
}

typedef struct LineTask {
    Vec3 a, b;
    bool blocked;
} LineTask;

static void ask_game_about_line(CallbackScope *scope, void *data) {
    LineTask *task = (LineTask *)data;
    task->blocked = pc_callbacks_block_line(&scope->callbacks, task->a, task->b);
}

/* world:line_of_sight(a, b[, filter]) -> true | false, obstacle */
static int l_line_of_sight(lua_State *L) {
    Call call = call_of(L, "line_of_sight");
    WorldObject *owner = check_world(call);
    FilterRoom room;
    LineTask task;
    task.a = check_point(arg_at(call, 2, "a"), owner->axes);
    task.b = check_point(arg_at(call, 3, "b"), owner->axes);
    Filter filter = opt_filter(call, 4, owner, &room);

    ObstacleId blocker = pc_world_line_blocker(check_prepared(call, owner, INDEX_OBSTACLES), &task.a, &task.b, &filter);
    if (blocker.index != NO_INDEX) {
        push_ref(L, 1, WORLD_OBSTACLES);
        lua_pushboolean(L, false);
        push_handle_from(L, -2, blocker);
        return 2;
    }
    task.blocked = false;
    if (uses_game_raycast(owner)) pc_with_callbacks(call, owner, 1, 0, ask_game_about_line, &task);
    lua_pushboolean(L, !task.blocked);
    return 1;
}

typedef struct RayTask {
    Vec3 origin, direction;
    double range;
    Filter filter;
    Hit hit;
    bool found;
} RayTask;

static void run_raycast(CallbackScope *scope, void *data) {
    RayTask *task = (RayTask *)data;
    task->found = pc_world_raycast(scope->owner->core, &scope->callbacks, task->origin, task->direction, task->range,
                                   &task->filter, &task->hit);
}

/* world:raycast(origin, direction[, range[, filter]]) -> hit | nil */
static int l_raycast(lua_State *L) {
    Call call = call_of(L, "raycast");
    WorldObject *owner = check_world(call);
    Axes axes = owner->axes;
    FilterRoom room;
    RayTask task;
    task.origin = check_point(arg_at(call, 2, "origin"), axes);
    task.direction = pc_check_direction(arg_at(call, 3, "direction"), axes);
    task.range = opt_number(arg_at(call, 4, "range"), &pc_range, HUGE_VAL);
    task.filter = opt_filter(call, 5, owner, &room);
    pc_with_raycast(call, owner, 1, INDEX_OBSTACLES, run_raycast, &task);
    if (!task.found) {
        lua_pushnil(L);
        return 1;
    }
    pc_push_result_with(L, 1, task.hit.obstacle, 4);
    set_point_field(L, "point", axes, task.hit.point);
    set_point_field(L, "normal", axes, task.hit.normal);
    set_number_field(L, "distance", task.hit.distance);
    return 1;
}

/* world:agents_within(point, radius[, layers[, list]]) -> list */
static int l_agents_within(lua_State *L) {
    Call call = call_of(L, "agents_within");
    WorldObject *owner = check_world(call);
    LayersRoom room;
    lua_settop(L, 5);
    Vec3 centre = check_point(arg_at(call, 2, "point"), owner->axes);
    double radius = check_number(arg_at(call, 3, "radius"), &pc_range);
    int list = pc_push_list(arg_at(call, 5, "list"), 0);
    Layers layers = pc_opt_layers(arg_at(call, 4, "layers"), &room);

    const World *core = check_prepared(call, owner, INDEX_POSITIONS);
    IdList agents;
    check_status(call, pc_world_agents_within(core, current_context(call, owner), centre, radius, &layers, &agents));
    return return_handles(L, 1, WORLD_AGENTS, agents, list);
}

typedef struct LightAtTask {
    AgentId target; /* none for a point */
    Vec3 point;
    double level;
} LightAtTask;

static void run_light_at(CallbackScope *scope, void *data) {
    LightAtTask *task = (LightAtTask *)data;
    check_status(scope->call, pc_world_light_at(scope->owner->core, scope_context(scope), &scope->callbacks,
                                                task->target, task->point, &task->level));
}

/* world:light_at(point or agent) -> level */
static int l_light_at(lua_State *L) {
    Call call = call_of(L, "light_at");
    WorldObject *owner = check_world(call);
    LightAtTask task = {no_id(), v3(0, 0, 0), 0};
    check_agent_or_point(arg_at(call, 2, "point"), owner, &task.target, &task.point);
    pc_with_raycast(call, owner, 1, INDEX_OBSTACLES | INDEX_LIGHTS, run_light_at, &task);
    lua_pushnumber(L, task.level);
    return 1;
}

void pc_open_queries(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"line_of_sight", l_line_of_sight},
                                             {"raycast", l_raycast},
                                             {"agents_within", l_agents_within},
                                             {"light_at", l_light_at},
                                             {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
