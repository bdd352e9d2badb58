/* Runs a Lua script in a program that has the single file linked in, for machines with no Lua of their own. */
#include "perception.h"

#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("usage: linked_host SCRIPT\n", stderr);
        return EXIT_FAILURE;
    }
    lua_State *L = luaL_newstate();
    if (!L) return EXIT_FAILURE;
    luaL_openlibs(L);
    lua_pushcfunction(L, luaopen_perception);
    int failed = lua_pcall(L, 0, 0, 0) || luaL_dostring(L, "arg = {}") || luaL_dofile(L, argv[1]);
    if (failed) (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
