/* perception.bench.harness: the clock, and packed lines and eyes. */
#include "harness.h"

#include <time.h>

/* This file is also built for the LuaJIT in LÖVE. */
#if LUA_VERSION_NUM == 501
#define lua_rawlen lua_objlen
#endif

#define LINES_TYPE "bench.lines"
#define EYES_TYPE "bench.eyes"

double bench_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

Lines *bench_check_lines(lua_State *L, int index) { return luaL_checkudata(L, index, LINES_TYPE); }

const Eyes *bench_check_eyes(lua_State *L, int index) { return luaL_checkudata(L, index, EYES_TYPE); }

void bench_append(lua_State *L, int index, double answer) {
    lua_pushnumber(L, answer);
    lua_rawseti(L, index, (int)lua_rawlen(L, index) + 1);
}

double bench_number_at(lua_State *L, int index, size_t position) {
    lua_rawgeti(L, index, (int)position);
    double number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}

/* now() -> nanoseconds */
static int l_now(lua_State *L) {
    lua_pushnumber(L, bench_now());
    return 1;
}

/* lines({x1, y1, x2, y2, ...}) -> lines, all marked as blocked */
static int l_lines(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1) / 4;
    size_t line_bytes = 4 * sizeof(double) + 4 * sizeof(float) + sizeof(bool);
    Lines *lines = lua_newuserdata(L, sizeof(Lines) + count * line_bytes);
    luaL_newmetatable(L, LINES_TYPE);
    lua_setmetatable(L, -2);

    lines->count = count;
    lines->doubles = (double *)(lines + 1);
    lines->floats = (float *)(lines->doubles + 4 * count);
    lines->clear = (bool *)(lines->floats + 4 * count);
    for (size_t i = 0; i < 4 * count; i++) {
        lines->doubles[i] = bench_number_at(L, 1, i + 1);
        lines->floats[i] = (float)lines->doubles[i];
        lines->clear[i / 4] = false;
    }
    return 1;
}

/* eyes({{x, y, heading}, ...}) -> eyes */
static int l_eyes(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1);
    Eyes *eyes = lua_newuserdata(L, sizeof(Eyes) + count * sizeof(BenchEye));
    luaL_newmetatable(L, EYES_TYPE);
    lua_setmetatable(L, -2);

    *eyes = (Eyes){count, (BenchEye *)(eyes + 1)};
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (int)i + 1);
        luaL_checktype(L, -1, LUA_TTABLE);
        eyes->items[i] = (BenchEye){bench_number_at(L, -1, 1), bench_number_at(L, -1, 2), bench_number_at(L, -1, 3)};
        lua_pop(L, 1);
    }
    return 1;
}

/* clear(lines) -> a boolean for each line */
static int l_clear(lua_State *L) {
    const Lines *lines = bench_check_lines(L, 1);
    lua_createtable(L, (int)lines->count, 0);
    for (size_t i = 0; i < lines->count; i++) {
        lua_pushboolean(L, lines->clear[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

/* write(pointer, lines): writes their four doubles each to a group's buffer, as a C host would */
static int l_write(lua_State *L) {
    luaL_checktype(L, 1, LUA_TLIGHTUSERDATA);
    double *buffer = lua_touserdata(L, 1);
    const Lines *lines = bench_check_lines(L, 2);
    for (size_t i = 0; i < 4 * lines->count; i++) buffer[i] = lines->doubles[i];
    return 0;
}

BENCH_EXPORT int luaopen_perception_bench_harness(lua_State *L);

int luaopen_perception_bench_harness(lua_State *L) {
    static const luaL_Reg functions[] = {{"now", l_now},     {"lines", l_lines}, {"eyes", l_eyes},
                                         {"clear", l_clear}, {"write", l_write}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
