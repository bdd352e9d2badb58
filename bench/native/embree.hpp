// A level's walls in Embree, and the ways of casting lines at them. Lines lie in the plane z = 0.
#ifndef BENCH_EMBREE_HPP
#define BENCH_EMBREE_HPP

#include "harness.h"

#include <embree3/rtcore.h>

enum class Casting { single, stream, coherent_stream, packet8, packet16 };

class EmbreeLevel {
  public:
    explicit EmbreeLevel(const Lines &walls);
    ~EmbreeLevel();
    EmbreeLevel(const EmbreeLevel &) = delete;
    EmbreeLevel &operator=(const EmbreeLevel &) = delete;

    bool failed() const { return rtcGetDeviceError(device) != RTC_ERROR_NONE; }

    RTCScene walls() const { return scene; }

    // `ends` holds x1, y1, x2, y2 for each of `count` lines.
    void sight(Casting casting, const float *ends, size_t count, bool *clear) const;

  private:
    RTCDevice device;
    RTCScene scene;
};

Casting check_casting(lua_State *L, int index);

#endif
