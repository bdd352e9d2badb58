/* Runs a Lua script on a stack that is filled with a pattern, and fails if it wrote over more than LIMIT bytes. */
#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#define STACK_BYTES ((size_t)4 << 20)
#define STACK_ALIGNMENT 65536
#define PATTERN 0xa5

typedef struct Run {
    const char *script;
    uintptr_t stack_start; /* below what the C library keeps at the top of a thread's stack */
    int status;
} Run;

static void *run_script(void *argument) {
    Run *run = argument;
    run->stack_start = (uintptr_t)__builtin_frame_address(0);
    lua_State *L = luaL_newstate();
    if (!L) return NULL;
    luaL_openlibs(L);
    run->status = luaL_dostring(L, "arg = {}") || luaL_dofile(L, run->script);
    if (run->status != 0) (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        (void)fputs("usage: stack_host LIMIT SCRIPT\n", stderr);
        return EXIT_FAILURE;
    }
    unsigned char *stack = aligned_alloc(STACK_ALIGNMENT, STACK_BYTES);
    if (!stack) return EXIT_FAILURE;
    memset(stack, PATTERN, STACK_BYTES);

    Run run = {argv[2], 0, -1};
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) == 0 && pthread_attr_setstack(&attributes, stack, STACK_BYTES) == 0 &&
        pthread_create(&thread, &attributes, run_script, &run) == 0)
        (void)pthread_join(thread, NULL);

    size_t untouched = 0;
    while (untouched < STACK_BYTES && stack[untouched] == PATTERN) untouched++;
    size_t used = run.stack_start - (uintptr_t)(stack + untouched), limit = strtoul(argv[1], NULL, 10);
    if (run.status == 0) printf("The script took %zu bytes of stack, and the limit is %zu.\n", used, limit);
    free(stack);
    return run.status == 0 && used <= limit ? EXIT_SUCCESS : EXIT_FAILURE;
}
