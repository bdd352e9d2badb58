#include "simd/cos_sin.h"

#include "base/trig_series.h"
#include "simd/double.h"

/* Each step of a series waits for the last, so this many sets of lanes take their steps in turn. */
#define INTERLEAVED 4

#define KERNELS "simd/cos_sin.inc"
#include "simd/instantiate.inc"

void pc_cos_sin_many(const double *degrees, uint32_t count, Vec2 *results) {
    uint32_t in_lanes = PC_FAST_PATHS ? count - count % (INTERLEAVED * MAX_DOUBLES) : 0;
    BEST_KERNEL(cos_sin_in_lanes)(degrees, in_lanes, results);
    for (uint32_t i = in_lanes; i < count; i++) results[i] = pc_cos_sin(degrees[i]);
}
