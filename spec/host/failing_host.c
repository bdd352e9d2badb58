/* Runs a Lua script in a state whose allocator can be told to fail. The script gets a table of the functions below,
 * then the rest of the command line. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lualib.h>

#include "bind/compat.h"

#define MOST_ACCOUNTS 256

enum { BY_LUA, BY_CORE, USERS };

/* The allocations of one call, and which to refuse. */
typedef struct Trial {
    lua_Integer asked[USERS], refuse_at[USERS];
    bool persists, has_refused;
} Trial;

/* What the allocator is passed. It tells whose allocation this is. */
typedef struct Account {
    struct Heap *heap;
    int user;
} Account;

typedef struct Heap {
    size_t bytes;
    Trial *trial; /* NULL while everything is granted */
    Account accounts[MOST_ACCOUNTS];
} Heap;

static bool is_refused(Trial *trial, int user) {
    bool refused = ++trial->asked[user] == trial->refuse_at[user] || (trial->has_refused && trial->persists);
    trial->has_refused |= refused;
    return refused;
}

static void *failing_alloc(void *context, void *block, size_t old_size, size_t new_size) {
    const Account *account = context;
    Heap *heap = account->heap;
    if (!block) old_size = 0;
    if (new_size > old_size && heap->trial && is_refused(heap->trial, account->user)) return NULL;
    heap->bytes += new_size - old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static Account *account_of(lua_State *L) {
    void *account = NULL;
    lua_getallocf(L, &account);
    return account;
}

/* attempt(lua_at, core_at, persists, f, ...) calls f, refusing Lua's or the core's allocation of that number and, if
 * it persists, all that follow. Returns how many each asked for, whether any was refused, then what pcall would. */
static int attempt(lua_State *L) {
    Heap *heap = account_of(L)->heap;
    Trial trial = {{0, 0}, {lua_tointeger(L, 1), lua_tointeger(L, 2)}, lua_toboolean(L, 3), false};
    Trial *outer = heap->trial;
    heap->trial = &trial;
    int status = lua_pcall(L, lua_gettop(L) - 4, LUA_MULTRET, 0);
    heap->trial = outer;
    luaL_checkstack(L, 1, NULL);
    lua_pushinteger(L, trial.asked[BY_LUA]);
    lua_replace(L, 1);
    lua_pushinteger(L, trial.asked[BY_CORE]);
    lua_replace(L, 2);
    lua_pushboolean(L, trial.has_refused);
    lua_replace(L, 3);
    lua_pushboolean(L, status == 0);
    lua_insert(L, 4);
    return lua_gettop(L);
}

/* spare(f, ...) calls f, and grants all that it asks for. */
static int spare(lua_State *L) {
    Heap *heap = account_of(L)->heap;
    Trial *outer = heap->trial;
    heap->trial = NULL;
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    heap->trial = outer;
    return lua_gettop(L);
}

/* watch() counts what the core allocates from now on apart from what Lua does. Call it after making a world. A world
 * keeps the account that Lua had when it was made, so that account becomes the core's, and Lua gets a new one. */
static int watch(lua_State *L) {
    Account *old = account_of(L), *fresh = old + 1;
    if (fresh == old->heap->accounts + MOST_ACCOUNTS) return luaL_error(L, "too many worlds are watched");
    *fresh = *old;
    old->user = BY_CORE;
    lua_setallocf(L, failing_alloc, fresh);
    return 0;
}

/* branch() returns nothing in a copy of this process. Here it waits for the copy, and returns its exit status. */
static int branch(lua_State *L) {
    (void)fflush(stdout);
    pid_t child = fork();
    if (child == 0) return 0;
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) return luaL_error(L, "cannot fork");
    lua_pushinteger(L, WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
    return 1;
}

static PC_NORETURN void close_and_exit(lua_State *L, int status) {
    const Heap *heap = account_of(L)->heap;
    lua_close(L);
    if (heap->bytes != 0) (void)fprintf(stderr, "%zu bytes leaked\n", heap->bytes);
    (void)fflush(stdout);
    _exit(heap->bytes == 0 ? status : EXIT_FAILURE);
}

/* finish(status) exits with it, or fails if closing the state leaves anything allocated. */
static int finish(lua_State *L) { close_and_exit(L, (int)lua_tointeger(L, 1)); }

static void push_functions(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"attempt", attempt}, {"spare", spare}, {"watch", watch}, {"branch", branch}, {"finish", finish}};
    lua_newtable(L);
    for (size_t i = 0; i < PC_COUNT(functions); i++) {
        lua_pushcfunction(L, functions[i].func);
        lua_setfield(L, -2, functions[i].name);
    }
}

int main(int argc, char **argv) {
    Heap heap = {0, NULL, {{&heap, BY_LUA}}};
    lua_State *L = argc >= 2 ? lua_newstate(failing_alloc, heap.accounts) : NULL;
    if (!L) {
        (void)fputs("usage: failing_host SCRIPT [ARGUMENT...]\n", stderr);
        return EXIT_FAILURE;
    }
    luaL_openlibs(L);
    int status = luaL_loadfile(L, argv[1]);
    if (status == 0) {
        push_functions(L);
        for (int i = 2; i < argc; i++) lua_pushstring(L, argv[i]);
        status = lua_pcall(L, argc - 1, 0, 0);
    }
    if (status == 0) close_and_exit(L, EXIT_SUCCESS);
    (void)fprintf(stderr, "%s\n", lua_tostring(L, -1));
    _exit(EXIT_FAILURE);
}
