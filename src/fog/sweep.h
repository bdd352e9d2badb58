/* Finds the cells that can be seen from the centre of one, by spreading shadows outward a square ring at a time. */
#ifndef PERCEPTION_FOG_SWEEP_H
#define PERCEPTION_FOG_SWEEP_H

#include "fog/fog_pass.h"

typedef struct SweepOrigin {
    int column, row;
    float lift; /* of the eye above the ground, in cells */
    const Vision *vision;
    Vec3 forward;
} SweepOrigin;

/* A sweep that is ready to run. Lengths are in cells. */
typedef struct Sweep {
    const SweepOrigin *origin;
    CellRect cells;       /* within its range */
    int reach_x, reach_y; /* how far those extend from the origin, on the side where that is furthest */
    double range_squared; /* of the longest zone */
    bool has_cones;       /* that zone does not hold every direction */
    size_t most_words;    /* that its result takes, wherever the origin is */
} Sweep;

/* False when memory runs out. */
bool pc_sweep_prepare(FogPass *pass, const SweepOrigin *origin, Sweep *sweep);

/* The chunks under the sweep's cells are current. The result is the fog's words for those cells, a column of chunks at
 * a time, with rows added above and below to make whole blocks of PC_BLOCK. */
void pc_sweep(const FogPass *pass, const Sweep *sweep, uint32_t *words);

/* Adds such a result to the fog's `seen`. */
void pc_add_swept_cells(Fog *fog, CellRect cells, const uint32_t *words);

#endif
