/* The kernels of grid_batch.h. */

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

/* Returns a bit for each line of which it has not listed all the cells. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(plan_walks)(const Grid *grid, Margin margin, GridBatch *batch, uint32_t first) {
    Lanes zero = LANES(all)(0), one = LANES(all)(1);
    Lanes half_x = LANES(load)(batch->half_x + first), half_y = LANES(load)(batch->half_y + first);
    KERNEL(AxisLanes) x, y;
    KERNEL(measure_axis)(LANES(load)(batch->x + first), half_x, grid->cells.columns, 1, &x);
    KERNEL(measure_axis)(LANES(load)(batch->y + first), half_y, grid->cells.rows, grid->cells.columns, &y);

    Lanes outside = LANES(add)(x.outside, y.outside);
    Lanes steps = LANES(if_at_most)(outside, zero, LANES(add)(x.cells_crossed, y.cells_crossed), LANES(all)(-1));
    uint32_t partial = LANES(at_most)(LANES(all)(BATCH_CELLS), steps) | LANES(at_most)(steps, LANES(all)(-1));

    Lanes slope =
        LANES(div)(LANES(min)(x.length, y.length), LANES(max)(LANES(add)(x.length, y.length), LANES(all)(1e-9f)));
    Lanes ahead = LANES(sub)(one, LANES(if_at_most)(x.length, y.length, y.passed, x.passed));
    Lanes aside = LANES(if_at_most)(x.length, y.length, x.passed, y.passed);
    Lanes drift = LANES(add)(LANES(mul)(aside, LANES(sub)(one, slope)), LANES(mul)(ahead, slope));
    drift = LANES(max)(LANES(sub)(drift, LANES(all)(DRIFT_BIAS)), zero);
    slope = LANES(mul)(slope, LANES(all)(1 - DRIFT_BIAS));

    Lanes straight = LANES(add)(x.cell, LANES(mul)(y.cell, LANES(abs)(y.stride))), step = zero;
    Lanes stride = LANES(if_at_most)(x.length, y.length, y.stride, x.stride);
    Lanes swerve = LANES(sub)(LANES(add)(x.stride, y.stride), LANES(add)(stride, stride));
    steps = LANES(min)(steps, LANES(all)(BATCH_CELLS - 1));
    for (int32_t *cells = batch->cells + first;; cells += LINES_AT_ONCE) {
        Lanes sideways = LANES(mul)(LANES(whole)(LANES(add)(drift, LANES(mul)(step, slope))), swerve);
        LANES(store_whole)(cells, LANES(if_at_most)(step, steps, LANES(add)(straight, sideways), zero));
        if (!LANES(at_most)(step, steps)) break;
        straight = LANES(add)(straight, stride);
        step = LANES(add)(step, one);
    }

    Lanes length = LANES(add)(LANES(add)(LANES(abs)(half_x), LANES(abs)(half_y)), LANES(all)((float)grid->longest));

    Lanes rate = LANES(add)(LANES(all)((float)margin.linear), LANES(mul)(length, LANES(all)((float)margin.square)));
    LANES(store)(batch->margin + first, LANES(add)(LANES(all)((float)margin.constant), LANES(mul)(length, rate)));
    return partial;
}

/* Tests each walker's block, and lists in `onward` those that go on to another. Returns how many do. `trusted` is all
 * lanes if the filter takes whatever is certain, else none. */
static PC_NOINLINE KERNEL_TARGET size_t KERNEL(take_steps)(const Grid *grid, GridBatch *batch, uint32_t trusted,
                                                           const BatchWalker *walkers, size_t count,
                                                           BatchWalker *onward) {
    const GridBlock *blocks = grid->blocks.at;
    const uint32_t *heads = grid->heads.at;
    uint8_t *is_blocked = batch->is_blocked;
    const float error = grid_error(grid, grid->tolerance);
    size_t going = 0;
    batch->doubt_count = 0;
    for (size_t i = 0; i < count; i++) {
        const BatchWalker *walker = &walkers[i];
        size_t line = walker_line(*walker);
        const GridBlock *block = &blocks[walker->block];
        KERNEL(LineLanes)
        lanes = {LANES(all)(batch->x[line]), LANES(all)(batch->y[line]), LANES(all)(batch->half_x[line]),
                 LANES(all)(batch->half_y[line]), LANES(all)(batch->margin[line])};
        uint32_t crossed = 0, touched = KERNEL(cull_block)(block, &lanes, error, &crossed, NULL);
        uint32_t blocking = crossed & block->certain & trusted;
        if (touched > blocking << PC_BLOCK) { /* some touched and none blocking, in one branch */
            BatchDoubt doubt = {*walker, touched, crossed};
            batch->doubts[batch->doubt_count++] = doubt;
        }
        uint32_t leaves = -(uint32_t)(block->next == 0); /* all ones or none */
        uint32_t slot = walker->slot + (leaves & LINES_AT_ONCE), cell = (uint32_t)batch->cells[slot];
        onward[going].block = block->next | (heads[cell] & leaves);
        onward[going].slot = slot;
        going += cell > blocking << 24; /* it has a cell and is not blocked */
        is_blocked[line] = (uint8_t)blocking;
    }
    return going;
}

static KERNEL_TARGET void KERNEL(glance_at_lines)(const Grid *grid, const SightLine *lines, uint32_t count,
                                                  const Filter *filter, uint8_t *blocked, uint32_t *unsettled) {
    GridBatch batch;
    batch.is_blocked = blocked;
    memset(blocked, 0, count);
    bool fits = place_batch(grid, lines, count, &batch) && grid->cells.columns <= BATCH_MAX_SIDE &&
                grid->cells.rows <= BATCH_MAX_SIDE;
    memset(unsettled, fits ? 0 : 0xff, LINES_AT_ONCE / 8);
    if (!fits) return;
    Margin margin = grid_margin(grid, grid->tolerance);
    for (uint32_t first = 0; first < count; first += LANES_WIDTH)
        unsettled[first / 32] |= KERNEL(plan_walks)(grid, margin, &batch, first) << first % 32;

    BatchWalker walkers[2][LINES_AT_ONCE];
    size_t going = 0;
    for (uint32_t i = 0; i < count; i++) {
        BatchWalker walker = {grid->heads.at[batch.cells[i]], i};
        walkers[0][going] = walker;
        going += batch.cells[i] != 0;
    }
    for (int side = 0; going > 0; side = !side) {
        going =
            KERNEL(take_steps)(grid, &batch, filter_is_plain(filter) ? 0xff : 0, walkers[side], going, walkers[!side]);
        if (batch.doubt_count == 0) continue;
        settle_doubts(grid, &batch, lines, filter);
        going = drop_blocked_walkers(&batch, walkers[!side], going);
    }
}
