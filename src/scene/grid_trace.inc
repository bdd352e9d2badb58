/* The kernel of grid_trace.c that traces a line exactly. */

static KERNEL_TARGET void KERNEL(trace_grid)(const Grid *grid, Trace *trace, const Filter *filter) {
    GridLine line;
    GridWalk walk;
    KERNEL(LineLanes) lanes;
    line.from = grid_coordinates(grid, v3_xy(trace->from));
    line.to = grid_coordinates(grid, v3_xy(trace_point(trace, trace->limit)));
    if (!grid_contains_line(grid, &line) && !clip_to_grid(grid, trace, &line)) return;
    finish_grid_line(grid, &line, grid->tolerance + trace->tolerance * grid->cells_per_unit);
    start_grid_walk(grid, &line, &walk);
    KERNEL(splat_line)(&line, &lanes);

    int steps = walk.steps_left, previous_cell = -1;
    do {
        uint32_t crossed = 0, candidates = KERNEL(cull_block)(walk.block, &lanes, line.error, &crossed, NULL);
        if (candidates) {
            pc_grid_trace_lanes(grid, walk.block, candidates, previous_cell, trace, filter);
            if (trace->done) return;
            if (trace->mode == TRACE_NEAREST && trace->found) {
                Vec2 nearest = grid_coordinates(grid, v3_xy(trace_point(trace, trace->limit)));
                if (box2_contains(box2_grown(box2_spanning(line.from, line.to), 1), nearest)) {
                    shorten_grid_walk(&walk, &line, nearest, &steps);
                }
            }
        }
        previous_cell = walk.block->next ? previous_cell : walk.cell;
    } while (step_grid_walk(grid, &walk));
}
