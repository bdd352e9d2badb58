// Surfaces and a level's walls in Embree, and the ways of casting lines at them.
#ifndef BENCH_EMBREE_HPP
#define BENCH_EMBREE_HPP

#include "harness.h"

#include <embree3/rtcore.h>
#include <vector>

enum class Grouping { single, stream, packet8, packet16 };

// A way to hand rays to Embree.
struct Casting {
    Grouping grouping;
    bool coherent; // whether Embree is told that neighbouring rays run alike

    RTCIntersectContext context() const {
        RTCIntersectContext made;
        rtcInitIntersectContext(&made);
        if (coherent) made.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
        return made;
    }
};

// Lines in space, with a column for each coordinate.
struct LineColumns {
    size_t count = 0;
    std::vector<float> from_x, from_y, from_z, to_x, to_y, to_z;

    explicit LineColumns(size_t capacity)
        : from_x(capacity), from_y(capacity), from_z(capacity), to_x(capacity), to_y(capacity), to_z(capacity) {}

    void add(const float *from, const float *to) {
        from_x[count] = from[0];
        from_y[count] = from[1];
        from_z[count] = from[2];
        to_x[count] = to[0];
        to_y[count] = to[1];
        to_z[count++] = to[2];
    }
};

// One geometry, built once at the highest quality.
class EmbreeScene {
  public:
    EmbreeScene();
    ~EmbreeScene();
    EmbreeScene(const EmbreeScene &) = delete;
    EmbreeScene &operator=(const EmbreeScene &) = delete;

    bool failed() const { return rtcGetDeviceError(device) != RTC_ERROR_NONE; }

    RTCScene handle() const { return scene; }

    // Whether the first `share` of each line touches nothing.
    void sight_3d(Casting casting, const LineColumns &lines, float share, bool *clear) const;

  protected:
    // `corners` holds x, y, z for each vertex, and `indices` the vertices of each triangle or quad.
    void build(const std::vector<float> &corners, const std::vector<unsigned> &indices,
               RTCGeometryType type = RTC_GEOMETRY_TYPE_TRIANGLE);

  private:
    RTCDevice device;
    RTCScene scene;
};

class EmbreeLevel : public EmbreeScene {
  public:
    explicit EmbreeLevel(const Lines &walls);

    // `ends` holds x1, y1, x2, y2 for each of `count` lines.
    void sight(Casting casting, const float *ends, size_t count, bool *clear) const;
};

Casting check_casting(lua_State *L, int index);

#endif
