/* Single lines through a grid. */
#ifndef PERCEPTION_SCENE_GRID_TRACE_H
#define PERCEPTION_SCENE_GRID_TRACE_H

#include "scene/grid.h"

/* Traces a line exactly. */
void pc_grid_trace(const Grid *grid, Trace *trace, const Filter *filter);

/* Traces the obstacles in some lanes of a block. `previous_cell` is the one that the line came from, or -1. */
void pc_grid_trace_lanes(const Grid *grid, const GridBlock *block, uint32_t lanes, int previous_cell, Trace *trace,
                         const Filter *filter);

/* Whether anything in the grid blocks a line. Floats settle most lines, and an exact test only what they leave in
 * doubt. The answer is unknown only for a line that is partly outside the grid. */
Occlusion pc_grid_test_line(const Grid *grid, const Vec3 *a, const Vec3 *b, const Filter *filter);

/* The same with floats alone, and it also gives the `blocker` nearest to `a`. The answer is unknown if the line comes
 * near anything but a clean crossing of a wall that always blocks, or if two crossings are too close to order. */
Occlusion pc_grid_test_nearest(const Grid *grid, const Vec3 *a, const Vec3 *b, const Filter *filter,
                               const Obstacle **blocker);

#endif
