/* The kernels of grid_cull.h. */

typedef struct {
    Lanes x, y, half_x, half_y, margin;
} KERNEL(LineLanes);

PC_INLINE KERNEL_TARGET void KERNEL(splat_line)(const GridLine *line, KERNEL(LineLanes) * lanes) {
    lanes->x = LANES(all)(line->x);
    lanes->y = LANES(all)(line->y);
    lanes->half_x = LANES(all)(line->half_x);
    lanes->half_y = LANES(all)(line->half_y);
    lanes->margin = LANES(all)(line->margin);
}

/* Two segments cross when the offset between their middles, crossed with either's half, is less than the cross product
 * of the halves. Returns the edges that the line may cross, and adds to `crossed` those that it surely does. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_edges)(const GridBlock *block, const KERNEL(LineLanes) * line,
                                                    uint32_t *crossed, EdgeCrossings *crossings) {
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
        if (!crossings) continue;
        LANES(store)(crossings->along + i, along);
        LANES(store)(crossings->slant + i, slant);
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
        /* `error` is for the gaps, and `margin` for the cross product. */
        Lanes least = LANES(max)(LANES(sub)(beside, line->margin), LANES(sub)(gap, LANES(all)(error)));
        Lanes most = LANES(max)(LANES(add)(beside, line->margin), LANES(add)(gap, LANES(all)(error)));
        candidates |= LANES(at_most)(least, zero) << i;
        *crossed |= LANES(at_most)(most, zero) << i;
    }
    return candidates;
}

/* From a point to the segment that runs from -half to +half. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(distance_squared_to_segment)(Lanes x, Lanes y, Lanes half_x, Lanes half_y) {
    Lanes half_squared = LANES(add)(LANES(mul)(half_x, half_x), LANES(mul)(half_y, half_y));
    Lanes nearest = LANES(div)(LANES(add)(LANES(mul)(x, half_x), LANES(mul)(y, half_y)),
                               LANES(max)(half_squared, LANES(all)(1e-20f)));
    nearest = LANES(min)(LANES(max)(nearest, LANES(all)(-1)), LANES(all)(1));
    x = LANES(sub)(x, LANES(mul)(nearest, half_x));
    y = LANES(sub)(y, LANES(mul)(nearest, half_y));
    return LANES(add)(LANES(mul)(x, x), LANES(mul)(y, y));
}

/* As cull_bounds, for the discs that fit in the bounds. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_discs)(const GridBlock *block, const KERNEL(LineLanes) * line, float error,
                                                    uint32_t *crossed) {
    Lanes margin = LANES(all)(2 * error);
    uint32_t candidates = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes x = LANES(sub)(LANES(load)(block->x + i), line->x), y = LANES(sub)(LANES(load)(block->y + i), line->y);
        Lanes distance = LANES(sqrt)(KERNEL(distance_squared_to_segment)(x, y, line->half_x, line->half_y));
        Lanes radius = LANES(load)(block->half_x + i);
        candidates |= LANES(at_most)(distance, LANES(add)(radius, margin)) << i;
        *crossed |= LANES(at_most)(distance, LANES(sub)(radius, margin)) << i;
    }
    /* A line with no length is blocked only by what it is strictly inside, which depends on its height. */
    if (LANES(at_most)(LANES(max)(LANES(abs)(line->half_x), LANES(abs)(line->half_y)), margin)) *crossed = 0;
    return candidates;
}

/* Returns the entries whose heights may meet those from `low` to `high`, and in `spanned` those whose heights surely
 * include them all. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_heights)(const GridBlock *block, float low, float high, float tolerance,
                                                      uint32_t *spanned) {
    Lanes zero = LANES(all)(0), lows = LANES(all)(low), highs = LANES(all)(high);
    uint32_t candidates = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes bottom = LANES(load)(block->bottom + i), top = LANES(load)(block->top + i);
        Lanes gap = LANES(max)(LANES(sub)(bottom, highs), LANES(sub)(lows, top));
        candidates |= LANES(at_most)(gap, LANES(all)(tolerance)) << i;
        *spanned |= LANES(at_most)(LANES(max)(LANES(sub)(bottom, lows), LANES(sub)(highs, top)), zero) << i;
    }
    return candidates;
}

PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_block)(const GridBlock *block, const KERNEL(LineLanes) * lanes,
                                                    float error, uint32_t *crossed, EdgeCrossings *crossings) {
    *crossed = 0;
    if (block->holds_edges) return block->used & KERNEL(cull_edges)(block, lanes, crossed, crossings);
    return block->used & KERNEL(cull_bounds)(block, lanes, error, crossed);
}
