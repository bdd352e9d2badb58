/* Goes along a line through the grid's blocks. Mispredicted branches are most of what a line costs, so a step has none.
 */
#ifndef PERCEPTION_SCENE_GRID_WALK_H
#define PERCEPTION_SCENE_GRID_WALK_H

#include <stdlib.h>

#include "scene/grid.h"

#define WALK_BITS 15 /* positions are rounded to 2^-15 of a cell, well inside the padding */

typedef struct GridWalk {
    const GridBlock *block;
    int cell, steps_left; /* cells after this one */
    int column_stride, row_stride;
    int64_t run, climb;
    int64_t lead; /* negative when the next border crossed is between columns, as in Bresenham's algorithm */
} GridWalk;

/* A line in cells, as the kernels want it. */
typedef struct GridLine {
    Vec2 from, to;
    float x, y, half_x, half_y; /* its middle, and the step from there to its end */
    float margin;               /* the most that a difference of two cross products is off by */
    float error;                /* the most that a sum of coordinates is off by */
} GridLine;

PC_INLINE bool grid_contains_line(const Grid *grid, const GridLine *line) {
    Box2 box = box2_spanning(line->from, line->to);
    return minimum(box.low.x, box.low.y) >= 1 && box.high.x < grid->interior_end.x && box.high.y < grid->interior_end.y;
}

/* The margin of a line is a polynomial in l, the sum of its half step and the grid's longest. With u a float's
 * rounding, an offset between middles is off by twice the grid's rounding, and each product by 4 u of itself, so a
 * difference of cross products by under l (2 rounding + u (13 l + 12)). The tolerance, where the exact test allows for
 * rounding, adds 16 (l + 3) of itself. */
typedef struct Margin {
    double constant, linear, square;
} Margin;

/* `tolerance` is in cells. */
PC_INLINE Margin grid_margin(const Grid *grid, double tolerance) {
    Margin margin = {48 * tolerance, 16 * tolerance + 3 * grid->rounding + 16 * PC_FLOAT_ROUNDING,
                     16 * PC_FLOAT_ROUNDING};
    return margin;
}

/* The most that a sum of coordinates is off by. */
PC_INLINE float grid_error(const Grid *grid, double tolerance) { return (float)(8 * (grid->rounding + tolerance)); }

/* How far a line must be above or below an obstacle to miss it for certain, in the game's units. */
PC_INLINE float grid_z_tolerance(const Grid *grid) { return (float)(4 * grid->tolerance * grid->cells.size); }

/* Whether a line is too far outside the grid to touch anything in it. */
PC_INLINE bool grid_is_beside(const Grid *grid, const Vec3 *a, const Vec3 *b) {
    Box2 line = box2_spanning(v2(a->x, a->y), v2(b->x, b->y));
    return !box2_overlaps(box2_grown(line, 4 * line_tolerance(a, b)), grid->bounds);
}

/* Works out a line's other fields from its `from` and `to`. `tolerance` is in cells. */
PC_INLINE void finish_grid_line(const Grid *grid, GridLine *line, double tolerance) {
    Vec2 half = v2_scale(v2_sub(line->to, line->from), 0.5);
    line->x = (float)(line->from.x + half.x);
    line->y = (float)(line->from.y + half.y);
    line->half_x = (float)half.x;
    line->half_y = (float)half.y;
    Margin margin = grid_margin(grid, tolerance);
    double length = fabs(half.x) + fabs(half.y) + grid->longest;
    line->margin = (float)(margin.constant + length * (margin.linear + length * margin.square));
    line->error = grid_error(grid, tolerance);
}

/* A position in fixed point. It is odd, and so never on a border: the walk then ends in the last point's cell with no
 * tie to break. */
PC_INLINE int walk_units(double position) { return (int)(position * (1 << WALK_BITS)) | 1; }

PC_INLINE int cells_apart(Vec2 a, Vec2 b) { return abs((int)a.x - (int)b.x) + abs((int)a.y - (int)b.y); }

PC_INLINE void start_grid_walk(const Grid *grid, const GridLine *line, GridWalk *walk) {
    const int within = (1 << WALK_BITS) - 1;
    int x = walk_units(line->from.x), y = walk_units(line->from.y), end_x = walk_units(line->to.x),
        end_y = walk_units(line->to.y);
    int left = -(end_x < x), up = -(end_y < y); /* all ones or none */
    walk->cell = (y >> WALK_BITS) * grid->cells.columns + (x >> WALK_BITS);
    walk->block = &grid->blocks.at[grid->heads.at[walk->cell]];
    walk->steps_left = abs((end_x >> WALK_BITS) - (x >> WALK_BITS)) + abs((end_y >> WALK_BITS) - (y >> WALK_BITS));
    walk->column_stride = left | 1;
    walk->row_stride = (grid->cells.columns ^ up) - up;
    int64_t run = abs(end_x - x), climb = abs(end_y - y);
    walk->lead = (((-x ^ left) - left) & within) * climb - (((-y ^ up) - up) & within) * run;
    walk->run = run << WALK_BITS;
    walk->climb = climb << WALK_BITS;
}

/* Moves to the cell's next block, or else the next cell's first, which is the empty block 0 if it has none. */
PC_INLINE bool step_grid_walk(const Grid *grid, GridWalk *walk) {
    uint32_t next = walk->block->next;
    int64_t leaves = -(int64_t)(next == 0), sideways = -(int64_t)(walk->lead < 0); /* all ones or none */
    walk->steps_left += (int)leaves;
    if (walk->steps_left < 0) return false;
    int stride = walk->row_stride + ((int)sideways & (walk->column_stride - walk->row_stride));
    walk->block = &grid->blocks.at[next | (grid->heads.at[walk->cell + stride] & (uint32_t)leaves)];
    walk->cell += stride & (int)leaves;
    walk->lead += ((sideways & (walk->climb + walk->run)) - walk->run) & leaves;
    return true;
}

/* Ends the walk at the cell of `position`, a point of the line, or at this cell if that is behind. `steps` is the
 * length of the whole walk, and is shortened too. */
PC_INLINE void shorten_grid_walk(GridWalk *walk, const GridLine *line, Vec2 position, int *steps) {
    int spare = greatest_of(least_of(*steps - cells_apart(line->from, position), walk->steps_left), 0);
    walk->steps_left -= spare;
    *steps -= spare;
}

#endif
