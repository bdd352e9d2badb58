/* A game engine in miniature: it embeds Lua with perception linked in, and runs a designer's rule file.
 * Usage: host GAME_SCRIPT RULE_FILE */
#include "perception.h"

#include <lualib.h>
#include <stdio.h>

#define FRAMES 600
#define FRAME_TIME (1.0 / 60)

/* Runs in protected mode, with the two paths as its arguments. */
static int play(lua_State *L) {
    luaL_openlibs(L);
    lua_pushcfunction(L, luaopen_perception);
    lua_call(L, 0, 0); /* scripts can now require it */
    if (luaL_dostring(L, "package.path, package.cpath = '', ''")) return lua_error(L);

    /* The script takes the rule file's path, and returns the function to call each frame. */
    if (luaL_loadfile(L, lua_tostring(L, 1)) != 0) return lua_error(L);
    lua_pushvalue(L, 2);
    lua_call(L, 1, 1);
    for (int frame = 0; frame < FRAMES; frame++) {
        lua_pushvalue(L, -1);
        lua_pushnumber(L, FRAME_TIME);
        lua_call(L, 1, 0);
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        (void)fputs("usage: host GAME_SCRIPT RULE_FILE\n", stderr);
        return 2;
    }
    lua_State *L = luaL_newstate();
    if (!L) return 1;
    lua_pushcfunction(L, play);
    lua_pushstring(L, argv[1]);
    lua_pushstring(L, argv[2]);
    int status = lua_pcall(L, 2, 0, 0);
    if (status != 0) (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return status == 0 ? 0 : 1;
}
