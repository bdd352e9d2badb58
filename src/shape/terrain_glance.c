/* Holds a line against the ranges of blocks of 2 x 2 cells, to find where it may touch the ground. */
#include "shape/terrain_glance.h"

#include "base/lanes.h"

#define MOST_BLOCKS (1 << 24) /* so that a float holds the offset of any block */
#define PROBED_LENGTH 12      /* blocks */

/* A line in blocks, where u is the axis that it runs more along, and grows. */
typedef struct BlockLine {
    float u, v, z, last_u;
    float lean, climb;        /* of v and z, for a unit of u */
    float last_strip, last_v; /* the last whole u of the line, and v of the terrain */
    float across, along;      /* floats from a block's range to the next in u and in v */
    float margin;             /* more than rounding can add to a clearance or take from it */
} BlockLine;

#define KERNELS "shape/terrain_glance.inc"
#include "base/kernels.inc"

Glance pc_glance_over_terrain(const Terrain *terrain, const Overflight *line) {
    if (terrain->grid.cells.columns > MOST_GLANCED_COLUMNS || terrain->levels < 2 ||
        terrain->level_start[2] > MOST_BLOCKS)
        return GLANCE_UNSURE;
    return BEST_KERNEL(glance_at_blocks)(terrain, line);
}
