/* The kernels of grid_ray_stream.c. */

/* Converts the lines to floats. Their heights are rounded outward, by enough to cover the rounding of a block's too. */
PC_INLINE KERNEL_TARGET void KERNEL(convert_lines)(const Grid *grid, const LineBatch *batch, RayStream *stream) {
    Doubles scale = DOUBLES(all)(grid->cells_per_unit / 2), rounding = DOUBLES(all)(4 * PC_FLOAT_ROUNDING);
    Doubles twice_x = DOUBLES(all)(2 * grid->cells.origin.x), twice_y = DOUBLES(all)(2 * grid->cells.origin.y);
    for (size_t i = 0, count = ((size_t)batch->count + PC_BLOCK - 1) / PC_BLOCK * PC_BLOCK; i < count;
         i += DOUBLES_WIDTH) {
        Doubles a[3], b[3];
        DOUBLES(gather_points)(batch->from + i, a);
        DOUBLES(gather_points)(batch->to + i, b);
        DOUBLES(store_floats)(stream->x + i, DOUBLES(mul)(DOUBLES(sub)(DOUBLES(add)(a[0], b[0]), twice_x), scale));
        DOUBLES(store_floats)(stream->y + i, DOUBLES(mul)(DOUBLES(sub)(DOUBLES(add)(a[1], b[1]), twice_y), scale));
        DOUBLES(store_floats)(stream->half_x + i, DOUBLES(mul)(DOUBLES(sub)(b[0], a[0]), scale));
        DOUBLES(store_floats)(stream->half_y + i, DOUBLES(mul)(DOUBLES(sub)(b[1], a[1]), scale));
        DOUBLES(store_floats)(stream->half_z + i, DOUBLES(mul)(DOUBLES(sub)(b[2], a[2]), DOUBLES(all)(0.5)));
        Doubles low = DOUBLES(min)(a[2], b[2]), high = DOUBLES(max)(a[2], b[2]);
        DOUBLES(store_floats)(stream->low + i, DOUBLES(sub)(low, DOUBLES(mul)(DOUBLES(abs)(low), rounding)));
        DOUBLES(store_floats)(stream->high + i, DOUBLES(add)(high, DOUBLES(mul)(DOUBLES(abs)(high), rounding)));
    }
}

PC_INLINE KERNEL_TARGET void KERNEL(find_heights)(StreamPass *pass) {
    Lanes low = LANES(load)(pass->stream->low), high = LANES(load)(pass->stream->high);
    for (size_t i = LANES_WIDTH; i < pass->batch->count; i += LANES_WIDTH) {
        low = LANES(min)(low, LANES(load)(pass->stream->low + i));
        high = LANES(max)(high, LANES(load)(pass->stream->high + i));
    }
    float lows[LANES_WIDTH], highs[LANES_WIDTH];
    LANES(store)(lows, low);
    LANES(store)(highs, high);
    for (int lane = 0; lane < LANES_WIDTH; lane++) {
        pass->low = minimum(pass->low, lows[lane]);
        pass->high = maximum(pass->high, highs[lane]);
    }
}

/* A few lines, along one axis of the grid. */
typedef struct {
    Lanes cell, cells_crossed, length;
    Lanes passed;  /* the share of the first cell that is behind the line's start */
    Lanes stride;  /* to the next cell */
    Lanes outside; /* how far an end is from the grid's inner cells */
} KERNEL(AxisLanes);

