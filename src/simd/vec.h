/* Vec2's operations on one vector per lane, with the same rounding: `Vecs` and `VECS(operation)` in a kernel. */
#ifndef PERCEPTION_SIMD_VEC_H
#define PERCEPTION_SIMD_VEC_H

#include "simd/double.h"
#include "base/vec.h"

#define Vecs KERNEL(VecLanes)
#define VECS(operation) KERNEL(vecs_##operation)

#define KERNELS "simd/vec.inc"
#include "simd/instantiate.inc"

#endif
