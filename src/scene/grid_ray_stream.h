/* Many lines through the grid at once. One line alone spends most of its time on mispredicted branches and on waiting
 * for each block. Here every unsettled line takes one step a round, with no branch, so the steps overlap.
 *
 * A line passes cells whose column and row, counted its own way from the first, add up to 0, 1, 2 and so on. After k
 * steps, drift + k * slope of them, rounded down, have been along its shorter axis. */
#ifndef PERCEPTION_SCENE_GRID_RAY_STREAM_H
#define PERCEPTION_SCENE_GRID_RAY_STREAM_H

#include "scene/grid_walk.h"

/* Within this the cells' numbers are exact as floats, and a walk strays by under a quarter of the padding. */
#define BATCH_MAX_SIDE 4096

/* A line that is still unsettled after this many cells is left so. */
#define BATCH_CELLS 15

/* Taken off the drift and slope, so that rounding never carries a walk past its last cell's row or column. */
#define DRIFT_BIAS (1.0f / (1 << 20))

/* A line that is not yet settled. */
typedef struct BatchWalker {
    uint32_t block;
    uint32_t slot; /* in the batch's cells */
} BatchWalker;

/* Lanes of a walker's block that need a closer look. */
typedef struct BatchDoubt {
    BatchWalker walker;
    uint32_t touched, crossed;
} BatchDoubt;

typedef struct GridBatch {
    float x[LINES_AT_ONCE], y[LINES_AT_ONCE], half_x[LINES_AT_ONCE], half_y[LINES_AT_ONCE], margin[LINES_AT_ONCE];

    /* The first cell of each line, then the second of each, and so on; 0 past a line's last. */
    int32_t cells[(BATCH_CELLS + 1) * LINES_AT_ONCE];
    uint8_t *is_blocked;

    BatchDoubt doubts[LINES_AT_ONCE]; /* of one round */
    size_t doubt_count;
} GridBatch;

/* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it loses count of lists made without a branch */
PC_INLINE size_t walker_line(BatchWalker walker) { return walker.slot % LINES_AT_ONCE; }

/* False if any line is too far up or down. The lanes past the last line get a harmless one. */
PC_INLINE bool place_batch(const Grid *grid, const SightLine *lines, uint32_t count, GridBatch *batch) {
    Vec2 twice_origin = v2_scale(grid->cells.origin, 2);
    double scale = grid->cells_per_unit / 2, squared_heights = 0;
    for (size_t i = 0; i < count; i++) {
        Vec3 a = *lines[i].a, b = *lines[i].b;
        batch->x[i] = (float)((a.x + b.x - twice_origin.x) * scale);
        batch->y[i] = (float)((a.y + b.y - twice_origin.y) * scale);
        batch->half_x[i] = (float)((b.x - a.x) * scale);
        batch->half_y[i] = (float)((b.y - a.y) * scale);
        squared_heights = maximum(squared_heights, a.z * a.z + b.z * b.z);
    }
    for (uint32_t i = count; i % PC_BLOCK != 0; i++)
        batch->x[i] = batch->y[i] = batch->half_x[i] = batch->half_y[i] = 0;

    return squared_heights <= grid->tallest * grid->tallest;
}

PC_INLINE size_t drop_blocked_walkers(const GridBatch *batch, BatchWalker *walkers, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        BatchWalker walker = walkers[kept] = walkers[i];
        kept += !batch->is_blocked[walker_line(walker)];
    }
    return kept;
}

#endif
