#include "bind/world.h"

#include "bind/ambient.h"
#include "bind/handle.h"
#include "bind/module.h"

void pc_create_context(Call call, WorldObject *owner, int depth) {
    owner->contexts[depth] = pc_context_new(owner->allocator);
    check_memory(call, owner->contexts[depth] != NULL);
    if (depth >= owner->context_end) owner->context_end = depth + 1;
}

size_t pc_bytes_held(const WorldObject *owner) {
    size_t bytes = pc_world_bytes(owner->core) + owner->allocator.bytes;
    for (int depth = 0; depth < owner->context_end; depth++) {
        if (owner->contexts[depth]) bytes += pc_context_bytes(owner->contexts[depth]);
    }
    return bytes;
}

void pc_free_if_closed(WorldObject *owner) {
    if (!owner->closed || owner->depth > 0 || !owner->core) return;
    for (int depth = 0; depth < owner->context_end; depth++) {
        if (owner->contexts[depth]) pc_context_free(owner->contexts[depth]);
        owner->contexts[depth] = NULL;
    }
    pc_history_free(&owner->handle_history, &owner->allocator);
    pc_world_free(owner->core);
    owner->core = NULL;
}

static int l_world(lua_State *L) {
    static const char *const known[] = {"axes", "raycast", "ambient", "side_view", NULL};
    Call call = call_of(L, "world");
    Arg fields = pc_options_at(call, 1, known);
    Arg axes_name = arg_field(&fields, "axes"), raycast = arg_field(&fields, "raycast");
    Arg ambient = arg_field(&fields, "ambient");
    Axes axes = is_given(axes_name) ? pc_check_axes(axes_name) : AXES_SCREEN;
    bool has_raycast = pc_opt_type(raycast, LUA_TFUNCTION);
    Arg side_view = arg_field(&fields, "side_view");
    bool is_side_view = opt_boolean(side_view, false);
    if (is_side_view && axes_y_is_up(axes))
        pc_fail_arg(&side_view, "needs the axes \"screen\" or \"z-up\", where the screen's plane is x and y");

    WorldObject *owner =
        (WorldObject *)pc_new_object(L, &pc_world_class, sizeof(WorldObject), sizeof(WorldObject), WORLD_REFS);
    int world = lua_gettop(L);
    owner->axes = axes;
    owner->has_raycast = has_raycast;
    owner->allocator = allocator_of(L);
    copy_into_ref(L, world, WORLD_RAYCAST, raycast.index);
    for (int ref = WORLD_AGENTS; ref <= WORLD_HANDLERS; ref++) {
        lua_newtable(L);
        if (ref == WORLD_REMOVED || ref == WORLD_FOGS) make_keys_weak(L);
        pop_into_ref(L, world, ref);
    }
    owner->core = pc_world_new(owner->allocator, pc_check_library(call), axes);
    check_memory(call, owner->core != NULL);
    if (is_side_view) pc_world_use_side_view(owner->core);
    if (is_given(ambient)) pc_set_ambient(&ambient, owner, world);
    lua_settop(L, world);
    return 1;
}

/* Closes the world at index 1, and lets go of its Lua values, so that a handle that the game keeps holds none of them.
 * A call that is under way may still look in its tables, so each is replaced by an empty one. It cannot fail. */
static void close_world(lua_State *L, WorldObject *owner) {
    owner->closed = true;
    pc_free_if_closed(owner);
    if (owner->depth > 0) return; /* a finalizer has closed it under a call that still needs them */
    for (int ref = WORLD_AGENTS; ref < WORLD_LENT_BUFFERS; ref++) {
        if (ref <= WORLD_HANDLERS) {
            lua_rawgeti(L, MODULE_TABLE, MODULE_EMPTY_TABLE);
        } else {
            lua_pushnil(L);
        }
        pop_into_ref(L, 1, ref);
    }
}

static int l_world_collect(lua_State *L) {
    close_world(L, (WorldObject *)check_self(call_of(L, "__gc"), &pc_world_class));
    return 0;
}

static int l_world_close(lua_State *L) {
    Call call = call_of(L, "close");
    WorldObject *owner = (WorldObject *)check_self(call, &pc_world_class);
    if (owner->depth > 0)
        pc_fail(call, "the world cannot be closed from inside a handler, a rule or the game's raycast");
    owner->closed_by_game = true;
    close_world(L, owner);
    lua_rawgeti(L, MODULE_TABLE, MODULE_CLOSED_WORLD);
    lua_setmetatable(L, 1);
    return 0;
}

/* `table` is the ref that holds the handles of what `list_ids` lists. */
static int list_objects(Call call, Status (*list_ids)(const World *, Context *, IdList *), int table) {
    WorldObject *owner = check_world(call);
    int list = pc_push_list(arg_at(call, 2, "list"), 0);
    const World *core = check_open(call, owner);
    IdList ids;
    check_status(call, list_ids(core, current_context(call, owner), &ids));
    return return_handles(call.L, 1, table, ids, list);
}

static int l_world_agents(lua_State *L) { return list_objects(call_of(L, "agents"), pc_world_agents, WORLD_AGENTS); }

static int l_world_obstacles(lua_State *L) {
    return list_objects(call_of(L, "obstacles"), pc_world_obstacles, WORLD_OBSTACLES);
}

static int l_world_lights(lua_State *L) { return list_objects(call_of(L, "lights"), pc_world_lights, WORLD_LIGHTS); }

/* Gives nil for what is not a world. */
static int l_y_is_up(lua_State *L) {
    const WorldObject *owner = (const WorldObject *)test_object(L, 1, &pc_world_class);
    if (!owner) return 0;
    lua_pushboolean(L, axes_y_is_up(owner->axes));
    return 1;
}

/* For tests. In a checked build, it asserts the invariants of a world that is still open. */
static int l_validate(lua_State *L) {
    const WorldObject *owner = (const WorldObject *)check_self(call_of(L, "validate"), &pc_world_class);
    if (!owner->closed) pc_world_validate(owner->core);
    return 0;
}

/* For tests: how many updates have taken effect. */
static int l_update_count(lua_State *L) {
    Call call = call_of(L, "update_count");
    lua_pushnumber(L, (lua_Number)pc_world_update_count(check_open(call, check_world(call))));
    return 1;
}

static const luaL_Reg world_own_methods[] = {{"agents", l_world_agents},
                                             {"obstacles", l_world_obstacles},
                                             {"lights", l_world_lights},
                                             {"close", l_world_close},
                                             {NULL, NULL}};
static const luaL_Reg world_metamethods[] = {{"__gc", l_world_collect}, {"__close", l_world_close}, {NULL, NULL}};

const Class pc_world_class = {"world", MODULE_WORLD, world_own_methods, world_metamethods, NULL, NULL, NULL};

void pc_open_world(lua_State *L) {
    static const luaL_Reg functions[] = {{"world", l_world}, {NULL, NULL}};
    static const luaL_Reg private_functions[] = {
        {"y_is_up", l_y_is_up}, {"validate", l_validate}, {"update_count", l_update_count}, {NULL, NULL}};
    pc_set_functions(L, functions);
    pc_add_private_functions(L, private_functions);
}
