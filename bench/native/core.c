/* perception.bench.core: times the core with no Lua between its calls. */
#include "batch.h"

#include "bind/world.h"
#include "scene/line_tests.h"
#include "scene/raycast.h"
#include "world/context.h"

static void check_ok(lua_State *L, Status status) {
    if (status != PC_OK) luaL_error(L, "not enough memory");
}

static World *check_prepared_world(lua_State *L, int index) {
    World *world = pc_test_world(L, index);
    luaL_argcheck(L, world, index, "world expected");
    check_ok(L, pc_world_prepare(world, INDEX_OBSTACLES));
    return world;
}

/* sight(world, lines) -> nanoseconds */
static int l_sight(lua_State *L) {
    World *world = check_prepared_world(L, 1);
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

/* sight_in_batches(world, lines) -> nanoseconds, asking as `update` does */
static int l_sight_in_batches(lua_State *L) {
    World *world = check_prepared_world(L, 1);
    const Lines *lines = bench_check_lines(L, 2);

    Context *context = pc_test_context(L, 1);
    Vec3 ends[LINES_AT_ONCE][2];
    LineBatch batch = {0};
    double start = bench_now();
    for (size_t first = 0; first < lines->count; first += LINES_AT_ONCE) {
        uint32_t count = lines->count - first < LINES_AT_ONCE ? (uint32_t)(lines->count - first) : LINES_AT_ONCE;
        for (uint32_t i = 0; i < count; i++) {
            const double *line = lines->doubles + 4 * (first + i);
            ends[i][0] = v3(line[0], line[1], 0);
            ends[i][1] = v3(line[2], line[3], 0);
            batch.from[i] = &ends[i][0];
            batch.to[i] = &ends[i][1];
        }
        batch.count = count;
        check_ok(L, memory_status(pc_scene_test_lines(&world->scene, &context->scene, &batch)));
        for (uint32_t i = 0; i < count; i++) lines->clear[first + i] = !batch.blocked[i];
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

/* sight_in_space(world, lines) -> nanoseconds */
static int l_sight_in_space(lua_State *L) {
    World *world = check_prepared_world(L, 1);
    const Batch *lines = bench_check_batch(L, 2, LINE_WIDTH, 1);

    Filter filter = {0};
    double start = bench_now();
    for (size_t i = 0; i < lines->count; i++) {
        const double *ends = lines->doubles + LINE_WIDTH * i;
        Vec3 a = {ends[0], ends[1], ends[2]};
        Vec3 b = {ends[3], ends[4], ends[5]};
        lines->answers[i] = !pc_scene_blocked(&world->scene, &a, &b, &filter);
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

/* place(world, sites, size, max_slope, by_probes) -> nanoseconds, for a cube of that size */
static int l_place(lua_State *L) {
    World *world = check_prepared_world(L, 1);
    const Batch *sites = bench_check_batch(L, 2, SITE_WIDTH, SITE_ANSWERS);
    double size = luaL_checknumber(L, 3);
    PlacementDef def = pc_default_placement();
    def.footprint.half = v2(size / 2, size / 2);
    def.height = size;
    def.max_slope = luaL_checknumber(L, 4);
    def.by_probes = lua_toboolean(L, 5);

    Context *context = pc_test_context(L, 1);
    const Callbacks no_callbacks = {0};
    double start = bench_now();
    for (size_t i = 0; i < sites->count; i++) {
        const double *site = sites->doubles + SITE_WIDTH * i;
        def.footprint.centre = v2(site[0], site[1]);
        def.footprint.rotation = axes_rotation(world->scene.axes, site[2]);
        PlacementResult result;
        check_ok(L, pc_world_can_place(world, context, &no_callbacks, &def, &result));
        double *answers = sites->answers + SITE_ANSWERS * i;
        answers[0] = result.failure == PLACEMENT_OK;
        answers[1] = result.slope;
        answers[2] = result.step;
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

/* bytes(world) -> what the core holds, which Lua's count leaves out */
static int l_bytes(lua_State *L) {
    check_prepared_world(L, 1);
    lua_pushnumber(L, (double)pc_bytes_held((const WorldObject *)lua_touserdata(L, 1)));
    return 1;
}

static void look_from(ViewDef *def, const World *world, BenchEye eye, double fov, double range) {
    pc_view_from_point(def, world->scene.axes, v3(eye.x, eye.y, 0), eye.heading, fov, range, 0);
}

/* views(world, eyes, range, tolerance[, areas]) -> nanoseconds */
static int l_views(lua_State *L) {
    World *world = check_prepared_world(L, 1);
    const Eyes *eyes = bench_check_eyes(L, 2);
    double range = luaL_checknumber(L, 3), tolerance = luaL_checknumber(L, 4);
    bool wants_areas = lua_istable(L, 5);

    Context *context = pc_test_context(L, 1);
    const Callbacks no_callbacks = {0};
    double start = bench_now();
    for (size_t i = 0; i < eyes->count; i++) {
        ViewDef def;
        CornerList corners;
        look_from(&def, world, eyes->items[i], 360, range);
        def.arc_error = tolerance;
        check_ok(L, pc_world_view(world, context, &no_callbacks, &def, &corners));
        if (wants_areas) bench_append(L, 5, pc_polygon_area(corners.at, corners.count));
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

/* scans(world, eyes, range, fov, rays[, distances]) -> nanoseconds */
static int l_scans(lua_State *L) {
    World *world = check_prepared_world(L, 1);
    const Eyes *eyes = bench_check_eyes(L, 2);
    double range = luaL_checknumber(L, 3), fov = luaL_checknumber(L, 4);
    lua_Integer rays = luaL_checkinteger(L, 5);
    luaL_argcheck(L, rays > 0 && rays <= PC_MAX_RAYS, 5, "too few or too many rays");
    bool wants_distances = lua_istable(L, 6);

    Context *context = pc_test_context(L, 1);
    const Callbacks no_callbacks = {0};
    double start = bench_now();
    for (size_t i = 0; i < eyes->count; i++) {
        ViewDef def;
        DistanceList distances;
        look_from(&def, world, eyes->items[i], fov, range);
        def.scan_rays = (int)rays;
        check_ok(L, pc_world_scan(world, context, &no_callbacks, &def, &distances));
        for (int ray = 0; wants_distances && ray < rays; ray++) bench_append(L, 6, distances.at[ray]);
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

BENCH_EXPORT int luaopen_perception_bench_core(lua_State *L);

int luaopen_perception_bench_core(lua_State *L) {
    static const luaL_Reg functions[] = {{"sight", l_sight},
                                         {"sight_in_batches", l_sight_in_batches},
                                         {"sight_in_space", l_sight_in_space},
                                         {"place", l_place},
                                         {"bytes", l_bytes},
                                         {"views", l_views},
                                         {"scans", l_scans},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