PC_INLINE KERNEL_TARGET void KERNEL(measure_axis)(Lanes middle, Lanes half, int cells, int stride,
                                                  KERNEL(AxisLanes) * axis) {
    Lanes zero = LANES(all)(0), one = LANES(all)(1);
    /* Two cells in, so that a walk which strays by one still meets no cell numbered 0. */
    Lanes first = LANES(all)(2), last = LANES(all)((float)(cells - 1 - GRID_PADDING / 8));
    Lanes start = LANES(sub)(middle, half), end = LANES(add)(middle, half);
    Lanes from = LANES(min)(LANES(max)(start, first), last), to = LANES(min)(LANES(max)(end, first), last);
    axis->outside = LANES(add)(LANES(abs)(LANES(sub)(from, start)), LANES(abs)(LANES(sub)(to, end)));
    axis->cell = LANES(whole)(from);
    axis->cells_crossed = LANES(abs)(LANES(sub)(LANES(whole)(to), axis->cell));
    axis->length = LANES(abs)(LANES(sub)(to, from));
    Lanes share = LANES(sub)(from, axis->cell);
    axis->passed = LANES(if_at_most)(zero, half, share, LANES(sub)(one, share));
    axis->stride = LANES(if_at_most)(zero, half, LANES(all)((float)stride), LANES(all)((float)-stride));
}

/* Lists the cells of a few lines, and sets their margins. Returns a bit for each line whose list is not complete. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(plan_walks)(const Grid *grid, Margin margin, RayStream *stream,
                                                    uint32_t first) {
    Lanes zero = LANES(all)(0), one = LANES(all)(1);
    Lanes half_x = LANES(load)(stream->half_x + first), half_y = LANES(load)(stream->half_y + first);
    KERNEL(AxisLanes) x, y;
    KERNEL(measure_axis)(LANES(load)(stream->x + first), half_x, grid->cells.columns, 1, &x);
    KERNEL(measure_axis)(LANES(load)(stream->y + first), half_y, grid->cells.rows, grid->cells.columns, &y);

    Lanes height =
        LANES(max)(LANES(abs)(LANES(load)(stream->low + first)), LANES(abs)(LANES(load)(stream->high + first)));
    Lanes outside =
        LANES(max)(LANES(add)(x.outside, y.outside), LANES(sub)(height, LANES(all)((float)(0.99 * grid->tallest))));
    Lanes steps = LANES(if_at_most)(outside, zero, LANES(add)(x.cells_crossed, y.cells_crossed), LANES(all)(-1));
    uint32_t unfinished = LANES(at_most)(LANES(all)(STREAM_CELLS), steps) | LANES(at_most)(steps, LANES(all)(-1));

    Lanes slope =
        LANES(div)(LANES(min)(x.length, y.length), LANES(max)(LANES(add)(x.length, y.length), LANES(all)(1e-9f)));
    Lanes ahead = LANES(sub)(one, LANES(if_at_most)(x.length, y.length, y.passed, x.passed));
    Lanes aside = LANES(if_at_most)(x.length, y.length, x.passed, y.passed);
    Lanes drift = LANES(add)(LANES(mul)(aside, LANES(sub)(one, slope)), LANES(mul)(ahead, slope));
    drift = LANES(max)(LANES(sub)(drift, LANES(all)(DRIFT_BIAS)), zero);
    slope = LANES(mul)(slope, LANES(all)(1 - DRIFT_BIAS));

    Lanes straight = LANES(add)(x.cell, LANES(mul)(y.cell, LANES(abs)(y.stride))), step = zero;
    Lanes stride = LANES(if_at_most)(x.length, y.length, y.stride, x.stride);
    Lanes sidestep = LANES(sub)(LANES(add)(x.stride, y.stride), LANES(add)(stride, stride));
    steps = LANES(min)(steps, LANES(all)(STREAM_CELLS - 1));
    for (int32_t *cells = stream->cells + first;; cells += LINES_AT_ONCE) {
        Lanes sideways = LANES(mul)(LANES(whole)(LANES(add)(drift, LANES(mul)(step, slope))), sidestep);
        LANES(store_whole)(cells, LANES(if_at_most)(step, steps, LANES(add)(straight, sideways), zero));
        if (!LANES(at_most)(step, steps)) break;
        straight = LANES(add)(straight, stride);
        step = LANES(add)(step, one);
    }

    Lanes length = LANES(add)(LANES(add)(LANES(abs)(half_x), LANES(abs)(half_y)), LANES(all)((float)grid->longest));

    Lanes rate = LANES(add)(LANES(all)((float)margin.linear), LANES(mul)(length, LANES(all)((float)margin.square)));
    LANES(store)(stream->margin + first, LANES(add)(LANES(all)((float)margin.constant), LANES(mul)(length, rate)));
    return unfinished;
}

PC_INLINE KERNEL_TARGET KERNEL(LineLanes) KERNEL(splat_stream_line)(const RayStream *stream, size_t line) {
    KERNEL(LineLanes)
    lanes = {LANES(all)(stream->x[line]), LANES(all)(stream->y[line]), LANES(all)(stream->half_x[line]),
             LANES(all)(stream->half_y[line]), LANES(all)(stream->margin[line])};
    return lanes;
}

PC_INLINE KERNEL_TARGET uint32_t KERNEL(body_lanes)(const GridBlock *block, const LineBatch *batch, size_t line) {
    uint32_t lanes = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        lanes |= (LANES(ids_equal)(block->obstacle + i, batch->bodies[0][line]) |
                  LANES(ids_equal)(block->obstacle + i, batch->bodies[1][line]))
                 << i;
    }
    return lanes;
}

/* One round among the edges: tests each walker's block, and lists in `onward` those that go on to another. Returns how
 * many do. `is_simple` is a constant, so that each use compiles to a loop of its own. It says that every wall spans the
 * heights of every line, and that none is suspect. */
