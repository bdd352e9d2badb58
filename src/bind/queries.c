/* The world's queries: line_of_sight, raycast and agents_within. */
#include "bind/guard.h"
#include "bind/module.h"
#include "bind/names.h"
#include "bind/obstacle.h"

PC_INLINE Filter opt_filter(Call call, int index, const WorldObject *owner, FilterRoom *room) {
    static const char *const known[] = {"blocked_by", "ignore", NULL};
    Filter everything = {{NULL, 0, false}, NULL, 0, OPAQUE_ONLY};
    if (lua_gettop(call.L) < index || lua_isnil(call.L, index)) return everything;
    Arg table = arg_at(call, index, "filter");
    pc_check_fields(&table, known);
    return pc_read_filter(&table, owner, room);
}

typedef struct LineTask {
    Vec3 a, b;
    bool blocked;
} LineTask;

static void ask_game_about_line(Guarded *guarded, void *memory) {
    LineTask *task = (LineTask *)memory;
    task->blocked = pc_user_raycast_blocks(&guarded->host.rays, task->a, task->b);
}

/* world:line_of_sight(a, b[, filter]) -> true | false, obstacle */
int pc_l_line_of_sight(lua_State *L) {
    Call call = call_of(L, "line_of_sight");
    WorldObject *owner = check_world(call);
    FilterRoom room;
    LineTask task;
    task.a = check_point(arg_at(call, 2, "a"), axes_of(owner));
    task.b = check_point(arg_at(call, 3, "b"), axes_of(owner));
    Filter filter = opt_filter(call, 4, owner, &room);

    const Obstacle *blocker = pc_scene_blocker(&check_queryable(call, owner)->scene, &task.a, &task.b, &filter);
    if (blocker) {
        push_ref(L, 1, WORLD_HANDLES);
        lua_pushboolean(L, false);
        lua_rawgeti(L, -2, (int)blocker->handle);
        return 2;
    }
    task.blocked = false;
    if (asks_game(owner)) pc_guard(call, owner, 1, ask_game_about_line, &task);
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

static void cast_ray(Guarded *guarded, void *memory) {
    RayTask *task = (RayTask *)memory;
    task->found = pc_raycast(&guarded->owner->world.scene, &guarded->host.rays, task->origin, task->direction,
                             task->range, &task->filter, &task->hit);
}

/* world:raycast(origin, direction[, range[, filter]]) -> hit | nil */
int pc_l_raycast(lua_State *L) {
    Call call = call_of(L, "raycast");
    WorldObject *owner = check_world(call);
    Axes axes = axes_of(owner);
    FilterRoom room;
    RayTask task;
    task.origin = check_point(arg_at(call, 2, "origin"), axes);
    task.direction = pc_check_direction(arg_at(call, 3, "direction"), axes);
    task.range = opt_number(arg_at(call, 4, "range"), &pc_range, HUGE_VAL);
    task.filter = opt_filter(call, 5, owner, &room);
    pc_guard_rays(call, owner, 1, cast_ray, &task);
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
int pc_l_agents_within(lua_State *L) {
    Call call = call_of(L, "agents_within");
    WorldObject *owner = check_world(call);
    LayersRoom room;
    lua_settop(L, 5);
    Vec3 centre = check_point(arg_at(call, 2, "point"), axes_of(owner));
    double radius = check_number(arg_at(call, 3, "radius"), &pc_range);
    int list = pc_push_list(arg_at(call, 5, "list"), 0);
    Layers layers = pc_opt_layers(arg_at(call, 4, "layers"), &room);

    World *world = check_open(call, owner);
    Nearby *nearby = &world->nearby;
    check_memory(call, pc_nearby_find(nearby, &world->allocator, &world->roster, centre, radius, &layers, false));
    sort_items(nearby->found.at, nearby->found.count);
    int handles = push_handles(L, 1);
    for (uint32_t i = 0; i < nearby->found.count; i++) {
        lua_rawgeti(L, handles, (int)((const Agent *)nearby->found.at[i].item)->handle);
        lua_rawseti(L, list, (int)i + 1);
    }
    return return_list(L, list, (int)nearby->found.count);
}
