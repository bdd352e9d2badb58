/* Hides the differences between Lua 5.1 to 5.5 and LuaJIT. */
#ifndef PERCEPTION_BIND_COMPAT_H
#define PERCEPTION_BIND_COMPAT_H

#include "api/api.h"

#if defined(__cplusplus) && !defined(PERCEPTION_LUA_IS_CPP)
extern "C" {
#endif
#include <lauxlib.h>
#include <lua.h>
#if defined(__cplusplus) && !defined(PERCEPTION_LUA_IS_CPP)
}
#endif

/* Smaller numbers would change results, and could not hold the flags of a Tiled map's tiles. */
#define PC_NEEDS_WIDE_LUA                                                                                              \
    "perception needs a Lua with doubles and 64-bit integers: build Lua without LUA_32BITS or LUA_C89_NUMBERS"
static_assert(sizeof(lua_Number) == sizeof(double), PC_NEEDS_WIDE_LUA);
static_assert(LUA_VERSION_NUM < 503 || sizeof(lua_Integer) == sizeof(int64_t), PC_NEEDS_WIDE_LUA);

#if LUA_VERSION_NUM >= 502
static inline size_t raw_length(lua_State *L, int index) { return (size_t)lua_rawlen(L, index); }
static inline void push_globals(lua_State *L) { lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS); }
static inline void pop_into_chunk_globals(lua_State *L, int chunk) { (void)lua_setupvalue(L, chunk, 1); }
#else
static inline size_t raw_length(lua_State *L, int index) { return lua_objlen(L, index); }
static inline void push_globals(lua_State *L) { lua_pushvalue(L, LUA_GLOBALSINDEX); }
static inline void pop_into_chunk_globals(lua_State *L, int chunk) { (void)lua_setfenv(L, chunk); }
#endif

/* Calls the function with one light userdata. Raises no error, not even for lack of memory, but returns its status. */
static inline int call_protected(lua_State *L, lua_CFunction function, void *argument) {
#if LUA_VERSION_NUM >= 502
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, argument);
    return lua_pcall(L, 1, 0, 0);
#else
    return lua_cpcall(L, function, argument);
#endif
}

/* LuaJIT limits nested calls only by the size of the Lua stack. So a function that has a large C frame, and may run the
 * game's code, takes up Lua stack in proportion: endless recursion through it then ends in an error, not a crash. */
static inline void pad_stack(lua_State *L, size_t frame_bytes) {
#if LUA_VERSION_NUM >= 502
    (void)L;
    (void)frame_bytes;
#else
    int slots = (int)(frame_bytes / 32);
    luaL_checkstack(L, slots + 64, NULL);
    lua_settop(L, lua_gettop(L) + slots);
#endif
}

/* Lets the collector do the work that an allocation of this size has earned it. Lua 5.1, 5.5 and LuaJIT take one small
 * step each time that a value is made, however large that is, and so fall behind a game that makes few. The turns that
 * this gives them do nothing if no step is due, or if the game has stopped the collector. */
static inline void offer_gc_steps(lua_State *L, size_t bytes) {
#if LUA_VERSION_NUM >= 505
    const size_t bytes_per_step = 4096;
    for (size_t step = 0; step < bytes / bytes_per_step && lua_gc(L, LUA_GCISRUNNING) == 1; step++)
        lua_gc(L, LUA_GCSTEP, bytes_per_step);
#elif LUA_VERSION_NUM >= 502
    (void)L;
    (void)bytes;
#else
    const size_t bytes_per_step = 1024;
    for (size_t step = 0; step < bytes / bytes_per_step; step++) {
        lua_pushliteral(L, "__gc"); /* already exists, so it takes no memory */
        lua_pop(L, 1);
    }
#endif
}

/* Whether the number at `index` is a whole one that fits in 64 bits. If so, `whole` is set to it. */
static inline bool to_int64(lua_State *L, int index, int64_t *whole) {
#if LUA_VERSION_NUM >= 503
    if (lua_isinteger(L, index)) {
        *whole = (int64_t)lua_tointeger(L, index);
        return true;
    }
#endif
    double number = (double)lua_tonumber(L, index);
    if (floor(number) != number || number < (double)INT64_MIN || number >= -(double)INT64_MIN) return false;
    *whole = (int64_t)number;
    return true;
}

/* As lua_rawequal, but NaN is the same as itself, and 1 is not the same as 1.0. */
static inline bool is_same_value(lua_State *L, int a, int b) {
    if (lua_type(L, a) != LUA_TNUMBER || lua_type(L, b) != LUA_TNUMBER) return lua_rawequal(L, a, b);
#if LUA_VERSION_NUM >= 503
    if (lua_isinteger(L, a) || lua_isinteger(L, b))
        return lua_isinteger(L, a) && lua_isinteger(L, b) && lua_rawequal(L, a, b);
#endif
    const double first = (double)lua_tonumber(L, a), second = (double)lua_tonumber(L, b);
    return same_bytes(&first, &second, sizeof first);
}

static inline void push_int64(lua_State *L, int64_t whole) {
#if LUA_VERSION_NUM >= 503
    lua_pushinteger(L, (lua_Integer)whole);
#else
    lua_pushnumber(L, (lua_Number)whole);
#endif
}

/* The allocator of the Lua state, for the core to use. */
static inline Allocator allocator_of(lua_State *L) {
    Allocator allocator = {NULL, NULL, 0};
    allocator.resize = lua_getallocf(L, &allocator.user);
    return allocator;
}

/* Pushes t[i] and returns its type. */
static inline int push_item(lua_State *L, int table, int i) {
#if LUA_VERSION_NUM >= 503
    return lua_rawgeti(L, table, i);
#else
    lua_rawgeti(L, table, i);
    return lua_type(L, -1);
#endif
}

/* A userdata's "refs" are the Lua values that it keeps alive, numbered from 1. Unlike registry references they do not
 * pin cycles. Setting one never allocates. */
#if LUA_VERSION_NUM >= 504

static inline void *new_userdata(lua_State *L, size_t size, int refs) { return lua_newuserdatauv(L, size, refs); }
static inline int push_ref(lua_State *L, int owner, int ref) { return lua_getiuservalue(L, owner, ref); }
static inline void pop_into_ref(lua_State *L, int owner, int ref) { lua_setiuservalue(L, owner, ref); }

#else

#if LUA_VERSION_NUM >= 502
#define push_ref_table lua_getuservalue
#define pop_into_ref_table lua_setuservalue
#else
#define push_ref_table lua_getfenv
#define pop_into_ref_table lua_setfenv
#endif

static inline void *new_userdata(lua_State *L, size_t size, int refs) {
    void *memory = lua_newuserdata(L, size);
    if (refs > 0) {
        lua_createtable(L, refs, 0);
        pop_into_ref_table(L, -2);
    }
    return memory;
}

static inline int push_ref(lua_State *L, int owner, int ref) {
    push_ref_table(L, owner);
    int type = push_item(L, -1, ref);
    lua_replace(L, -2);
    return type;
}

static inline void pop_into_ref(lua_State *L, int owner, int ref) {
    push_ref_table(L, owner);
    lua_insert(L, -2);
    lua_rawseti(L, -2, ref);
    lua_pop(L, 1);
}

#endif

static inline void copy_into_ref(lua_State *L, int owner, int ref, int value) {
    lua_pushvalue(L, value);
    pop_into_ref(L, owner, ref);
}

#endif
