// perception.bench.surface: sight, placement and fog by Embree's rays at a mesh. Up is +z.
#include "batch.h"
#include "embree.hpp"
#include "object.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

namespace {

constexpr float radians_a_degree = 0.017453292F;

class Surface : public EmbreeScene {
  public:
    Surface(const std::vector<float> &corners, const std::vector<unsigned> &indices) {
        build(corners, indices);
        rtcInitIntersectContext(&context);
        rtcGetSceneBounds(handle(), &bounds);
    }

    bool is_clear(const float *from, const float *to) {
        RTCRay ray = {from[0], from[1], from[2], 0, to[0] - from[0], to[1] - from[1], to[2] - from[2], 0, 1, ~0U, 0, 0};
        rtcOccluded1(handle(), &context, &ray);
        return ray.tfar >= 0;
    }

    RTCIntersectContext context{};
    RTCBounds bounds{};
};

// new(vertices, triangles) -> surface, from the fields that add_mesh takes
int l_new(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    bool failed = push_object<Surface>(L, read_list<float>(L, 1, 0), read_list<unsigned>(L, 2, -1)).failed();
    return failed ? luaL_error(L, "Embree could not build the surface") : 1;
}

// sight(surface, lines) -> nanoseconds
int l_sight(lua_State *L) {
    auto &surface = check_object<Surface>(L, 1);
    const Batch *lines = bench_check_batch(L, 2, LINE_WIDTH, 1);
    double start = bench_now();
    for (size_t i = 0; i < lines->count; i++) {
        const float *ends = lines->floats + LINE_WIDTH * i;
        lines->answers[i] = surface.is_clear(ends, ends + POINT_WIDTH) ? 1 : 0;
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

constexpr size_t probe_count = 8;
constexpr std::array<float, probe_count> probe_ahead = {1, 1, 1, 0, -1, -1, -1, 0};
constexpr std::array<float, probe_count> probe_aside = {-1, 0, 1, 1, 1, 0, -1, -1};

// Both forms keep their rays in a packet's layout, where aiming and judging vectorize.
void aim_probes(RTCRayHit8 &probes, const float *site, float half_side) {
    float x = half_side * std::cos(site[2] * radians_a_degree), y = half_side * std::sin(site[2] * radians_a_degree);
    for (size_t i = 0; i < probe_count; i++) {
        probes.ray.org_x[i] = site[0] + probe_ahead[i] * x - probe_aside[i] * y;
        probes.ray.org_y[i] = site[1] + probe_ahead[i] * y + probe_aside[i] * x;
        probes.ray.tfar[i] = INFINITY;
        probes.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
}

void cast_probes_singly(Surface &surface, RTCRayHit8 &probes) {
    for (size_t i = 0; i < probe_count; i++) {
        RTCRayHit probe;
        probe.ray = {
            probes.ray.org_x[i], probes.ray.org_y[i], probes.ray.org_z[i], 0, 0, 0, -1, 0, INFINITY, ~0U, 0, 0};
        probe.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        rtcIntersect1(surface.handle(), &surface.context, &probe);
        probes.ray.tfar[i] = probe.ray.tfar;
        if (probe.hit.geomID == RTC_INVALID_GEOMETRY_ID) continue;
        probes.hit.Ng_x[i] = probe.hit.Ng_x;
        probes.hit.Ng_y[i] = probe.hit.Ng_y;
        probes.hit.Ng_z[i] = probe.hit.Ng_z;
    }
}

void judge_probes(const RTCRayHit8 &probes, float max_slope, double *answers) {
    const RTCHit8 &hit = probes.hit;
    float squared_rise = 0, nearest = INFINITY, farthest = 0;
    for (size_t i = 0; i < probe_count; i++) {
        float squared_lean = hit.Ng_x[i] * hit.Ng_x[i] + hit.Ng_y[i] * hit.Ng_y[i];
        squared_rise = std::max(squared_rise, squared_lean / (hit.Ng_z[i] * hit.Ng_z[i]));
        nearest = std::min(nearest, probes.ray.tfar[i]);
        farthest = std::max(farthest, probes.ray.tfar[i]);
    }
    float slope = std::atan(std::sqrt(squared_rise)) / radians_a_degree;
    answers[0] = farthest < INFINITY && slope <= max_slope ? 1 : 0;
    answers[1] = slope;
    answers[2] = farthest - nearest;
}

// place(surface, sites, side, max_slope, casting) -> nanoseconds
int l_place(lua_State *L) {
    auto &surface = check_object<Surface>(L, 1);
    const Batch *sites = bench_check_batch(L, 2, SITE_WIDTH, SITE_ANSWERS);
    auto side = static_cast<float>(luaL_checknumber(L, 3)), max_slope = static_cast<float>(luaL_checknumber(L, 4));
    Casting casting = check_casting(L, 5);
    bool as_packet = casting.grouping == Grouping::packet8;
    luaL_argcheck(L, as_packet || casting.grouping == Grouping::single, 5, "probes go singly or as a packet of 8");

    RTCRayHit8 probes = {};
    std::fill_n(probes.ray.org_z, probe_count, surface.bounds.upper_z + 1);
    std::fill_n(probes.ray.dir_z, probe_count, -1.0F);
    std::fill_n(probes.ray.mask, probe_count, ~0U);
    alignas(RTCRayHit8) std::array<int, probe_count> valid;
    valid.fill(-1);
    RTCIntersectContext context = casting.context();

    double start = bench_now();
    for (size_t i = 0; i < sites->count; i++) {
        aim_probes(probes, sites->floats + SITE_WIDTH * i, side / 2);
        if (as_packet) {
            rtcIntersect8(valid.data(), surface.handle(), &context, &probes);
        } else {
            cast_probes_singly(surface, probes);
        }
        judge_probes(probes, max_slope, sites->answers + SITE_ANSWERS * i);
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

// Fog on cells that are one unit wide, and make a square whose first corner is the origin.
class Fog {
  public:
    Fog(const Batch &cell_centres, float sight_range, bool skips)
        : centres(cell_centres), side(static_cast<size_t>(std::sqrt(centres.count))), range(sight_range),
          skips_seen(skips), cells(centres.count), lines(centres.count),
          clear(std::make_unique<bool[]>(centres.count)) {}

    // Marks the cells that one eye sees.
    void reveal(const Surface &surface, Casting casting, const float *eye) {
        // Bands of four rows make each packet a compact patch of ground.
        aim(eye, casting.grouping == Grouping::single ? 1 : 4);
        // A ray stops short of the ground that it aims at, but within that cell, so that it misses no ridge.
        surface.sight_3d(casting, lines, 1 - 0.4F / range, clear.get());
        for (size_t i = 0; i < lines.count; i++) {
            if (clear[i]) centres.answers[cells[i]] = 1;
        }
    }

  private:
    size_t cell_at(float coordinate) const {
        return static_cast<size_t>(std::clamp(coordinate, 0.0F, static_cast<float>(side - 1)));
    }

    bool needs_ray(const float *eye, size_t cell) const {
        if (skips_seen && centres.answers[cell] > 0) return false;
        const float *centre = centres.floats + POINT_WIDTH * cell;
        float x = centre[0] - eye[0], y = centre[1] - eye[1], z = centre[2] - eye[2];
        return x * x + y * y + z * z <= range * range;
    }

    // Lists the lines to cast, column by column within each band of rows.
    void aim(const float *eye, size_t band_rows) {
        size_t first_column = cell_at(eye[0] - range), last_column = cell_at(eye[0] + range);
        size_t end_row = cell_at(eye[1] + range) + 1;
        lines.count = 0;
        for (size_t band = cell_at(eye[1] - range); band < end_row; band += band_rows) {
            for (size_t column = first_column; column <= last_column; column++) {
                for (size_t row = band; row < std::min(band + band_rows, end_row); row++) {
                    size_t cell = row * side + column;
                    if (!needs_ray(eye, cell)) continue;
                    cells[lines.count] = cell;
                    lines.add(eye, centres.floats + POINT_WIDTH * cell);
                }
            }
        }
    }

    const Batch &centres;
    size_t side;
    float range;
    bool skips_seen;
    std::vector<size_t> cells;
    LineColumns lines;
    std::unique_ptr<bool[]> clear;
};

// fog(surface, centres, eyes, range, skips_seen, casting) -> nanoseconds
int l_fog(lua_State *L) {
    const auto &surface = check_object<Surface>(L, 1);
    const Batch *centres = bench_check_batch(L, 2, POINT_WIDTH, 1);
    const Batch *eyes = bench_check_batch(L, 3, POINT_WIDTH, 0);
    auto range = static_cast<float>(luaL_checknumber(L, 4));
    Casting casting = check_casting(L, 6);
    Fog fog(*centres, range, lua_toboolean(L, 5) != 0);
    std::fill_n(centres->answers, centres->count, 0);
    double start = bench_now();
    for (size_t i = 0; i < eyes->count; i++) fog.reveal(surface, casting, eyes->floats + POINT_WIDTH * i);
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

} // namespace

extern "C" BENCH_EXPORT int luaopen_perception_bench_surface(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"new", l_new}, {"sight", l_sight}, {"place", l_place}, {"fog", l_fog}, {nullptr, nullptr}};
    luaL_newlib(L, functions);
    return 1;
}
