/* Lines through the grid. Floats sort each block's entries into those that a line surely misses, surely crosses, and is
 * too near to call; the last go on to doubles and exact predicates. */
#include "simd/float.h"
#include "scene/grid_ray_stream.h"
#include "shape/prism.h"

static PC_NOINLINE bool clip_to_grid(const Grid *grid, const Trace *trace, GridLine *line) {
    Box2 inner = cells_box(&grid->cells, cell_rect(1, 1, grid->cells.columns - 2, grid->cells.rows - 2));
    Interval over;
    if (!trace_over_box(trace, box2_grown(inner, -0.75 * GRID_PADDING * grid->cells.size), &over)) return false;
    line->from = grid_coordinates(grid, v3_xy(trace_point(trace, over.enter)));
    line->to = grid_coordinates(grid, v3_xy(trace_point(trace, over.leave)));
    return true;
}

/* `tested` is the last cell whose whole obstacles have been traced, or -1. */
static PC_NOINLINE void trace_lanes(const Grid *grid, const GridBlock *block, uint32_t lanes, int tested, Trace *trace,
                                    const Filter *filter) {
    for (; lanes && !trace->done; lanes &= lanes - 1) {
        unsigned lane = lowest_bit(lanes);
        const Obstacle *obstacle = block->obstacle[lane];
        if (!trace_admit(trace, filter, obstacle)) continue;
        if (block->holds_edges) {
            pc_wall_trace_edge((const Prism *)obstacle_shape(obstacle), block->edge[lane], trace);
        } else if (tested < 0 || !grid_lists_in(obstacle, tested % grid->cells.columns, tested / grid->cells.columns)) {
            shape_trace(obstacle_shape(obstacle), trace); /* once: a walk never comes back to a rectangle it has left */
        }
    }
}

static PC_NOINLINE uint32_t filter_lanes(const Filter *filter, const GridBlock *block, uint32_t lanes) {
    for (uint32_t left = lanes; left; left &= left - 1) {
        if (!filter_accepts(filter, block->obstacle[lowest_bit(left)])) lanes &= ~(1u << lowest_bit(left));
    }
    return lanes;
}

/* Whether any of the `touched` lanes blocks the line, where floats have shown that it crosses those in `crossed`. */
static PC_NOINLINE bool lanes_block(const Grid *grid, const GridBlock *block, uint32_t touched, uint32_t crossed,
                                    int tested, SightLine line, const Filter *filter) {
    crossed &= touched & block->certain;
    if (crossed && filter_lanes(filter, block, crossed)) return true;
    if (touched == crossed) return false;
    Trace trace;
    trace_either_way(&trace, TRACE_ANY, line.a, line.b);
    trace_lanes(grid, block, touched & ~crossed, tested, &trace, filter);
    return trace.found;
}

static void settle_doubts(const Grid *grid, GridBatch *batch, const SightLine *lines, const Filter *filter) {
    for (size_t i = 0; i < batch->doubt_count; i++) {
        const BatchDoubt *doubt = &batch->doubts[i];
        const char *obstacle = (const char *)grid->blocks.at[doubt->walker.block].obstacle[lowest_bit(doubt->touched)];
        for (size_t line = 0; line < 4; line++) PC_PREFETCH(obstacle + 64 * line); /* as far as a box's corners */
    }
    for (size_t i = 0; i < batch->doubt_count; i++) {
        const BatchDoubt *doubt = &batch->doubts[i];
        BatchWalker walker = doubt->walker;
        int tested = walker.slot >= LINES_AT_ONCE ? batch->cells[walker.slot - LINES_AT_ONCE] : -1;
        if (lanes_block(grid, &grid->blocks.at[walker.block], doubt->touched, doubt->crossed, tested,
                        lines[walker_line(walker)], filter))
            batch->is_blocked[walker_line(walker)] = true;
    }
}

/* Where along the line each edge of a block is crossed: at along / slant, from -1 at its start to 1 at its end. */
typedef struct EdgePlaces {
    float along[PC_BLOCK], slant[PC_BLOCK];
} EdgePlaces;

/* The two nearest crossings found so far. */
typedef struct Nearest {
    float first, second;
    float doubt; /* the most that any place is off by */
    const Obstacle *obstacle;
} Nearest;

PC_INLINE void note_crossings(Nearest *nearest, const GridBlock *block, uint32_t lanes, const EdgePlaces *places,
                              float margin) {
    do {
        unsigned lane = lowest_bit(lanes);
        const Obstacle *choices[] = {nearest->obstacle, block->obstacle[lane]};
        float inverse = 1 / places->slant[lane], place = places->along[lane] * inverse, doubt = margin * fabsf(inverse);
        /* An edge that is listed in two cells is no rival to itself. */
        float rival = (place > nearest->first ? place : nearest->first) + (float)(4 * (choices[0] == choices[1]));
        nearest->second = rival < nearest->second ? rival : nearest->second;
        nearest->obstacle = choices[place < nearest->first];
        nearest->first = place < nearest->first ? place : nearest->first;
        nearest->doubt = doubt > nearest->doubt ? doubt : nearest->doubt;
        lanes &= lanes - 1;
    } while (lanes);
}

#define KERNELS "scene/grid_trace.inc"
#include "simd/instantiate.inc"

#define KERNELS "scene/grid_occlusion.inc"
#include "simd/instantiate.inc"

#define KERNELS "scene/grid_ray_stream.inc"
#include "simd/instantiate.inc"

void pc_grid_trace(const Grid *grid, Trace *trace, const Filter *filter) {
    BEST_KERNEL(trace_grid)(grid, trace, filter);
}

Occlusion pc_grid_glance(const Grid *grid, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    return BEST_KERNEL(glance_at_any)(grid, a, b, filter);
}

Occlusion pc_grid_glance_at_nearest(const Grid *grid, const Vec3 *a, const Vec3 *b, const Filter *filter,
                                    const Obstacle **blocker) {
    return BEST_KERNEL(glance_at_nearest)(grid, a, b, filter, blocker);
}

void pc_grid_glance_at_lines(const Grid *grid, const SightLine *lines, uint32_t count, const Filter *filter,
                             uint8_t *blocked, uint32_t unsettled[LINES_AT_ONCE / 32]) {
    BEST_KERNEL(glance_at_lines)(grid, lines, count, filter, blocked, unsettled);
}
