/* Tests a line against the eight entries of a block, in floats. Each test sorts the entries into those that the line
 * surely misses, those that it surely crosses, and those that are too close to call. */
#ifndef PERCEPTION_SCENE_GRID_CULL_H
#define PERCEPTION_SCENE_GRID_CULL_H

#include "scene/grid_walk.h"
#include "simd/float.h"

/* Where along the line each edge of a block is crossed: at along / slant, from -1 at its start to 1 at its end. */
typedef struct EdgeCrossings {
    float along[PC_BLOCK], slant[PC_BLOCK];
} EdgeCrossings;

#define KERNELS "scene/grid_cull.inc"
#include "simd/instantiate.inc"

#endif
