// Triangles in Embree; a level's walls, and the ways of casting lines in the plane z = 0 at them.
#ifndef BENCH_EMBREE_HPP
#define BENCH_EMBREE_HPP

#include "harness.h"

#include <embree3/rtcore.h>
#include <vector>

enum class Casting { single, stream, coherent_stream, packet8, packet16 };

// One geometry, built once at the highest quality.
class EmbreeScene {
  public:
    EmbreeScene();
    ~EmbreeScene();
    EmbreeScene(const EmbreeScene &) = delete;
    EmbreeScene &operator=(const EmbreeScene &) = delete;

    bool failed() const { return rtcGetDeviceError(device) != RTC_ERROR_NONE; }

    RTCScene handle() const { return scene; }

  protected:
    // `corners` holds x, y, z for each vertex, and `indices` three vertices for each triangle.
    void build(const std::vector<float> &corners, const std::vector<unsigned> &indices);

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
