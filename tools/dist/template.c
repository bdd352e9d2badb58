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

#define CORE_MODULE "perception.core"

static const Script *find_script(const char *module) {
    for (const Script *script = scripts; script->module; script++) {
        if (strcmp(script->module, module) == 0) return script;
    }
    return NULL;
}

static int require_in_script(lua_State *L);

/* Pushes what the script returns. It gets a `require` of this file's, on its first line so that no line moves. */
static void run_script(lua_State *L, const Script *script) {
    int top = lua_gettop(L);
    lua_pushliteral(L, "local require = ...; ");
    for (const char *const *piece = script->pieces; *piece; piece++) {
        lua_pushstring(L, *piece);
        lua_concat(L, 2);
    }
    size_t length;
    const char *text = lua_tolstring(L, -1, &length);
    if (luaL_loadbuffer(L, text, length, script->chunk_name) != 0) lua_error(L);
    lua_replace(L, top + 1);
    lua_pushcfunction(L, require_in_script);
    lua_call(L, 1, 1);
}

/* Pushes the table that is package.loaded where the host has that. */
static void push_loaded_modules(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, "_LOADED");
    if (lua_istable(L, -1)) return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, "_LOADED");
}

/* Pushes a module of this file, and runs it only the first time. */
static int push_own_module(lua_State *L, const char *module) {
    push_loaded_modules(L);
    lua_getfield(L, -1, module);
    /* While Lua 5.1's `require` loads a module, it keeps a mark of some other type here. */
    if (!lua_istable(L, -1) && !lua_isfunction(L, -1) && lua_type(L, -1) != LUA_TSTRING) {
        lua_pop(L, 1);
        const Script *script = find_script(module);
        if (script) {
            run_script(L, script);
        } else {
            PC_ASSERT(strcmp(module, CORE_MODULE) == 0);
            open_core(L);
        }
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, module);
    }
    lua_remove(L, -2);
    return 1;
}

/* Only another project's module, such as a JSON parser, needs the host's `require`. */
static int require_in_script(lua_State *L) {
    const char *module = luaL_checkstring(L, 1);
    if (find_script(module) || strcmp(module, CORE_MODULE) == 0) return push_own_module(L, module);
    push_loaded_modules(L);
    lua_getfield(L, -1, module);
    if (lua_istable(L, -1)) return 1;
    lua_getglobal(L, "require");
    if (!lua_isfunction(L, -1)) return luaL_error(L, "module '%s' not found: this Lua has no 'require'", module);
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

static int load_own_module(lua_State *L) { return push_own_module(L, lua_tostring(L, lua_upvalueindex(1))); }

/* Puts a loader in the table on top of the stack, unless the host has put its own there. */
static void offer_loader(lua_State *L, const char *module) {
    lua_getfield(L, -1, module);
    bool taken = !lua_isnil(L, -1);
    lua_pop(L, 1);
    if (taken) return;
    lua_pushstring(L, module);
    lua_pushcclosure(L, load_own_module, 1);
    lua_setfield(L, -2, module);
}

/* Lets the game require the other modules, if the host has package.preload. */
static void offer_loaders(lua_State *L) {
    int top = lua_gettop(L);
    push_loaded_modules(L);
    lua_getfield(L, -1, "package");
    if (lua_istable(L, -1)) lua_getfield(L, -1, "preload");
    if (lua_istable(L, -1)) {
        offer_loader(L, CORE_MODULE);
        for (const Script *script = scripts; script->module; script++) offer_loader(L, script->module);
    }
    lua_settop(L, top);
}

static int open_script(lua_State *L, const char *module) {
    offer_loaders(L);
    return push_own_module(L, module);
}

#ifdef __cplusplus
}
#endif

/* Private. It is for a game that has the Lua parts as files, as the archives for LOVE do. */
#ifdef __cplusplus
extern "C"
#endif
    PERCEPTION_API int
    luaopen_perception_core(lua_State *L);
int luaopen_perception_core(lua_State *L) { return open_core(L); }

int luaopen_perception(lua_State *L) { return open_script(L, "perception"); }
int luaopen_perception_tiled(lua_State *L) { return open_script(L, "perception.tiled"); }
int luaopen_perception_obj(lua_State *L) { return open_script(L, "perception.obj"); }
int luaopen_perception_heightmap(lua_State *L) { return open_script(L, "perception.heightmap"); }
int luaopen_perception_love(lua_State *L) { return open_script(L, "perception.love"); }