PC_INLINE KERNEL_TARGET size_t KERNEL(step_through_edges)(const StreamPass *pass, bool is_simple,
                                                          const StreamWalker *walkers, size_t count,
                                                          StreamWalker *onward) {
    const GridBlock *blocks = pass->grid->blocks.at;
    const uint32_t *heads = grid_heads(pass->grid, EDGE_BLOCKS), suspect = pass->suspect;
    const float z_tolerance = grid_z_tolerance(pass->grid);
    RayStream *stream = pass->stream;
    uint8_t *blocked = pass->batch->blocked;
    size_t going = 0;
    for (size_t i = 0; i < count; i++) {
        const StreamWalker *walker = &walkers[i];
        size_t line = walker_line(*walker);
        const GridBlock *block = &blocks[walker->block];
        KERNEL(LineLanes) lanes = KERNEL(splat_stream_line)(stream, line);
        uint32_t crossed = 0, spanned = 0, touched = block->used & KERNEL(cull_edges)(block, &lanes, &crossed, NULL);
        if (!is_simple) {
            touched &= KERNEL(cull_heights)(block, stream->low[line], stream->high[line], z_tolerance, &spanned);
            crossed &= spanned;
        }
        uint32_t blocking = crossed & block->blocks & (is_simple ? 0xff : trusted_lanes(block, suspect));
        if (is_in_doubt(touched, blocking)) {
            StreamDoubt doubt = {*walker, touched | crossed << PC_BLOCK};
            stream->doubts[stream->doubt_count++] = doubt;
        }
        uint32_t leaves = -(uint32_t)(block->next == 0); /* all ones or none */
        uint32_t slot = walker->slot + (leaves & LINES_AT_ONCE), cell = (uint32_t)stream->cells[slot];
        onward[going].block = block->next | (heads[cell] & leaves);
        onward[going].slot = slot;
        going += goes_on(cell, blocking);
        blocked[line] = (uint8_t)blocking;
    }
    return going;
}

static PC_NOINLINE KERNEL_TARGET void KERNEL(walk_edges)(const StreamPass *pass) {
    RayStream *stream = pass->stream;
    bool is_simple = pass->suspect == 0 && pass->low >= pass->grid->walls_bottom && pass->high <= pass->grid->walls_top;
    size_t count = start_walkers(pass);
    stream->doubt_count = 0;
    for (int side = 0; count > 0; side = !side) {
        StreamWalker *walkers = stream->walkers[side], *onward = stream->walkers[!side];
        count = is_simple ? KERNEL(step_through_edges)(pass, true, walkers, count, onward)
                          : KERNEL(step_through_edges)(pass, false, walkers, count, onward);
        if (pass->batch->is_sound) {
            /* Most of its lines start in doubt, beside a corner, and are plainly blocked further on. So doubts wait. */
            if (count > 0 && stream->doubt_count + count <= STREAM_QUEUE) continue;
            drop_blocked_doubts(pass);
        }
        if (stream->doubt_count > 0 && settle_doubts(pass)) count = drop_blocked_walkers(pass->batch, onward, count);
        stream->doubt_count = 0;
    }
}

