/* Compiles and runs a user's Lua file for the module's own Lua. Engines often withhold `load`, `debug` and `jit` from
 * scripts, so this uses only Lua's C API. */
#include "bind/module.h"
#include "bind/object.h"

/* A hook has no upvalues, so its Lua function waits in the registry, with the address of this constant as its key. */
static const char watcher_key = 0;

/* compile(text, chunk_name, globals) returns a function, or nil and a message. */
static int l_compile(lua_State *L) {
    size_t length;
    const char *text = luaL_checklstring(L, 1, &length), *name = luaL_checkstring(L, 2);
    luaL_checktype(L, 3, LUA_TTABLE);
    luaL_argcheck(L, text[0] != LUA_SIGNATURE[0], 1, "bytecode is not allowed");
    int status = luaL_loadbuffer(L, text, length, name);
    if (status == LUA_ERRMEM) return lua_error(L); /* which is no mistake in the text */
    if (status != 0) {
        lua_pushnil(L);
        lua_insert(L, -2);
        return 2;
    }
    lua_pushvalue(L, 3);
    pop_into_chunk_globals(L, -2);
    return 1;
}

static void push_watcher(lua_State *L) {
    lua_pushlightuserdata(L, (void *)&watcher_key);
    lua_rawget(L, LUA_REGISTRYINDEX);
}

static void set_watcher(lua_State *L, int watcher) {
    lua_pushlightuserdata(L, (void *)&watcher_key);
    lua_pushvalue(L, watcher);
    lua_rawset(L, LUA_REGISTRYINDEX);
}

/* A coroutine that was made during the call keeps the hook, and may run when there is no watcher. */
static void call_watcher(lua_State *L, lua_Debug *event) {
    (void)event;
    push_watcher(L);
    if (lua_isfunction(L, -1)) {
        lua_call(L, 0, 0);
    } else {
        lua_pop(L, 1);
    }
}

/* Calls LuaJIT's jit.on or jit.off for a function and all those inside it. Does nothing on other Luas. */
static void switch_jit(lua_State *L, const char *switch_name, int function) {
    int top = lua_gettop(L);
    lua_getfield(L, LUA_REGISTRYINDEX, "_LOADED");
    if (lua_istable(L, -1)) lua_getfield(L, -1, "jit");
    if (lua_istable(L, -1)) lua_getfield(L, -1, switch_name);
    if (lua_isfunction(L, -1)) {
        lua_pushvalue(L, function);
        lua_pushboolean(L, true);
        lua_call(L, 2, 0);
    }
    lua_settop(L, top);
}

/* call_watched(chunk, handler, watcher, period) is xpcall(chunk, handler) with one result. It calls `watcher` after
 * every `period` instructions, and afterwards puts back the host's own hook. */
static int l_call_watched(lua_State *L) {
    enum { CHUNK = 1, HANDLER, WATCHER, PERIOD, OUTER_WATCHER };
    for (int index = CHUNK; index <= WATCHER; index++) luaL_checktype(L, index, LUA_TFUNCTION);
    int period = (int)luaL_checkinteger(L, PERIOD);
    lua_settop(L, PERIOD);
    push_watcher(L);
    switch_jit(L, "off", CHUNK); /* compiled code calls no hook */
    set_watcher(L, WATCHER);

    lua_Hook outer_hook = lua_gethook(L);
    int outer_mask = lua_gethookmask(L), outer_period = lua_gethookcount(L);
    lua_sethook(L, call_watcher, LUA_MASKCOUNT, period);
    lua_pushvalue(L, CHUNK);
    int status = lua_pcall(L, 0, 1, HANDLER);
    lua_sethook(L, outer_hook, outer_mask, outer_period);

    set_watcher(L, OUTER_WATCHER);
    switch_jit(L, "on", CHUNK);
    lua_pushboolean(L, status == 0);
    lua_insert(L, -2);
    return 2;
}

/* running_line(chunk_name) returns the line of the innermost call that is running in that chunk, or nil. */
static int l_running_line(lua_State *L) {
    const int deepest_level = 100; /* finding a frame takes time in proportion to its depth */
    const char *name = luaL_checkstring(L, 1);
    lua_Debug frame;
    for (int level = 1; level <= deepest_level && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.currentline > 0 && strcmp(frame.source, name) == 0) {
            lua_pushinteger(L, frame.currentline);
            return 1;
        }
    }
    lua_pushnil(L);
    return 1;
}

/* local_names(level) returns the set of names of the locals at that level, where 1 is the caller. */
static int l_local_names(lua_State *L) {
    int level = (int)luaL_checkinteger(L, 1);
    lua_newtable(L);
    lua_Debug frame;
    if (!lua_getstack(L, level, &frame)) return 1;
    const char *name;
    for (int index = 1; (name = lua_getlocal(L, &frame, index)) != NULL; index++) {
        lua_pop(L, 1);
        lua_pushboolean(L, true);
        lua_setfield(L, -2, name);
    }
    return 1;
}

void pc_open_chunks(lua_State *L) {
    static const luaL_Reg private_functions[] = {{"compile", l_compile},
                                                 {"call_watched", l_call_watched},
                                                 {"running_line", l_running_line},
                                                 {"local_names", l_local_names},
                                                 {NULL, NULL}};
    pc_add_private_functions(L, private_functions);
}
