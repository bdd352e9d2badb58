// The ways of asking Embree for the nearest hits of many rays from one eye.
#ifndef BENCH_CASTER_HPP
#define BENCH_CASTER_HPP

#include "embree.hpp"

#include <algorithm>
#include <array>
#include <vector>

enum class Batch { single, stream, packet4, packet8, packet16, packet_stream };

// Unit directions, and how far each ray got: `range` for a miss.
struct Rays {
    float eye_x = 0, eye_y = 0, range = 0;
    size_t count = 0;
    std::vector<float> x, y, distance;

    Rays(size_t capacity, float reach) : range(reach), x(capacity), y(capacity), distance(capacity) {}
};

class Caster {
  public:
    Caster(const EmbreeLevel &level, Batch how, bool coherent, size_t capacity)
        : scene(level.handle()), batch(how), singles(capacity), packets(capacity / 8 + 1) {
        rtcInitIntersectContext(&context);
        if (coherent) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    }

    void cast(Rays &rays) {
        switch (batch) {
        case Batch::single:
        case Batch::stream: return cast_rays(rays);
        case Batch::packet4: return cast_packets<RTCRayHit4, rtcIntersect4>(rays);
        case Batch::packet8: return cast_packets<RTCRayHit8, rtcIntersect8>(rays);
        case Batch::packet16: return cast_packets<RTCRayHit16, rtcIntersect16>(rays);
        case Batch::packet_stream: return cast_packet_stream(rays);
        }
    }

  private:
    template <typename Packet> static constexpr size_t width = sizeof(Packet::ray.tfar) / sizeof(float);

    // Writes only what differs between casts; the rest stays zero. Lanes past the last ray are made inactive.
    template <typename Packet> static void load(Packet &packet, const Rays &rays, size_t first) {
        size_t size = std::min(width<Packet>, rays.count - first);
        copy_lanes<Packet>(&rays.x[first], size, packet.ray.dir_x);
        copy_lanes<Packet>(&rays.y[first], size, packet.ray.dir_y);
        for (size_t i = 0; i < width<Packet>; i++) {
            packet.ray.org_x[i] = rays.eye_x;
            packet.ray.org_y[i] = rays.eye_y;
            packet.ray.tfar[i] = i < size ? rays.range : -1;
            packet.ray.mask[i] = ~0U;
            packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
        }
    }

    template <typename Packet> static void store(const Packet &packet, Rays &rays, size_t first) {
        copy_lanes<Packet>(packet.ray.tfar, std::min(width<Packet>, rays.count - first), &rays.distance[first]);
    }

    // A whole packet is a copy of fixed size, which needs no call.
    template <typename Packet> static void copy_lanes(const float *from, size_t size, float *to) {
        if (size == width<Packet>) {
            for (size_t i = 0; i < width<Packet>; i++) to[i] = from[i];
        } else {
            std::copy_n(from, size, to);
        }
    }

    void cast_rays(Rays &rays) {
        for (size_t i = 0; i < rays.count; i++) {
            singles[i].ray = {rays.eye_x, rays.eye_y, 0, 0, rays.x[i], rays.y[i], 0, 0, rays.range, ~0U, 0, 0};
            singles[i].hit.geomID = RTC_INVALID_GEOMETRY_ID;
        }
        if (batch == Batch::stream) {
            rtcIntersect1M(scene, &context, singles.data(), static_cast<unsigned>(rays.count), sizeof(RTCRayHit));
        } else {
            for (size_t i = 0; i < rays.count; i++) rtcIntersect1(scene, &context, &singles[i]);
        }
        for (size_t i = 0; i < rays.count; i++) rays.distance[i] = singles[i].ray.tfar;
    }

    template <typename Packet, auto intersect> void cast_packets(Rays &rays) {
        Packet packet = {};
        alignas(Packet) std::array<int, width<Packet>> valid;
        for (size_t first = 0; first < rays.count; first += width<Packet>) {
            load(packet, rays, first);
            for (size_t i = 0; i < width<Packet>; i++) valid[i] = packet.ray.tfar[i] < 0 ? 0 : -1;
            intersect(valid.data(), scene, &context, &packet);
            store(packet, rays, first);
        }
    }

    void cast_packet_stream(Rays &rays) {
        constexpr unsigned lanes = width<RTCRayHit8>;
        size_t count = (rays.count + lanes - 1) / lanes;
        for (size_t i = 0; i < count; i++) load(packets[i], rays, i * lanes);
        rtcIntersectNM(scene, &context, reinterpret_cast<RTCRayHitN *>(packets.data()), lanes,
                       static_cast<unsigned>(count), sizeof(RTCRayHit8));
        for (size_t i = 0; i < count; i++) store(packets[i], rays, i * lanes);
    }

    RTCScene scene;
    RTCIntersectContext context = {};
    Batch batch;
    std::vector<RTCRayHit> singles;
    std::vector<RTCRayHit8> packets;
};

#endif