/* Tests the blocks of bounds that are queued, and queues in their place those that follow them in their cells. Returns
 * how many do. */
PC_INLINE KERNEL_TARGET size_t KERNEL(test_bounds)(const StreamPass *pass, size_t count) {
    const GridBlock *blocks = pass->grid->blocks.at;
    const float error = grid_error(pass->grid, pass->grid->tolerance);
    const uint32_t suspect = pass->suspect;
    RayStream *stream = pass->stream;
    LineBatch *batch = pass->batch;
    const bool has_bodies = batch->has_bodies;
    size_t queued = 0, doubts = 0;
    for (size_t i = 0; i < count; i++) {
        StreamWalker walker = stream->queue[i];
        size_t line = walker_line(walker);
        const GridBlock *block = &blocks[walker.block];
        KERNEL(LineLanes) lanes = KERNEL(splat_stream_line)(stream, line);
        uint32_t crossed = 0, touched = block->used & KERNEL(cull_bounds)(block, &lanes, error, &crossed);
        if (has_bodies) touched &= ~KERNEL(body_lanes)(block, batch, line);
        uint32_t blocking = crossed & touched & block->always_blocks & trusted_lanes(block, suspect);
        StreamDoubt doubt = {walker, touched | crossed << PC_BLOCK};
        stream->doubts[doubts] = doubt;
        doubts += is_in_doubt(touched, blocking);
        batch->blocked[line] |= (uint8_t)blocking;
        walker.block = block->next_bounds;
        stream->queue[queued] = walker;
        queued += walker.block != 0;
    }
    stream->doubt_count = doubts;
    return queued;
}

/* Returns the bounds that a rising or falling line may touch while it is at their heights. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_along_slope)(const StreamPass *pass, const GridBlock *block,
                                                          const KERNEL(LineLanes) * lanes, size_t line) {
    const RayStream *stream = pass->stream;
    const float rise = stream->half_z[line], middle = (stream->low[line] + stream->high[line]) / 2;
    Lanes error = LANES(all)(2 * grid_error(pass->grid, pass->grid->tolerance)), one = LANES(all)(1);
    /* Both are widened by what the heights may be off. A level line is taken to be at the heights all the way. */
    float extra = grid_z_tolerance(pass->grid) + 16 * (float)PC_FLOAT_ROUNDING * (fabsf(middle) + fabsf(rise));
    Lanes per_height = LANES(all)(copysignf(1, rise) / (fabsf(rise) + 1e-20f));
    uint32_t candidates = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes a = LANES(mul)(LANES(sub)(LANES(load)(block->bottom + i), LANES(all)(middle + extra)), per_height);
        Lanes b = LANES(mul)(LANES(sub)(LANES(load)(block->top + i), LANES(all)(middle - extra)), per_height);
        /* The part of the line at those heights, where -1 is its start and 1 its end. */
        Lanes enter = LANES(min)(LANES(max)(LANES(min)(a, b), LANES(all)(-1)), one);
        Lanes leave = LANES(max)(LANES(min)(LANES(max)(a, b), one), LANES(all)(-1));
        Lanes centre = LANES(mul)(LANES(add)(enter, leave), LANES(all)(0.5f)), half = LANES(sub)(leave, centre);
        Lanes x = LANES(sub)(LANES(sub)(LANES(load)(block->x + i), lanes->x), LANES(mul)(centre, lanes->half_x));
        Lanes y = LANES(sub)(LANES(sub)(LANES(load)(block->y + i), lanes->y), LANES(mul)(centre, lanes->half_y));
        x = LANES(sub)(LANES(abs)(x),
                       LANES(add)(LANES(load)(block->half_x + i), LANES(mul)(half, LANES(abs)(lanes->half_x))));
        y = LANES(sub)(LANES(abs)(y),
                       LANES(add)(LANES(load)(block->half_y + i), LANES(mul)(half, LANES(abs)(lanes->half_y))));
        candidates |= LANES(at_most)(LANES(max)(x, y), error) << i;
    }
    return candidates;
}

