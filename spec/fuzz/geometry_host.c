/* Hands each of libFuzzer's inputs to the function that spec/fuzz/geometry.lua returns, and aborts if that raises. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

int luaopen_perception_core(lua_State *L);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void abort_on_error(lua_State *L, int status) {
    if (status == LUA_OK) return;
    (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
    abort();
}

/* Leaves the function on the stack. */
static lua_State *open_state(void) {
    lua_State *L = luaL_newstate();
    if (!L) abort();
    luaL_openlibs(L);
    luaL_requiref(L, "perception.core", luaopen_perception_core, 0);
    abort_on_error(L, luaL_dofile(L, "spec/fuzz/geometry.lua"));
    return L;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static lua_State *L;
    if (!L) L = open_state();
    lua_pushvalue(L, -1);
    lua_pushlstring(L, (const char *)bytes, size);
    abort_on_error(L, lua_pcall(L, 1, 0, 0));
    lua_gc(L, LUA_GCCOLLECT, 0); /* so that freeing a world counts toward the input that made it */
    return 0;
}
