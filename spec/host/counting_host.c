/* Runs a Lua script in a state whose allocator counts its calls. The script's argument is a function that reads the
 * count. */

#include <stdio.h>
#include <stdlib.h>

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

static void *counting_alloc(void *calls, void *block, size_t old_size, size_t new_size) {
    (void)old_size;
    ++*(size_t *)calls;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static int allocator_calls(lua_State *L) {
    void *calls;
    lua_getallocf(L, &calls);
    lua_pushinteger(L, (lua_Integer)(*(size_t *)calls));
    return 1;
}

static int run_script(lua_State *L, const char *path) {
    luaL_openlibs(L);
    int status = luaL_loadfile(L, path);
    if (status != 0) return status;
    lua_pushcfunction(L, allocator_calls);
    return lua_pcall(L, 1, 0, 0);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("usage: counting_host SCRIPT\n", stderr);
        return EXIT_FAILURE;
    }
    size_t calls = 0;
    lua_State *L = lua_newstate(counting_alloc, &calls);
    if (!L) {
        (void)fputs("cannot create a Lua state\n", stderr);
        return EXIT_FAILURE;
    }
    int status = run_script(L, argv[1]);
    if (status != 0) (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
