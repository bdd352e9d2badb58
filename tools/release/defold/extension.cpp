// Gives Defold's scripts the global `perception`. Defold's `require` finds only the project's own Lua files.
#include <dmsdk/sdk.h>

#include "perception.h"

static void push_module(lua_State *L, lua_CFunction open) {
    lua_pushcfunction(L, open);
    lua_call(L, 0, 1);
}

static int set_global(lua_State *L) {
    static const luaL_Reg loaders[] = {{"tiled", luaopen_perception_tiled},
                                       {"obj", luaopen_perception_obj},
                                       {"heightmap", luaopen_perception_heightmap}};
    push_module(L, luaopen_perception);
    for (const luaL_Reg &loader : loaders) {
        push_module(L, loader.func);
        lua_setfield(L, -2, loader.name);
    }
    lua_setglobal(L, "perception");
    return 0;
}

static dmExtension::Result initialize(dmExtension::Params *params) {
    if (lua_cpcall(params->m_L, set_global, NULL) == 0) return dmExtension::RESULT_OK;
    dmLogError("%s", lua_tostring(params->m_L, -1));
    lua_pop(params->m_L, 1);
    return dmExtension::RESULT_INIT_ERROR;
}

static dmExtension::Result finalize(dmExtension::Params *) { return dmExtension::RESULT_OK; }

// The first name must be the one in ext.manifest.
DM_DECLARE_EXTENSION(Perception, "perception", 0, 0, initialize, 0, 0, finalize)
