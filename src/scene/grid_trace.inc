/* The kernels of grid_trace.c. */

typedef struct {
    Lanes x, y, dx, dy, margin;
} KERNEL(LineLanes);

/* Returns the edges that the line may cross, and in `crossed` those that it surely does. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_edges)(const GridBlock *block, const KERNEL(LineLanes) * line,
                                                    uint32_t *crossed) {
    Lanes zero = LANES(all)(0);
    uint32_t candidates = 0;
    *crossed = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes px = LANES(sub)(LANES(load)(block->ax + i), line->x),
              py = LANES(sub)(LANES(load)(block->ay + i), line->y);
        Lanes qx = LANES(sub)(LANES(load)(block->bx + i), line->x),
              qy = LANES(sub)(LANES(load)(block->by + i), line->y);
        /* The sides of the line that the edge's ends are on, and the sides of the edge that the line's ends are on. */
        Lanes p = LANES(sub)(LANES(mul)(line->dx, py), LANES(mul)(line->dy, px));
        Lanes q = LANES(sub)(LANES(mul)(line->dx, qy), LANES(mul)(line->dy, qx));
        Lanes from = LANES(sub)(LANES(mul)(px, qy), LANES(mul)(py, qx));
        Lanes to = LANES(add)(from, LANES(sub)(p, q));
        /* Negative where both pairs straddle. */
        Lanes gap = LANES(max)(LANES(max)(LANES(min)(p, q), LANES(min)(from, to)),
                               LANES(sub)(zero, LANES(min)(LANES(max)(p, q), LANES(max)(from, to))));
        candidates |= LANES(at_most)(gap, line->margin) << i;
        *crossed |= LANES(at_most)(gap, LANES(sub)(zero, line->margin)) << i;
    }
    return candidates;
}

/* Returns the bounds that the line may touch. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_bounds)(const GridBlock *block, const KERNEL(LineLanes) * line,
                                                     float error) {
    Lanes half_dx = LANES(mul)(line->dx, LANES(all)(0.5f)), half_dy = LANES(mul)(line->dy, LANES(all)(0.5f));
    uint32_t candidates = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes x = LANES(sub)(LANES(load)(block->ax + i), line->x), y = LANES(sub)(LANES(load)(block->ay + i), line->y);
        Lanes width = LANES(load)(block->bx + i), depth = LANES(load)(block->by + i);
        Lanes across = LANES(abs)(LANES(sub)(LANES(mul)(line->dx, y), LANES(mul)(line->dy, x)));
        Lanes extent = LANES(add)(LANES(mul)(LANES(abs)(line->dx), depth), LANES(mul)(LANES(abs)(line->dy), width));
        Lanes gap_x = LANES(sub)(LANES(abs)(LANES(sub)(x, half_dx)), LANES(add)(width, LANES(abs)(half_dx)));
        Lanes gap_y = LANES(sub)(LANES(abs)(LANES(sub)(y, half_dy)), LANES(add)(depth, LANES(abs)(half_dy)));
        candidates |= (LANES(at_most)(LANES(sub)(across, extent), line->margin) &
                       LANES(at_most)(LANES(max)(gap_x, gap_y), LANES(all)(error)))
                      << i;
    }
    return candidates;
}

static KERNEL_TARGET void KERNEL(walk_grid)(const Grid *grid, Trace *trace, const Filter *filter) {
    GridLine line;
    if (!start_grid_line(grid, trace, &line)) return;
    Vec2 step = v2_sub(line.to, line.from);
    KERNEL(LineLanes)
    lanes = {LANES(all)((float)line.from.x), LANES(all)((float)line.from.y), LANES(all)((float)step.x),
             LANES(all)((float)step.y), LANES(all)(line.margin)};

    /* Bresenham's idea in fixed point, so that choosing the next cell needs neither a division nor a branch. */
    int column = (int)line.from.x, row = (int)line.from.y, leftward = step.x < 0, upward = step.y < 0;
    int column_stride = 1 - 2 * leftward, row_stride = (1 - 2 * upward) * grid->cells.columns;
    const double unit = 1099511627776.0;
    int64_t run = (int64_t)(fabs(step.x) * unit), climb = (int64_t)(fabs(step.y) * unit);
    int64_t lead = (int64_t)((fabs((column + 1 - leftward) - line.from.x) * fabs(step.y) -
                              fabs((row + 1 - upward) - line.from.y) * fabs(step.x)) *
                             unit) -
                   (climb == 0);
    int cell = row * grid->cells.columns + column, previous = -1, steps = steps_to(&line, line.to);
    uint32_t may_stop = trace->mode == TRACE_ANY ? 0xff : 0;

    for (int taken = 0;; taken++) {
        uint32_t at = grid->heads.at[cell]; /* block 0 is empty: testing it is cheaper than a mispredicted branch */
        do {
            const GridBlock *block = &grid->blocks.at[at];
            uint32_t crossed = 0;
            uint32_t candidates = block->used & (block->holds_edges ? KERNEL(cull_edges)(block, &lanes, &crossed)
                                                                    : KERNEL(cull_bounds)(block, &lanes, line.error));
            if (candidates) {
                crossed &= block->certain & may_stop;
                if (crossed && filter_takes_a_lane(filter, block, crossed)) {
                    trace->found = trace->done = true;
                    return;
                }
                trace_lanes(grid, block, candidates & ~crossed, previous, trace, filter);
                if (trace->done) return;
                if (trace->mode == TRACE_NEAREST && trace->found) {
                    Vec2 nearest = grid_place(grid, v3_ground(trace_point(trace, trace->limit)));
                    int enough =
                        box2_holds(box2_spanning(line.from, line.to), nearest) ? steps_to(&line, nearest) : steps;
                    steps = enough < steps ? enough : steps;
                }
            }
            at = block->next;
        } while (at);
        if (taken >= steps) return;
        int64_t sideways = -(int64_t)(lead < 0); /* all ones to step a column */
        previous = cell;
        cell += row_stride + (int)(sideways & (column_stride - row_stride));
        lead += (sideways & (climb + run)) - run;
    }
}
