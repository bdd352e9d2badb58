/* Opens perception.core. */
#include "bind/module.h"

#include "bind/callbacks.h"
#include "bind/names.h"
#include "bind/point.h"
#include "bind/traceback.h"

#if defined(_WIN32)
#define PC_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define PC_EXPORT __attribute__((visibility("default")))
#else
#define PC_EXPORT
#endif

static const Class *const classes[] = {&pc_vec_class,      &pc_world_class,   &pc_obstacle_class,  &pc_agent_class,
                                       &pc_vision_class,   &pc_hearing_class, &pc_awareness_class, &pc_view_class,
                                       &pc_fog_class,      &pc_group_class,   &pc_light_class,     &pc_snapshot_class,
                                       &pc_recording_class};

/* An error that lists an object's methods has them in this order. */
static void (*const openers[])(lua_State *L) = {
    pc_open_vec,        pc_open_sector,        pc_open_vision,         pc_open_hearing,   pc_open_awareness,
    pc_open_reload,     pc_open_world,         pc_open_add_primitives, pc_open_add_tiles, pc_open_add_terrain,
    pc_open_packed_row, pc_open_add_mesh,      pc_open_grid_access,    pc_open_agent,     pc_open_poses,
    pc_open_sight,      pc_open_view_queries,  pc_open_explain,        pc_open_memories,  pc_open_events,
    pc_open_update,     pc_open_noise,         pc_open_queries,        pc_open_placement, pc_open_fog,
    pc_open_diagnose,   pc_open_group,         pc_open_light,          pc_open_ambient,   pc_open_danger,
    pc_open_rollback,   pc_open_explain_noise, pc_open_saves,          pc_open_recording};

const Class *pc_class_of(lua_State *L, int index) {
    for (size_t i = 0; i < PC_COUNT(classes); i++) {
        if (test_object(L, index, classes[i])) return classes[i];
    }
    return NULL;
}

static int l_collect_module(lua_State *L) {
    ModuleState *state = pc_module_state(L);
    if (!state->closed) pc_library_free(&state->library);
    state->closed = true;
    return 0;
}

/* The state is older than every world, so Lua finalizes it after them. */
static void create_module_state(lua_State *L) {
    ModuleState *state = (ModuleState *)new_userdata(L, sizeof(ModuleState), 0);
    PC_ZERO(*state);
    state->closed = true; /* there is nothing to free yet */
    lua_pushvalue(L, -1);
    lua_rawseti(L, MODULE_TABLE, MODULE_STATE);
    lua_createtable(L, 0, 1);
    pc_push_function(L, l_collect_module);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
    state->closed = false;
    check_status(call_of(L, "require"), pc_library_init(&state->library, allocator_of(L)));
}

static void create_shared_values(lua_State *L) {
    const ModuleSlot tables[] = {MODULE_MEMBERS, MODULE_METHOD_NAMES, MODULE_LAYER_NUMBERS, MODULE_LAYER_NAMES,
                                 MODULE_EMPTY_TABLE};
    for (size_t i = 0; i < PC_COUNT(tables); i++) {
        lua_newtable(L);
        lua_rawseti(L, MODULE_TABLE, (int)tables[i]);
    }
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_rawseti(L, MODULE_TABLE, MODULE_WEAK_KEYS);
    pc_push_function(L, pc_run_scope);
    lua_rawseti(L, MODULE_TABLE, MODULE_RUN_SCOPE);
    pc_create_message_handler(L);
    pc_push_function(L, pc_get_field);
    lua_rawseti(L, MODULE_TABLE, MODULE_GET_FIELD);
}

static void define_classes(lua_State *L) {
    for (size_t i = 0; i < PC_COUNT(classes); i++) {
        if (classes[i] == &pc_vec_class) {
            lua_pushvalue(L, VEC_METATABLE);
        } else {
            lua_newtable(L);
        }
        pc_define_class(L, classes[i]);
        lua_rawseti(L, MODULE_TABLE, (int)classes[i]->slot);
    }
}

/* private.copy_public(core, into) copies every field but `private`. It is in C so that the module "perception" can
 * open in a state that lacks even `pairs`. */
static int l_copy_public(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, 1);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, 2);
    }
    lua_pushnil(L);
    lua_setfield(L, 2, "private");
    return 0;
}

/* Runs with the module's upvalues, to hand them on. */
static int build_module(lua_State *L) {
    create_module_state(L);
    create_shared_values(L);
    define_classes(L);
    pc_cache_built_in_names(L);

    lua_newtable(L);
    lua_newtable(L);
    lua_setfield(L, -2, "private");
    for (size_t i = 0; i < PC_COUNT(openers); i++) openers[i](L);
    pc_open_chunks(L);
    static const luaL_Reg private_functions[] = {{"copy_public", l_copy_public}, {NULL, NULL}};
    pc_add_private_functions(L, private_functions);
    return 1;
}

static int open_core(lua_State *L) {
    lua_newtable(L);
    lua_createtable(L, MODULE_SLOT_END, 0);
    lua_pushcclosure(L, build_module, 2);
    lua_call(L, 0, 1);
    return 1;
}

/* The single file has entry points of its own. */
#ifndef PC_SINGLE_FILE
PC_EXPORT int luaopen_perception_core(lua_State *L);
int luaopen_perception_core(lua_State *L) { return open_core(L); }
#endif
