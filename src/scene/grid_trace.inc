/* The kernels of grid_trace.c that cull a block, and that trace a line exactly. */

typedef struct {
    Lanes x, y, half_x, half_y, margin;
} KERNEL(LineLanes);

PC_INLINE KERNEL_TARGET void KERNEL(spread_line)(const GridLine *line, KERNEL(LineLanes) * lanes) {
    lanes->x = LANES(all)(line->x);
    lanes->y = LANES(all)(line->y);
    lanes->half_x = LANES(all)(line->half_x);
    lanes->half_y = LANES(all)(line->half_y);
    lanes->margin = LANES(all)(line->margin);
}

/* Two segments cross when the offset between their middles, crossed with either's half, is less than the cross product
 * of the halves. Returns the edges that the line may cross, and in `crossed` those that it surely does. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_edges)(const GridBlock *block, const KERNEL(LineLanes) * line,
                                                    uint32_t *crossed, EdgePlaces *places) {
    uint32_t candidates = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes x = LANES(sub)(LANES(load)(block->x + i), line->x), y = LANES(sub)(LANES(load)(block->y + i), line->y);
        Lanes half_x = LANES(load)(block->half_x + i), half_y = LANES(load)(block->half_y + i);
        Lanes aside = LANES(sub)(LANES(mul)(x, line->half_y), LANES(mul)(y, line->half_x));
        Lanes along = LANES(sub)(LANES(mul)(x, half_y), LANES(mul)(y, half_x));
        Lanes slant = LANES(sub)(LANES(mul)(line->half_x, half_y), LANES(mul)(line->half_y, half_x));
        Lanes apart = LANES(max)(LANES(abs)(aside), LANES(abs)(along));
        candidates |= LANES(at_most)(apart, LANES(add)(LANES(abs)(slant), line->margin)) << i;
        *crossed |= LANES(at_most)(apart, LANES(sub)(LANES(abs)(slant), line->margin)) << i;
        if (!places) continue;
        LANES(store)(places->along + i, along);
        LANES(store)(places->slant + i, slant);
    }
    return candidates;
}

/* Returns the bounds that the line may touch, and in `crossed` those that it surely enters. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_bounds)(const GridBlock *block, const KERNEL(LineLanes) * line,
                                                     float error, uint32_t *crossed) {
    Lanes zero = LANES(all)(0), reach_x = LANES(abs)(line->half_x), reach_y = LANES(abs)(line->half_y);
    uint32_t candidates = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes x = LANES(sub)(LANES(load)(block->x + i), line->x), y = LANES(sub)(LANES(load)(block->y + i), line->y);
        Lanes half_x = LANES(load)(block->half_x + i), half_y = LANES(load)(block->half_y + i);
        Lanes aside = LANES(abs)(LANES(sub)(LANES(mul)(x, line->half_y), LANES(mul)(y, line->half_x)));
        Lanes breadth = LANES(add)(LANES(mul)(reach_x, half_y), LANES(mul)(reach_y, half_x));
        Lanes gap_x = LANES(sub)(LANES(abs)(x), LANES(add)(half_x, reach_x));
        Lanes gap_y = LANES(sub)(LANES(abs)(y), LANES(add)(half_y, reach_y));
        Lanes beside = LANES(sub)(aside, breadth), gap = LANES(max)(gap_x, gap_y);
        candidates |= (LANES(at_most)(beside, line->margin) & LANES(at_most)(gap, LANES(all)(error))) << i;
        *crossed |=
            LANES(at_most)(LANES(max)(LANES(add)(beside, line->margin), LANES(add)(gap, LANES(all)(error))), zero) << i;
    }
    return candidates;
}

PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_block)(const GridBlock *block, const KERNEL(LineLanes) * lanes,
                                                    float error, uint32_t *crossed, EdgePlaces *places) {
    *crossed = 0;
    if (block->holds_edges) return block->used & KERNEL(cull_edges)(block, lanes, crossed, places);
    return block->used & KERNEL(cull_bounds)(block, lanes, error, crossed);
}

static KERNEL_TARGET void KERNEL(trace_grid)(const Grid *grid, Trace *trace, const Filter *filter) {
    GridLine line;
    GridWalk walk;
    KERNEL(LineLanes) lanes;
    line.from = grid_coordinates(grid, v3_xy(trace->from));
    line.to = grid_coordinates(grid, v3_xy(trace_point(trace, trace->limit)));
    if (!grid_holds_line(grid, &line) && !clip_to_grid(grid, trace, &line)) return;
    finish_grid_line(grid, &line, grid->tolerance + trace->tolerance * grid->cells_per_unit);
    start_grid_walk(grid, &line, &walk);
    KERNEL(spread_line)(&line, &lanes);

    int steps = walk.steps_left, tested = -1;
    do {
        uint32_t crossed = 0, candidates = KERNEL(cull_block)(walk.block, &lanes, line.error, &crossed, NULL);
        if (candidates) {
            trace_lanes(grid, walk.block, candidates, tested, trace, filter);
            if (trace->done) return;
            if (trace->mode == TRACE_NEAREST && trace->found) {
                Vec2 nearest = grid_coordinates(grid, v3_xy(trace_point(trace, trace->limit)));
                if (box2_holds(box2_grown(box2_spanning(line.from, line.to), 1), nearest)) {
                    shorten_grid_walk(&walk, &line, nearest, &steps);
                }
            }
        }
        tested = walk.block->next ? tested : walk.cell;
    } while (step_grid_walk(grid, &walk));
}
