/* Runs a Lua script in two states at once, each on a thread of its own. The script gets the rest of the command line.
 */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#define THREADS 2

/* Takes argv, and returns it if all went well, or else NULL. */
static void *run_script(void *command_line) {
    char **argv = (char **)command_line;
    lua_State *L = luaL_newstate();
    if (!L) return NULL;
    luaL_openlibs(L);
    int failed = luaL_loadfile(L, argv[1]);
    if (!failed) {
        for (int i = 2; argv[i]; i++) lua_pushstring(L, argv[i]);
        failed = lua_pcall(L, lua_gettop(L) - 1, 0, 0);
    }
    if (failed) (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return failed ? NULL : command_line;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        (void)fputs("usage: threads_host SCRIPT [ARGUMENT...]\n", stderr);
        return EXIT_FAILURE;
    }
    pthread_t threads[THREADS];
    int started = 0, passed = 0;
    while (started < THREADS && pthread_create(&threads[started], NULL, run_script, (void *)argv) == 0) started++;
    for (int i = 0; i < started; i++) {
        void *result = NULL;
        passed += pthread_join(threads[i], &result) == 0 && result;
    }
    return passed == THREADS ? EXIT_SUCCESS : EXIT_FAILURE;
}
