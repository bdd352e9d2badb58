// perception.bench.embree: line of sight by Embree's occlusion queries.
#include "embree.hpp"

#include "object.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace {

// Rays in one stream. Embree sorts them by direction, so short streams are slower; longer ones gain nothing.
constexpr size_t stream_rays = 1024;

// A wall is one right triangle whose cut at z = 0 is the wall: that casts faster than a quad.
std::vector<float> corners_of(const Lines &walls) {
    constexpr float height = 32;
    constexpr float overhang = 1.0F / 256;

    std::vector<float> corners;
    for (size_t i = 0; i < walls.count; i++) {
        const float *wall = walls.floats + 4 * i;
        corners.insert(corners.end(), {wall[0], wall[1], height});
        corners.insert(corners.end(), {wall[0], wall[1], -height * overhang});
        corners.insert(corners.end(), {wall[2] + (wall[2] - wall[0]) * overhang,
                                       wall[3] + (wall[3] - wall[1]) * overhang, -height * overhang});
    }
    return corners;
}

template <typename T>
void fill_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format, const std::vector<T> &triples) {
    void *buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, 3 * sizeof(T), triples.size() / 3);
    std::copy(triples.begin(), triples.end(), static_cast<T *>(buffer));
}

RTCRay ray_along(const float *ends) {
    return {ends[0], ends[1], 0, 0, ends[2] - ends[0], ends[3] - ends[1], 0, 0, 1, ~0U, 0, 0};
}

// In all the casts, Embree marks an occluded ray by setting tfar to minus infinity.
void cast_singly(RTCScene scene, RTCIntersectContext *context, const float *ends, size_t count, bool *clear) {
    for (size_t i = 0; i < count; i++) {
        RTCRay ray = ray_along(ends + 4 * i);
        rtcOccluded1(scene, context, &ray);
        clear[i] = ray.tfar >= 0;
    }
}

void cast_streams(RTCScene scene, RTCIntersectContext *context, const float *ends, size_t count, bool *clear) {
    std::array<RTCRay, stream_rays> rays;
    for (size_t first = 0; first < count; first += stream_rays) {
        size_t size = std::min(stream_rays, count - first);
        for (size_t i = 0; i < size; i++) rays[i] = ray_along(ends + 4 * (first + i));
        rtcOccluded1M(scene, context, rays.data(), static_cast<unsigned>(size), sizeof(RTCRay));
        for (size_t i = 0; i < size; i++) clear[first + i] = rays[i].tfar >= 0;
    }
}

template <typename Packet, auto occluded>
void cast_packets(RTCScene scene, RTCIntersectContext *context, const float *ends, size_t count, bool *clear) {
    constexpr size_t width = sizeof(Packet::tfar) / sizeof(float);
    Packet packet = {};
    std::fill_n(packet.mask, width, ~0U);
    alignas(Packet) std::array<int, width> valid;
    for (size_t first = 0; first < count; first += width) {
        size_t size = std::min(width, count - first);
        for (size_t i = 0; i < width; i++) valid[i] = i < size ? -1 : 0;
        for (size_t i = 0; i < size; i++) {
            const float *line = ends + 4 * (first + i);
            packet.org_x[i] = line[0];
            packet.org_y[i] = line[1];
            packet.dir_x[i] = line[2] - line[0];
            packet.dir_y[i] = line[3] - line[1];
            packet.tfar[i] = 1;
        }
        occluded(valid.data(), scene, context, &packet);
        for (size_t i = 0; i < size; i++) clear[first + i] = packet.tfar[i] >= 0;
    }
}

// level(walls) -> level
int l_level(lua_State *L) {
    if (push_object<EmbreeLevel>(L, *bench_check_lines(L, 1)).failed()) {
        return luaL_error(L, "Embree could not build the level");
    }
    return 1;
}

// sight(level, lines, casting) -> nanoseconds
int l_sight(lua_State *L) {
    const auto &level = check_object<EmbreeLevel>(L, 1);
    const Lines *lines = bench_check_lines(L, 2);
    Casting casting = check_casting(L, 3);
    double start = bench_now();
    level.sight(casting, lines->floats, lines->count, lines->clear);
    lua_pushnumber(L, bench_now() - start);
    return 1;
}

} // namespace

EmbreeScene::EmbreeScene() : device(rtcNewDevice("threads=1")), scene(rtcNewScene(device)) {}

EmbreeScene::~EmbreeScene() {
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
}

void EmbreeScene::build(const std::vector<float> &corners, const std::vector<unsigned> &indices) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    fill_buffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, corners);
    fill_buffer(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, indices);
    rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_HIGH);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    rtcCommitScene(scene);
}

EmbreeLevel::EmbreeLevel(const Lines &walls) {
    std::vector<unsigned> indices(3 * walls.count);
    std::iota(indices.begin(), indices.end(), 0U);
    build(corners_of(walls), indices);
}

void EmbreeLevel::sight(Casting casting, const float *ends, size_t count, bool *clear) const {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    switch (casting) {
    case Casting::single: return cast_singly(handle(), &context, ends, count, clear);
    case Casting::coherent_stream: context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT; [[fallthrough]];
    case Casting::stream: return cast_streams(handle(), &context, ends, count, clear);
    case Casting::packet8: return cast_packets<RTCRay8, rtcOccluded8>(handle(), &context, ends, count, clear);
    case Casting::packet16: return cast_packets<RTCRay16, rtcOccluded16>(handle(), &context, ends, count, clear);
    }
}

Casting check_casting(lua_State *L, int index) {
    static const char *const names[] = {"single", "stream", "coherent stream", "packet of 8", "packet of 16", nullptr};
    return static_cast<Casting>(luaL_checkoption(L, index, nullptr, names));
}

extern "C" BENCH_EXPORT int luaopen_perception_bench_embree(lua_State *L) {
    static const luaL_Reg functions[] = {{"level", l_level}, {"sight", l_sight}, {nullptr, nullptr}};
    luaL_newlib(L, functions);
    return 1;
}
