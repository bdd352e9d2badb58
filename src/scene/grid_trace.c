/* Lines through the grid. Floats sort each block's entries into those that a line surely misses, surely crosses, and is
 * too near to call; the last go on to doubles and exact predicates. */
#include "scene/grid_trace.h"

#include "scene/grid_cull.h"
#include "shape/prism.h"

static PC_NOINLINE bool clip_to_grid(const Grid *grid, const Trace *trace, GridLine *line) {
    Box2 inner = cells_box(&grid->cells, cell_rect(1, 1, grid->cells.columns - 2, grid->cells.rows - 2));
    Interval over;
    if (!trace_over_box(trace, box2_grown(inner, -0.75 * GRID_PADDING * grid->cells.size), &over)) return false;
    line->from = grid_coordinates(grid, v3_xy(trace_point(trace, over.enter)));
    line->to = grid_coordinates(grid, v3_xy(trace_point(trace, over.leave)));
    return true;
}

void pc_grid_trace_lanes(const Grid *grid, const GridBlock *block, uint32_t lanes, int previous_cell, Trace *trace,
                         const Filter *filter) {
    for (; lanes && !trace->done; lanes &= lanes - 1) {
        unsigned lane = lowest_bit(lanes);
        const Obstacle *obstacle = lane_obstacle(grid, block, lane);
        if (!trace_begin_obstacle(trace, filter, obstacle)) continue;
        if (block->holds_edges) {
            pc_wall_trace_edge((const Prism *)obstacle_shape(obstacle), block->edge[lane], trace);
        } else if (previous_cell < 0 ||
                   !grid_lists_in(obstacle, previous_cell % grid->cells.columns, previous_cell / grid->cells.columns)) {
            shape_trace(obstacle_shape(obstacle), trace); /* once: a walk never comes back to a rectangle it has left */
        }
    }
}

static PC_NOINLINE uint32_t filter_lanes(const Filter *filter, const Grid *grid, const GridBlock *block,
                                         uint32_t lanes) {
    for (uint32_t left = lanes; left; left &= left - 1) {
        if (!filter_accepts(filter, lane_obstacle(grid, block, lowest_bit(left)))) lanes &= ~(1u << lowest_bit(left));
    }
    return lanes;
}

/* Whether any of the `touched` lanes blocks the line, where floats have shown that it crosses those in `crossed`. */
static PC_NOINLINE bool lanes_block(const Grid *grid, const GridBlock *block, uint32_t touched, uint32_t crossed,
                                    int previous_cell, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    crossed &= touched & block->always_blocks;
    if (crossed && filter_lanes(filter, grid, block, crossed)) return true;
    if (touched == crossed) return false;
    Trace trace;
    trace_symmetric(&trace, TRACE_ANY, a, b);
    pc_grid_trace_lanes(grid, block, touched & ~crossed, previous_cell, &trace, filter);
    return trace.found;
}

/* The two nearest crossings found so far. */
typedef struct NearestCrossings {
    float first, second; /* along the line, which runs from -1 to 1; anything greater is none */
    float error_bound;   /* the most that either is off by */
    uint32_t obstacle;   /* the index of the one that is crossed first */
} NearestCrossings;

PC_INLINE void note_crossings(NearestCrossings *nearest, const GridBlock *block, uint32_t lanes,
                              const EdgeCrossings *crossings, float margin) {
    do {
        unsigned lane = lowest_bit(lanes);
        const uint32_t choices[] = {nearest->obstacle, block->obstacle[lane]};
        float inverse = 1 / crossings->slant[lane], position = crossings->along[lane] * inverse,
              error_bound = margin * fabsf(inverse);
        /* A second crossing of the same obstacle cannot change the answer, so adding 4 moves it off the line. */
        float rival = (position > nearest->first ? position : nearest->first) + (float)(4 * (choices[0] == choices[1]));
        nearest->second = rival < nearest->second ? rival : nearest->second;
        nearest->obstacle = choices[position < nearest->first];
        nearest->first = position < nearest->first ? position : nearest->first;
        nearest->error_bound = error_bound > nearest->error_bound ? error_bound : nearest->error_bound;
        lanes &= lanes - 1;
    } while (lanes);
}

#define KERNELS "scene/grid_trace.inc"
#include "simd/instantiate.inc"

#define KERNELS "scene/grid_occlusion.inc"
#include "simd/instantiate.inc"

void pc_grid_trace(const Grid *grid, Trace *trace, const Filter *filter) {
    PC_ASSERT(grid_can_trace(grid, trace->tolerance));
    BEST_KERNEL(trace_grid)(grid, trace, filter);
}

Occlusion pc_grid_test_line(const Grid *grid, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    return BEST_KERNEL(test_line)(grid, a, b, filter);
}

Occlusion pc_grid_test_nearest(const Grid *grid, const Vec3 *a, const Vec3 *b, const Filter *filter,
                               const Obstacle **blocker) {
    return BEST_KERNEL(test_nearest)(grid, a, b, filter, blocker);
}
