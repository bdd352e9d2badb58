/* Single lines through a grid. */
#ifndef PERCEPTION_SCENE_GRID_TRACE_H
#define PERCEPTION_SCENE_GRID_TRACE_H

#include "scene/grid.h"

/* Traces a line exactly. grid_can_trace holds for its tolerance. */
void pc_grid_trace(const Grid *grid, Trace *trace, const Filter *filter);

/* Traces the obstacles in some lanes of a block. `previous_cell` is the one that the line came from, or -1. */
void pc_grid_trace_lanes(const Grid *grid, const GridBlock *block, uint32_t lanes, int previous_cell, Trace *trace,
                         const Filter *filter);

/* Whether anything in the grid blocks a line. Floats settle most lines, and an exact test only what they leave in
 * doubt. The answer is unknown only for a line that is partly outside the grid. */
Occlusion pc_grid_test_line(const Grid *grid, const Vec3 *a, const Vec3 *b, const Filter *filter);

/* The same by floats alone, which among walls that always block are nearly always sure. `blocker` is the obstacle
 * nearest to `a`. */
Occlusion pc_grid_test_nearest(const Grid *grid, const Vec3 *a, const Vec3 *b, const Filter *filter,
                               const Obstacle **blocker);

#endif
