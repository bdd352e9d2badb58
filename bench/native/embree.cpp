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
void fill_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format, size_t width,
                 const std::vector<T> &values) {
    void *buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, width * sizeof(T), values.size() / width);
    std::copy(values.begin(), values.end(), static_cast<T *>(buffer));
}

// The casts take either of these lists.
struct FlatLines {
    const float *ends;
    size_t count;

    RTCRay ray(size_t i) const {
        const float *line = ends + 4 * i;
        return {line[0], line[1], 0, 0, line[2] - line[0], line[3] - line[1], 0, 0, 1, ~0U, 0, 0};
    }
};

struct SpatialLines {
    const LineColumns &lines;
    size_t count;
    float share; // how much of each line is cast

    RTCRay ray(size_t i) const {
        float x = lines.from_x[i], y = lines.from_y[i], z = lines.from_z[i];
        return {x, y, z, 0, lines.to_x[i] - x, lines.to_y[i] - y, lines.to_z[i] - z, 0, share, ~0U, 0, 0};
    }
};

// In all the casts, Embree marks an occluded ray by setting tfar to minus infinity.
template <typename List> void cast_singly(RTCScene scene, RTCIntersectContext *context, List lines, bool *clear) {
    for (size_t i = 0; i < lines.count; i++) {
        RTCRay ray = lines.ray(i);
        rtcOccluded1(scene, context, &ray);
        clear[i] = ray.tfar >= 0;
    }
}

template <typename List> void cast_streams(RTCScene scene, RTCIntersectContext *context, List lines, bool *clear) {
    std::array<RTCRay, stream_rays> rays;
    for (size_t first = 0; first < lines.count; first += stream_rays) {
        size_t size = std::min(stream_rays, lines.count - first);
        for (size_t i = 0; i < size; i++) rays[i] = lines.ray(first + i);
        rtcOccluded1M(scene, context, rays.data(), static_cast<unsigned>(size), sizeof(RTCRay));
        for (size_t i = 0; i < size; i++) clear[first + i] = rays[i].tfar >= 0;
    }
}

template <typename Packet, auto occluded, typename List>
void cast_packets(RTCScene scene, RTCIntersectContext *context, List lines, bool *clear) {
    constexpr size_t width = sizeof(Packet::tfar) / sizeof(float);
    Packet packet = {};
    std::fill_n(packet.mask, width, ~0U);
    alignas(Packet) std::array<int, width> valid;
    for (size_t first = 0; first < lines.count; first += width) {
        size_t size = std::min(width, lines.count - first);
        for (size_t i = 0; i < width; i++) valid[i] = i < size ? -1 : 0;
        for (size_t i = 0; i < size; i++) {
            RTCRay ray = lines.ray(first + i);
            packet.org_x[i] = ray.org_x;
            packet.org_y[i] = ray.org_y;
            packet.org_z[i] = ray.org_z;
            packet.dir_x[i] = ray.dir_x;
            packet.dir_y[i] = ray.dir_y;
            packet.dir_z[i] = ray.dir_z;
            packet.tfar[i] = ray.tfar;
        }
        occluded(valid.data(), scene, context, &packet);
        for (size_t i = 0; i < size; i++) clear[first + i] = packet.tfar[i] >= 0;
    }
}

template <typename List> void cast(RTCScene scene, Casting casting, List lines, bool *clear) {
    RTCIntersectContext context = casting.context();
    switch (casting.grouping) {
    case Grouping::single: return cast_singly(scene, &context, lines, clear);
    case Grouping::stream: return cast_streams(scene, &context, lines, clear);
    case Grouping::packet8: return cast_packets<RTCRay8, rtcOccluded8>(scene, &context, lines, clear);
    case Grouping::packet16: return cast_packets<RTCRay16, rtcOccluded16>(scene, &context, lines, clear);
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

void EmbreeScene::build(const std::vector<float> &corners, const std::vector<unsigned> &indices, RTCGeometryType type) {
    bool quads = type == RTC_GEOMETRY_TYPE_QUAD;
    RTCGeometry geometry = rtcNewGeometry(device, type);
    fill_buffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, 3, corners);
    fill_buffer(geometry, RTC_BUFFER_TYPE_INDEX, quads ? RTC_FORMAT_UINT4 : RTC_FORMAT_UINT3, quads ? 4 : 3, indices);
    rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_HIGH);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    rtcCommitScene(scene);
}

void EmbreeScene::sight_3d(Casting casting, const LineColumns &lines, float share, bool *clear) const {
    cast(scene, casting, SpatialLines{lines, lines.count, share}, clear);
}

EmbreeLevel::EmbreeLevel(const Lines &walls) {
    std::vector<unsigned> indices(3 * walls.count);
    std::iota(indices.begin(), indices.end(), 0U);
    build(corners_of(walls), indices);
}

void EmbreeLevel::sight(Casting casting, const float *ends, size_t count, bool *clear) const {
    cast(handle(), casting, FlatLines{ends, count}, clear);
}

Casting check_casting(lua_State *L, int index) {
    static const char *const names[] = {"single",
                                        "stream",
                                        "packet of 8",
                                        "packet of 16",
                                        "coherent single",
                                        "coherent stream",
                                        "coherent packet of 8",
                                        "coherent packet of 16",
                                        nullptr};
    constexpr int grouping_count = 4;
    int option = luaL_checkoption(L, index, nullptr, names);
    return {static_cast<Grouping>(option % grouping_count), option >= grouping_count};
}

extern "C" BENCH_EXPORT int luaopen_perception_bench_embree(lua_State *L) {
    static const luaL_Reg functions[] = {{"level", l_level}, {"sight", l_sight}, {nullptr, nullptr}};
    luaL_newlib(L, functions);
    return 1;
}
