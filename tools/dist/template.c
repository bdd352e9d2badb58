/* The frame of perception.c. amalgamate.lua replaces each comment of the form "insert: part". */
#define PC_SINGLE_FILE
#include "perception.h"

#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunused-function" /* it spares inline functions only in headers */
#elif defined(__MINGW32__)
#pragma GCC diagnostic ignored "-Wfloat-conversion" /* set off by MinGW's own isnan and isinf */
#endif

/* insert: platform */

/* Nothing but the entry points may clash with a host's names. C++ cannot declare a static constant ahead of its
 * definition, and its types have linkage too, so there a namespace does the hiding. */
#ifdef __cplusplus
#define PC_SHARED extern
namespace {
#else
#define PC_SHARED static
#endif

/* insert: core */

typedef struct Script {
    const char *module, *chunk_name;
    const char *const *pieces; /* of its text, up to a NULL; compilers limit the length of one string */
} Script;

/* insert: scripts */

/* Pushes what the script of this module returns. */
static int run_script(lua_State *L, const char *module) {
    const Script *script = scripts;
    while (script->module && strcmp(script->module, module) != 0) script++;
    if (!script->module) return luaL_error(L, "perception.c was made without the module '%s'", module);

    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (const char *const *piece = script->pieces; *piece; piece++) luaL_addstring(&buffer, *piece);
    luaL_pushresult(&buffer);

    size_t length;
    const char *text = lua_tolstring(L, -1, &length);
    if (luaL_loadbuffer(L, text, length, script->chunk_name) != 0) return lua_error(L);
    lua_remove(L, -2);
    lua_pushstring(L, module);
    lua_call(L, 1, 1);
    return 1;
}

static int load_script(lua_State *L) { return run_script(L, lua_tostring(L, lua_upvalueindex(1))); }

/* Pops a loader into the table below it, unless the host has put its own there. */
static void offer_loader(lua_State *L, const char *module) {
    lua_getfield(L, -2, module);
    bool taken = !lua_isnil(L, -1);
    lua_pop(L, taken ? 2 : 1);
    if (!taken) lua_setfield(L, -2, module);
}

static int open_script(lua_State *L, const char *module) {
    int top = lua_gettop(L);
    static const char *const path_to_preload[] = {"_LOADED", "package", "preload"};
    lua_pushvalue(L, LUA_REGISTRYINDEX);
    for (size_t i = 0; i < PC_COUNT(path_to_preload); i++) {
        lua_getfield(L, -1, path_to_preload[i]);
        if (!lua_istable(L, -1)) return luaL_error(L, "perception needs package.preload: call luaL_openlibs first");
    }

    lua_pushcfunction(L, luaopen_perception_core);
    offer_loader(L, "perception.core");
    for (const Script *script = scripts; script->module; script++) {
        lua_pushstring(L, script->module);
        lua_pushcclosure(L, load_script, 1);
        offer_loader(L, script->module);
    }
    lua_settop(L, top);
    return run_script(L, module);
}

#ifdef __cplusplus
}
#endif

int luaopen_perception(lua_State *L) { return open_script(L, "perception"); }
int luaopen_perception_tiled(lua_State *L) { return open_script(L, "perception.tiled"); }
int luaopen_perception_obj(lua_State *L) { return open_script(L, "perception.obj"); }
int luaopen_perception_heightmap(lua_State *L) { return open_script(L, "perception.heightmap"); }
int luaopen_perception_love(lua_State *L) { return open_script(L, "perception.love"); }