/* Looks again at the bounds that are in doubt, now with their discs and heights, and keeps the doubts that remain. */
PC_INLINE KERNEL_TARGET void KERNEL(narrow_doubts)(const StreamPass *pass) {
    const Grid *grid = pass->grid;
    const float error = grid_error(grid, grid->tolerance), z_tolerance = grid_z_tolerance(grid);
    RayStream *stream = pass->stream;
    size_t kept = 0;
    for (size_t i = 0, count = stream->doubt_count; i < count; i++) {
        StreamDoubt doubt = stream->doubts[i];
        size_t line = walker_line(doubt.walker);
        const GridBlock *block = &grid->blocks.at[doubt.walker.block];
        KERNEL(LineLanes) lanes = KERNEL(splat_stream_line)(stream, line);
        uint32_t square = ~(uint32_t)block->round, discs_crossed = 0, spanned = 0;
        uint32_t touched = doubt.lanes & 0xff & (KERNEL(cull_discs)(block, &lanes, error, &discs_crossed) | square) &
                           KERNEL(cull_heights)(block, stream->low[line], stream->high[line], z_tolerance, &spanned);
        if (pass->low < pass->high) touched &= KERNEL(cull_along_slope)(pass, block, &lanes, line);
        uint32_t crossed = ((doubt.lanes >> PC_BLOCK & square) | (discs_crossed & ~square)) & spanned & touched;
        uint32_t blocking = crossed & block->blocks & trusted_lanes(block, pass->suspect);
        doubt.lanes = touched | crossed << PC_BLOCK;
        stream->doubts[kept] = doubt;
        kept += is_in_doubt(touched, blocking);
        pass->batch->blocked[line] |= (uint8_t)blocking;
    }
    stream->doubt_count = kept;
}

/* Many cells hold no bounds at all, so the walk only queues the blocks that it finds. They are tested once there are
 * enough of them. */
static PC_NOINLINE KERNEL_TARGET void KERNEL(walk_bounds)(const StreamPass *pass) {
    size_t queued = 0;
    uint32_t *slots = pass->stream->slots;
    for (size_t count = list_open_lines(pass, slots); count > 0;) {
        count = queue_bounds(pass, slots, count, &queued);
        while (queued >= (count > 0 ? LINES_AT_ONCE / 2 : 1)) {
            queued = KERNEL(test_bounds)(pass, queued);
            KERNEL(narrow_doubts)(pass);
            settle_doubts(pass);
            count = drop_blocked_slots(pass->batch, slots, count);
        }
    }
}

static KERNEL_TARGET void KERNEL(stream_lines)(StreamPass *pass) {
    const Grid *grid = pass->grid;
    Margin margin = grid_margin(grid, grid->tolerance);
    KERNEL(convert_lines)(grid, pass->batch, pass->stream);
    KERNEL(find_heights)(pass);
    for (uint32_t first = 0; first < pass->batch->count; first += LANES_WIDTH)
        pass->stream->unfinished[first / 32] |= KERNEL(plan_walks)(grid, margin, pass->stream, first) << first % 32;

    /* A wall is seldom a body, so lines do not look for their own among the edges. */
    StreamPass among_edges = *pass;
    if (pass->batch->has_bodies && grid->body_walls > 0) among_edges.suspect |= BODY_BIT;
    double z_tolerance = grid_z_tolerance(grid);
    bool may_meet_walls =
        pass->high + z_tolerance >= grid->lowest_wall && pass->low - z_tolerance <= grid->highest_wall;
    if (grid->walls > 0 && may_meet_walls) KERNEL(walk_edges)(&among_edges);
    if (grid->walls < grid->count) KERNEL(walk_bounds)(pass);
}
