/* Walks a line through the grid. Floats sort each block's entries into those that the line surely misses, surely
 * crosses, and is too near to call; doubles and exact predicates decide the last. */
#include "scene/grid.h"
#include "shape/prism.h"

/* The part of a line that lies over the grid, measured in cells. */
typedef struct GridLine {
    Vec2 from, to;
    float margin; /* the most that a cross product of floats is off by */
    float error;  /* the most that a difference of floats is off by */
} GridLine;

PC_INLINE bool is_within_ring(const Grid *grid, Box2 box) {
    return (lesser(box.low.x, box.low.y) >= 1) & (box.high.x < grid->cells.columns - 1) &
           (box.high.y < grid->cells.rows - 1);
}

static PC_NOINLINE bool clip_to_grid(const Grid *grid, const Trace *trace, GridLine *line) {
    Box2 inner = cells_box(&grid->cells, cell_rect(1, 1, grid->cells.columns - 2, grid->cells.rows - 2));
    Stretch over;
    if (!trace_over_box(trace, box2_grown(inner, -0.75 * GRID_PADDING * grid->cells.size), &over)) return false;
    line->from = grid_place(grid, v3_ground(trace_point(trace, over.enter)));
    line->to = grid_place(grid, v3_ground(trace_point(trace, over.leave)));
    return true;
}

PC_INLINE bool start_grid_line(const Grid *grid, const Trace *trace, GridLine *line) {
    line->from = grid_place(grid, v3_ground(trace->from));
    line->to = grid_place(grid, v3_ground(trace_point(trace, trace->limit)));
    if (!is_within_ring(grid, box2_spanning(line->from, line->to)) && !clip_to_grid(grid, trace, line)) return false;

    /* With each coordinate off by at most e and no vector longer than l, the three cross products that the edge test
     * sums are off by less than 32 e l together. */
    double error = grid->rounding + trace->slack * grid->cells_per_unit;
    double longest = fabs(line->to.x - line->from.x) + fabs(line->to.y - line->from.y) + grid->longest + 3;
    line->margin = (float)(32 * error * longest);
    line->error = (float)(8 * error);
    return true;
}

/* How many steps a walk takes to reach the cell of `place`. */
PC_INLINE int steps_to(const GridLine *line, Vec2 place) {
    int columns = (int)place.x - (int)line->from.x, rows = (int)place.y - (int)line->from.y;
    return (columns < 0 ? -columns : columns) + (rows < 0 ? -rows : rows);
}

/* Decides the lanes that floats could not. `previous` is the cell that the walk came from, or -1. */
static PC_NOINLINE void trace_lanes(const Grid *grid, const GridBlock *block, uint32_t lanes, int previous,
                                    Trace *trace, const Filter *filter) {
    for (; lanes && !trace->done; lanes &= lanes - 1) {
        unsigned lane = lowest_bit(lanes);
        const Obstacle *obstacle = block->obstacle[lane];
        if (!trace_admit(trace, filter, obstacle)) continue;
        if (block->holds_edges) {
            pc_wall_trace_edge((const Prism *)obstacle_shape(obstacle), block->edge[lane], trace);
        } else if (previous < 0 ||
                   !grid_lists_in(obstacle, previous % grid->cells.columns, previous / grid->cells.columns)) {
            shape_trace(obstacle_shape(obstacle), trace); /* once: a walk never comes back to a rectangle it has left */
        }
    }
}

PC_INLINE bool filter_takes_a_lane(const Filter *filter, const GridBlock *block, uint32_t lanes) {
    if (filter_is_plain(filter)) return true;
    for (; lanes; lanes &= lanes - 1) {
        if (filter_takes(filter, block->obstacle[lowest_bit(lanes)])) return true;
    }
    return false;
}

#define KERNELS "scene/grid_trace.inc"
#include "base/kernels.inc"

void pc_grid_trace(const Grid *grid, Trace *trace, const Filter *filter) {
    BEST_KERNEL(walk_grid)(grid, trace, filter);
}
