/* The entry points of perception.c. Each is a lua_CFunction that pushes one module.
 *
 *     luaL_requiref(L, "perception", luaopen_perception, 0);
 *
 * They need no search path, `require`, `io` or `debug`. If the state has package.preload, opening any of them puts
 * all the others there. Define PERCEPTION_LUA_IS_CPP if Lua itself was compiled as C++, and PERCEPTION_API as nothing
 * to keep these functions out of a library's exports. */
#ifndef PERCEPTION_H
#define PERCEPTION_H

#if defined(__cplusplus) && !defined(PERCEPTION_LUA_IS_CPP)
extern "C" {
#endif
#include <lauxlib.h>
#include <lua.h>
#if defined(__cplusplus) && !defined(PERCEPTION_LUA_IS_CPP)
}
#endif

#ifndef PERCEPTION_API
#if defined(_WIN32) && defined(PC_SINGLE_FILE)
#define PERCEPTION_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define PERCEPTION_API __attribute__((visibility("default")))
#else
#define PERCEPTION_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

PERCEPTION_API int luaopen_perception(lua_State *L);
PERCEPTION_API int luaopen_perception_tiled(lua_State *L);
PERCEPTION_API int luaopen_perception_obj(lua_State *L);
PERCEPTION_API int luaopen_perception_heightmap(lua_State *L);
PERCEPTION_API int luaopen_perception_love(lua_State *L);

#ifdef __cplusplus
}
#endif

#endif
