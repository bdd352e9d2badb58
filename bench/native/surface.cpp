// perception.bench.surface: sight, placement and fog by Embree's rays at a mesh. Up is +z.
#include "batch.h"
#include "embree.hpp"
#include "object.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace {

constexpr float radians_a_degree = 0.017453292F;

template <typename T> std::vector<T> read_list(lua_State *L, int index, double offset) {
    std::vector<T> list(lua_rawlen(L, index));
    for (size_t i = 0; i < list.size(); i++) list[i] = static_cast<T>(bench_number_at(L, index, i + 1) + offset);
    return list;
}

class Surface : public EmbreeScene {
  public:
    Surface(const std::vector<float> &corners, const std::vector<unsigned> &indices) {
        build(corners, indices);
        rtcInitIntersectContext(&context);
        rtcGetSceneBounds(handle(), &bounds);
    }

    // Whether the first `share` of the line touches nothing.
    bool is_clear(const float *from, const float *to, float share) {
        RTCRay ray = {from[0], from[1], from[2], 0, to[0] - from[0], to[1] - from[1], to[2] - from[2], 0,
                      share,   ~0U,     0,       0};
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
        lines->answers[i] = surface.is_clear(ends, ends + POINT_WIDTH, 1) ? 1 : 0;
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

// place(surface, sites, side, max_slope, as_packet) -> nanoseconds
int l_place(lua_State *L) {
    auto &surface = check_object<Surface>(L, 1);
    const Batch *sites = bench_check_batch(L, 2, SITE_WIDTH, SITE_ANSWERS);
    auto side = static_cast<float>(luaL_checknumber(L, 3)), max_slope = static_cast<float>(luaL_checknumber(L, 4));
    bool as_packet = lua_toboolean(L, 5) != 0;

    RTCRayHit8 probes = {};
    std::fill_n(probes.ray.org_z, probe_count, surface.bounds.upper_z + 1);
    std::fill_n(probes.ray.dir_z, probe_count, -1.0F);
    std::fill_n(probes.ray.mask, probe_count, ~0U);
    alignas(RTCRayHit8) std::array<int, probe_count> valid;
    valid.fill(-1);
    RTCIntersectContext coherent = surface.context;
    coherent.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;

    double start = bench_now();
    for (size_t i = 0; i < sites->count; i++) {
        aim_probes(probes, sites->floats + SITE_WIDTH * i, side / 2);
        if (as_packet) {
            rtcIntersect8(valid.data(), surface.handle(), &coherent, &probes);
        } else {
            cast_probes_singly(surface, probes);
        }
        judge_probes(probes, max_slope, sites->answers + SITE_ANSWERS * i);
    }
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

// Marks the cells that one eye sees. They are one unit wide, and make a square whose first corner is the origin.
void reveal(Surface &surface, const float *eye, const Batch &centres, float range, bool skips_seen) {
    // A ray stops short of the ground that it aims at, but within that cell, so that it misses no ridge.
    float share = 1 - 0.4F / range;
    auto side = static_cast<float>(std::sqrt(centres.count));
    auto cell_from = [side](float coordinate) { return static_cast<size_t>(std::clamp(coordinate, 0.0F, side - 1)); };
    size_t first_column = cell_from(eye[0] - range), last_column = cell_from(eye[0] + range);
    for (size_t row = cell_from(eye[1] - range), last_row = cell_from(eye[1] + range); row <= last_row; row++) {
        for (size_t column = first_column; column <= last_column; column++) {
            size_t cell = row * static_cast<size_t>(side) + column;
            if (skips_seen && centres.answers[cell] > 0) continue;
            const float *centre = centres.floats + POINT_WIDTH * cell;
            float x = centre[0] - eye[0], y = centre[1] - eye[1], z = centre[2] - eye[2];
            if (x * x + y * y + z * z <= range * range && surface.is_clear(eye, centre, share))
                centres.answers[cell] = 1;
        }
    }
}

// fog(surface, centres, eyes, range, skips_seen) -> nanoseconds
int l_fog(lua_State *L) {
    auto &surface = check_object<Surface>(L, 1);
    const Batch *centres = bench_check_batch(L, 2, POINT_WIDTH, 1);
    const Batch *eyes = bench_check_batch(L, 3, POINT_WIDTH, 0);
    auto range = static_cast<float>(luaL_checknumber(L, 4));
    bool skips_seen = lua_toboolean(L, 5) != 0;
    std::fill_n(centres->answers, centres->count, 0);
    double start = bench_now();
    for (size_t i = 0; i < eyes->count; i++)
        reveal(surface, eyes->floats + POINT_WIDTH * i, *centres, range, skips_seen);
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
