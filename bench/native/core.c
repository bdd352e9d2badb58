/* perception.bench.core: times the core with no Lua between its calls. */
#include "batch.h"

#include "bind/names.h"
#include "bind/world.h"
#include "placement/can_place.h"
#include "view/scan.h"
#include "scene/raycast.h"

static World *check_settled_world(lua_State *L, int index) {
    World *world = pc_test_world(L, index);
    if (!world) {
        luaL_argerror(L, index, "world expected");
    } else if (!pc_scene_flush(&world->scene)) {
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

/* sight_in_batches(world, lines) -> nanoseconds, asking as `update` does */
static int l_sight_in_batches(lua_State *L) {
    World *world = check_settled_world(L, 1);
    const Lines *lines = bench_check_lines(L, 2);

    const Filter filter = {0};
    Vec3 ends[LINES_AT_ONCE][2];
    SightLine batch[LINES_AT_ONCE];
    uint8_t blocked[LINES_AT_ONCE];
    double start = bench_now();
    for (size_t first = 0; first < lines->count; first += LINES_AT_ONCE) {
        uint32_t count = lines->count - first < LINES_AT_ONCE ? (uint32_t)(lines->count - first) : LINES_AT_ONCE;
        for (uint32_t i = 0; i < count; i++) {
            const double *line = lines->doubles + 4 * (first + i);
            ends[i][0] = v3(line[0], line[1], 0);
            ends[i][1] = v3(line[2], line[3], 0);
            batch[i] = (SightLine){&ends[i][0], &ends[i][1]};
        }
        pc_scene_block_lines(&world->scene, batch, count, &filter, blocked);
        for (uint32_t i = 0; i < count; i++) lines->clear[first + i] = !blocked[i];
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

/* sight_in_space(world, lines) -> nanoseconds */
static int l_sight_in_space(lua_State *L) {
    World *world = check_settled_world(L, 1);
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
    static const uint32_t ground_layer = LAYER_GROUND;
    World *world = check_settled_world(L, 1);
    const Batch *sites = bench_check_batch(L, 2, SITE_WIDTH, SITE_ANSWERS);
    double size = luaL_checknumber(L, 3);
    PlacementDef plan = {.footprint.half = {size / 2, size / 2},
                         .height = size,
                         .max_slope = luaL_checknumber(L, 4),
                         .max_step = HUGE_VAL,
                         .ground = ground_filter((Layers){&ground_layer, 1, true}),
                         .blocking.cover = ANY_OPACITY,
                         .by_probes = lua_toboolean(L, 5)};

    const UserRaycast no_host = {0};
    double start = bench_now();
    for (size_t i = 0; i < sites->count; i++) {
        const double *site = sites->doubles + SITE_WIDTH * i;
        plan.footprint.centre = v2(site[0], site[1]);
        plan.footprint.turn = axes_rotation(world->scene.axes, site[2]);
        PlacementResult verdict;
        if (!pc_can_place(&world->scene, &no_host, &world->scratch[0].site, &plan, &verdict)) {
            return luaL_error(L, "not enough memory");
        }
        double *answers = sites->answers + SITE_ANSWERS * i;
        answers[0] = verdict.refusal == PLACEMENT_OK;
        answers[1] = verdict.slope;
        answers[2] = verdict.step;
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

/* bytes(world) -> what the core holds, which Lua's count leaves out */
static int l_bytes(lua_State *L) {
    lua_pushnumber(L, (double)check_settled_world(L, 1)->allocator.bytes);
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

    Polygon2 *outline = &world->scratch[0].outline;
    double start = bench_now();
    for (size_t i = 0; i < eyes->count; i++) {
        Viewpoint viewpoint;
        look_from(&viewpoint, world, eyes->items[i], 360, range);
        if (!pc_exact_view(&world->scene, &world->horizon, &viewpoint, tolerance, outline)) {
            return luaL_error(L, "not enough memory");
        }
        if (wants_areas) bench_append(L, 5, pc_polygon_area(outline->corners.at, outline->corners.count));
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

    ScanScratch *scratch = &world->scratch[0].scan;
    const UserRaycast no_host = {0};
    double start = bench_now();
    for (size_t i = 0; i < eyes->count; i++) {
        Viewpoint viewpoint;
        look_from(&viewpoint, world, eyes->items[i], fov, range);
        if (!pc_scan(&world->scene, &no_host, scratch, &viewpoint, (int)rays)) {
            return luaL_error(L, "not enough memory");
        }
        for (int ray = 0; wants_distances && ray < rays; ray++) bench_append(L, 6, scratch->distances.at[ray]);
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
