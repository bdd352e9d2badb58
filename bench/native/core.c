/* perception.bench.core: times the core with no Lua between its calls. */
#include "harness.h"

#include "bind/world.h"
#include "query/scan.h"
#include "scene/trace.h"

static World *check_settled_world(lua_State *L, int index) {
    World *world = pc_test_world(L, index);
    if (!world) {
        luaL_argerror(L, index, "world expected");
    } else if (!pc_scene_settle(&world->scene)) {
        luaL_error(L, "not enough memory");
    }
    return world;
}

/* sight(world, lines) -> nanoseconds */
static int l_sight(lua_State *L) {
    World *world = check_settled_world(L, 1);
    const Lines *lines = bench_check_lines(L, 2);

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

static void look_from(Viewpoint *viewpoint, const World *world, BenchEye eye, double fov, double range) {
    pc_viewpoint_init(viewpoint, world->scene.axes, v3(eye.x, eye.y, 0), eye.heading);
    pc_viewpoint_add_sector(viewpoint, fov, range);
}

/* views(world, eyes, range, tolerance[, areas]) -> nanoseconds */
static int l_views(lua_State *L) {
    World *world = check_settled_world(L, 1);
    const Eyes *eyes = bench_check_eyes(L, 2);
    double range = luaL_checknumber(L, 3), tolerance = luaL_checknumber(L, 4);
    bool wants_areas = lua_istable(L, 5);

    Outline *outline = &world->view_scratch[0].outline;
    double start = bench_now();
    for (size_t i = 0; i < eyes->count; i++) {
        Viewpoint viewpoint;
        look_from(&viewpoint, world, eyes->items[i], 360, range);
        if (!pc_exact_view(&world->scene, &world->horizon, &viewpoint, tolerance, outline)) {
            return luaL_error(L, "not enough memory");
        }
        if (wants_areas) bench_append(L, 5, pc_outline_area(outline->corners.at, outline->corners.count));
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

/* scans(world, eyes, range, fov, rays[, distances]) -> nanoseconds */
static int l_scans(lua_State *L) {
    World *world = check_settled_world(L, 1);
    const Eyes *eyes = bench_check_eyes(L, 2);
    double range = luaL_checknumber(L, 3), fov = luaL_checknumber(L, 4);
    lua_Integer rays = luaL_checkinteger(L, 5);
    luaL_argcheck(L, rays > 0 && rays <= PC_MAX_RAYS, 5, "too few or too many rays");
    bool wants_distances = lua_istable(L, 6);

    double *distances = lua_newuserdata(L, (size_t)rays * sizeof(double));
    const HostRays no_host = {0};
    double start = bench_now();
    for (size_t i = 0; i < eyes->count; i++) {
        Viewpoint viewpoint;
        look_from(&viewpoint, world, eyes->items[i], fov, range);
        if (!pc_scan(&world->scene, &no_host, &world->horizon, &viewpoint, (int)rays, distances)) {
            return luaL_error(L, "not enough memory");
        }
        for (int ray = 0; wants_distances && ray < rays; ray++) bench_append(L, 6, distances[ray]);
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

BENCH_EXPORT int luaopen_perception_bench_core(lua_State *L);

int luaopen_perception_bench_core(lua_State *L) {
    static const luaL_Reg functions[] = {{"sight", l_sight}, {"views", l_views}, {"scans", l_scans}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
