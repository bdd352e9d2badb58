/* Vec2's operations on a vector a lane, with the same rounding: `Vecs` and `VECS(operation)` in a kernel. */
#ifndef PERCEPTION_BASE_VEC_LANES_H
#define PERCEPTION_BASE_VEC_LANES_H

#include "base/double_lanes.h"
#include "base/vec.h"

#define Vecs KERNEL(VecLanes)
#define VECS(operation) KERNEL(vecs_##operation)

#define KERNELS "base/vec_lanes.inc"
#include "base/kernels.inc"

#endif
