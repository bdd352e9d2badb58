/* perception.bench.core: times the core with no Lua between its calls. */
#include "harness.h"

#include "bind/world.h"
#include "scene/trace.h"

/* sight(world, lines) -> nanoseconds */
static int l_sight(lua_State *L) {
    World *world = pc_test_world(L, 1);
    if (!world) return luaL_argerror(L, 1, "world expected");
    const Lines *lines = bench_check_lines(L, 2);
    if (!pc_scene_settle(&world->scene)) return luaL_error(L, "not enough memory");

    Filter filter = {0};
    double start = bench_now();
    for (size_t i = 0; i < lines->count; i++) {
        const double *ends = lines->doubles + 4 * i;
        Vec3 a = {ends[0], ends[1], 0};
        Vec3 b = {ends[2], ends[3], 0};
        lines->clear[i] = !pc_scene_blocked(&world->scene, &a, &b, &filter);
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

BENCH_EXPORT int luaopen_perception_bench_core(lua_State *L);

int luaopen_perception_bench_core(lua_State *L) {
    static const luaL_Reg functions[] = {{"sight", l_sight}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
