/* What the terrain's line tests share: their input, their limits and their error bound. */
#ifndef PERCEPTION_SHAPE_TERRAIN_SEGMENT_H
#define PERCEPTION_SHAPE_TERRAIN_SEGMENT_H

#include "shape/terrain/height_field.h"

#define TERRAIN_ROUNDING (1.0 / 512)      /* a fraction of the tolerance: 16 roundings of the largest coordinate */
#define FLOAT_TEST_MAX_CELLS 256          /* longest segment for the float tests, along either axis */
#define FLOAT_TEST_MIN_RUN 0.25           /* shortest run that they divide by, in blocks or in lattice lines */
#define FLOAT_TEST_MAX_COLUMNS (1 << 16)  /* keeps the offsets of samples near a line's start exact in a float */
#define INTERVAL_MAX_CELLS (2 * PC_BLOCK) /* longest interval for the edge test, along either axis */
#define MAX_EDGE_INTERVALS (FLOAT_TEST_MAX_CELLS / INTERVAL_MAX_CELLS + 2)

/* All or part of a line, lying wholly over the terrain. */
typedef struct TerrainSegment {
    Vec3 ends[2];        /* in cell space */
    bool is_line_end[2]; /* whether each is an end of the whole line, and so may rest on the ground */
    double tolerance;
    double error_bound; /* from terrain_error_bound */
} TerrainSegment;

PC_INLINE Vec3 to_cell_space(const Terrain *terrain, const Vec3 *point) {
    const Vec3 *corner = &terrain->grid.shape.position;
    return v3((point->x - corner->x) * terrain->inverse_cell_size, (point->y - corner->y) * terrain->inverse_cell_size,
              point->z - corner->z);
}

/* A clearance, above or below the ground, beyond which neither the tolerance nor the rounding of doubles can change a
 * result. */
static inline double terrain_error_bound(const Terrain *terrain, double tolerance) {
    return 4 * tolerance * (1 + 2 * terrain->max_rise * terrain->inverse_cell_size);
}

/* floor() for a coordinate in cell space, without a library call. */
PC_INLINE int floor_to_cell(double value) {
    PC_ASSERT(value > INT32_MIN && value < INT32_MAX);
    int whole = (int)value;
    return whole - (value < whole);
}

#endif
