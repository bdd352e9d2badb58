/* The cosines and sines of many angles at once. */
#ifndef PERCEPTION_SIMD_COS_SIN_H
#define PERCEPTION_SIMD_COS_SIN_H

#include "base/trig.h"

/* Gives each of `count` finite angles the very bits that pc_cos_sin would. */
void pc_cos_sin_many(const double *degrees, uint32_t count, Vec2 *results);

#endif
