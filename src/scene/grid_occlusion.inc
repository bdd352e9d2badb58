/* The kernels of grid_trace.c that test whether one line is blocked. */

/* False if the line is partly outside the grid. */
PC_INLINE KERNEL_TARGET bool KERNEL(start_line_test)(const Grid *grid, const Vec3 *a, const Vec3 *b, GridLine *line,
                                                     GridWalk *walk, KERNEL(LineLanes) * lanes) {
    line->from = grid_coordinates(grid, v2(a->x, a->y));
    line->to = grid_coordinates(grid, v2(b->x, b->y));
    if (!grid_contains_line(grid, line) || maximum(fabs(a->z), fabs(b->z)) > grid->tallest) return false;
    start_grid_walk(grid, line, walk);
    finish_grid_line(grid, line, grid->tolerance);
    KERNEL(splat_line)(line, lanes);
    return true;
}

static KERNEL_TARGET Occlusion KERNEL(test_line)(const Grid *grid, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    GridLine line;
    GridWalk walk;
    KERNEL(LineLanes) lanes;
    if (!KERNEL(start_line_test)(grid, a, b, &line, &walk, &lanes))
        return grid_is_beside(grid, a, b) ? OCCLUSION_CLEAR : OCCLUSION_UNKNOWN;
    int previous_cell = -1;
    do {
        uint32_t crossed = 0, touched = KERNEL(cull_block)(walk.block, &lanes, line.error, &crossed, NULL);
        if (touched) {
            if ((crossed & walk.block->always_blocks) && filter_is_default(filter)) return OCCLUSION_BLOCKED;
            if (lanes_block(grid, walk.block, touched, crossed, previous_cell, a, b, filter)) return OCCLUSION_BLOCKED;
        }
        previous_cell = walk.block->next ? previous_cell : walk.cell;
    } while (step_grid_walk(grid, &walk));
    return OCCLUSION_CLEAR;
}

PC_INLINE KERNEL_TARGET Occlusion KERNEL(find_nearest)(const Grid *grid, const Vec3 *a, const Vec3 *b,
                                                       const Filter *filter, const Obstacle **blocker) {
    GridLine line;
    GridWalk walk;
    KERNEL(LineLanes) lanes;
    if (!KERNEL(start_line_test)(grid, a, b, &line, &walk, &lanes)) return OCCLUSION_UNKNOWN;

    NearestCrossings nearest = {2, 4, 0, NO_INDEX};
    EdgeCrossings crossings;
    int steps = walk.steps_left;
    do {
        uint32_t crossed = 0, touched = KERNEL(cull_block)(walk.block, &lanes, line.error, &crossed, &crossings);
        if (!touched) continue;
        if (filter) touched = filter_lanes(filter, grid, walk.block, touched);
        if (!touched) continue;
        if (!walk.block->holds_edges || (touched & ~(crossed & walk.block->always_blocks))) return OCCLUSION_UNKNOWN;
        note_crossings(&nearest, walk.block, touched, &crossings, line.margin);
        float furthest = nearest.first + nearest.error_bound;
        shorten_grid_walk(&walk, &line, v2(line.x + line.half_x * furthest, line.y + line.half_y * furthest), &steps);
    } while (step_grid_walk(grid, &walk));

    if (nearest.obstacle == NO_INDEX) return OCCLUSION_CLEAR;
    *blocker = obstacle_at(grid->pool, nearest.obstacle);
    return nearest.second - nearest.first > 2 * nearest.error_bound ? OCCLUSION_BLOCKED : OCCLUSION_UNKNOWN;
}

/* Built twice, so that a line with no filter makes no call and keeps its lanes in registers. */
static KERNEL_TARGET Occlusion KERNEL(test_nearest)(const Grid *grid, const Vec3 *a, const Vec3 *b,
                                                    const Filter *filter, const Obstacle **blocker) {
    return filter_is_default(filter) ? KERNEL(find_nearest)(grid, a, b, NULL, blocker)
                                     : KERNEL(find_nearest)(grid, a, b, filter, blocker);
}
