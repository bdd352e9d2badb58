/* Whether terrain blocks a line, as far as floats can tell. */
#ifndef PERCEPTION_SHAPE_TERRAIN_BLOCK_TEST_H
#define PERCEPTION_SHAPE_TERRAIN_BLOCK_TEST_H

#include "shape/terrain/terrain.h"

#define TERRAIN_ROUNDING (1.0 / 512) /* of the tolerance: 16 roundings of the largest coordinate */
#define LONGEST_GLANCE 256           /* cells along either axis */
#define SHORTEST_GLANCE 0.25
#define MOST_GLANCED_COLUMNS (1 << 16) /* so that a float holds the offset of any sample near a line's start */
#define LEG_CELLS (2 * PC_BLOCK)
#define MOST_LEGS (LONGEST_GLANCE / LEG_CELLS + 2)

/* A stretch of a line that lies over the terrain. */
typedef struct Overflight {
    Vec3 ends[2];   /* x and y in cells, and z from the terrain's position */
    bool is_own[2]; /* whether each is an end of the whole line, and so may lie on the ground */
    double tolerance;
    double doubt; /* a clearance, over or under the ground, beyond which neither tolerance nor rounding of doubles
                     matters */
} Overflight;

/* When sure, these give the answer that a trace would. The second is told where the line may touch the ground: in legs
 * of at most LEG_CELLS along either axis, which are given as shares of it. */
Occlusion pc_glance_over_terrain(const Terrain *terrain, const Overflight *line);
Occlusion pc_glance_at_crossings(const Terrain *terrain, const Overflight *line, const Interval *legs, int count);

#define TERRAIN_FAN 64

/* Glances at the short lines from one point of the world to as many as TERRAIN_FAN others, several at a time. */
void pc_terrain_test_fan(const Terrain *terrain, Vec3 eye, const Vec3 *targets, int count, Occlusion *glances);

static inline double terrain_doubt(const Terrain *terrain, double tolerance) {
    return 4 * tolerance * (1 + 2 * terrain->steepest * terrain->per_cell);
}

/* Rounds down a place in cells. */
PC_INLINE int whole_part(double value) {
    int whole = (int)value;
    return whole - (value < whole);
}

#endif
