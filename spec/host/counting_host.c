/* Runs a Lua script in a state whose allocator keeps count. The script gets a function that returns the calls so far
 * and the bytes now held, then the rest of the command line. */

#include <stdio.h>
#include <stdlib.h>

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

typedef struct Counts {
    size_t calls, bytes;
} Counts;

static void *counting_alloc(void *context, void *block, size_t old_size, size_t new_size) {
    Counts *counts = context;
    counts->calls++;
    counts->bytes += new_size - (block ? old_size : 0);
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static int read_counts(lua_State *L) {
    void *context;
    lua_getallocf(L, &context);
    const Counts *counts = context;
    lua_pushinteger(L, (lua_Integer)counts->calls);
    lua_pushinteger(L, (lua_Integer)counts->bytes);
    return 2;
}

static int run_script(lua_State *L, int argc, char **argv) {
    luaL_openlibs(L);
    int status = luaL_loadfile(L, argv[1]);
    if (status != 0) return status;
    lua_pushcfunction(L, read_counts);
    for (int i = 2; i < argc; i++) lua_pushstring(L, argv[i]);
    return lua_pcall(L, argc - 1, 0, 0);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        (void)fputs("usage: counting_host SCRIPT [ARGUMENT...]\n", stderr);
        return EXIT_FAILURE;
    }
    Counts counts = {0, 0};
    lua_State *L = lua_newstate(counting_alloc, &counts);
    if (!L) {
        (void)fputs("cannot create a Lua state\n", stderr);
        return EXIT_FAILURE;
    }
    int status = run_script(L, argc, argv);
    if (status != 0) (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
