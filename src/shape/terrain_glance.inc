/* The kernels of terrain_glance.c. */

/* Where the blocks' ranges start, in floats. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(gather_range)(const float *side, const BlockLine *line, Lanes strip, Lanes v) {
    int32_t at[LANES_WIDTH];
    LANES(store_whole)
    (at, LANES(add)(LANES(mul)(strip, LANES(all)(line->across)), LANES(mul)(v, LANES(all)(line->along))));
    return LANES(gather)(side, at);
}

PC_INLINE KERNEL_TARGET Lanes KERNEL(block_at)(const BlockLine *line, Lanes aside) {
    return LANES(whole)(LANES(min)(LANES(add)(LANES(all)(line->v), aside), LANES(all)(line->last_v)));
}

/* A long line that is blocked is usually well under the ground for some way. */
PC_INLINE KERNEL_TARGET bool KERNEL(probes_find_ground)(const HeightRange *blocks, const BlockLine *line) {
    uint32_t under = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes gone = LANES(mul)(LANES(add)(LANES(load)(lane_numbers + i), LANES(all)(1)),
                                LANES(all)((line->last_u - line->u) * (1.0f / (PC_BLOCK + 1))));
        Lanes low = KERNEL(gather_range)(&blocks->low, line, LANES(whole)(LANES(add)(LANES(all)(line->u), gone)),
                                         KERNEL(block_at)(line, LANES(mul)(gone, LANES(all)(line->lean))));
        under |= LANES(at_most)(
            LANES(add)(LANES(all)(line->z + line->margin), LANES(mul)(gone, LANES(all)(line->climb))), low);
    }
    return under;
}

/* A bit for each of eight strips of blocks in which the line may be as low as the ground. It is over at most two blocks
 * of each. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(low_strips)(const HeightRange *blocks, const BlockLine *line, float first) {
    uint32_t low = 0;
    Lanes start = LANES(all)(line->u), one = LANES(all)(1), lean = LANES(all)(line->lean),
          climb = LANES(all)(line->climb);
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes number = LANES(add)(LANES(all)(first), LANES(load)(lane_numbers + i)),
              strip = LANES(min)(number, LANES(all)(line->last_strip));
        Lanes enter = LANES(max)(LANES(sub)(strip, start), LANES(all)(0));
        Lanes leave = LANES(sub)(LANES(min)(LANES(add)(strip, one), LANES(all)(line->last_u)), start);
        Lanes v_in = LANES(mul)(enter, lean), v_out = LANES(mul)(leave, lean);
        Lanes lower = KERNEL(block_at)(line, LANES(min)(v_in, v_out));
        Lanes upper = LANES(min)(KERNEL(block_at)(line, LANES(max)(v_in, v_out)), LANES(add)(lower, one));
        Lanes high = LANES(max)(KERNEL(gather_range)(&blocks->high, line, strip, lower),
                                KERNEL(gather_range)(&blocks->high, line, strip, upper));
        Lanes z = LANES(add)(LANES(all)(line->z - line->margin),
                             LANES(min)(LANES(mul)(enter, climb), LANES(mul)(leave, climb)));
        low |= (LANES(at_most)(z, high) & LANES(at_most)(number, strip)) << i;
    }
    return low;
}

static KERNEL_TARGET Glance KERNEL(glance_at_blocks)(const Terrain *terrain, const Overflight *over) {
    const Cells *cells = &terrain->grid.cells;
    const double ends[2][2] = {{over->ends[0].x, over->ends[0].y}, {over->ends[1].x, over->ends[1].y}};
    const int lasts[] = {(cells->columns - 1) >> 1, (cells->rows - 1) >> 1}, strides[] = {2, 2 * lasts[0] + 2};
    double x = ends[1][0] - ends[0][0], y = ends[1][1] - ends[0][1];
    int major = fabs(y) > fabs(x), back = ends[1][major] < ends[0][major];
    double run = greater(fabs(x), fabs(y));
    if (run < SHORTEST_GLANCE) return GLANCE_UNSURE;
    double per_run = 1 / run, z = over->ends[back].z, rise = over->ends[!back].z - z;
    BlockLine line;
    line.u = (float)(ends[back][major] / 2);
    line.last_u = (float)(ends[!back][major] / 2);
    line.v = (float)(ends[back][!major] / 2);
    line.z = (float)z;
    line.lean = (float)((ends[!back][!major] - ends[back][!major]) * per_run);
    line.climb = (float)(2 * rise * per_run);
    int first = (int)line.u < lasts[major] ? (int)line.u : lasts[major],
        last = (int)line.last_u < lasts[major] ? (int)line.last_u : lasts[major];
    line.last_strip = (float)last;
    line.last_v = (float)lasts[!major];
    line.across = (float)strides[major];
    line.along = (float)strides[!major];
    double stray = 16 * PC_FLOAT_ROUNDING * (cells->columns + cells->rows);
    line.margin = (float)(over->doubt + 1e-30 + 16 * PC_FLOAT_ROUNDING * (fabs(z) + fabs(rise)) +
                          stray * (terrain->steepest + fabs(rise) * per_run));

    const HeightRange *blocks = terrain_block(terrain, 1, 0, 0);
    if (last - first > PROBED_LENGTH && KERNEL(probes_find_ground)(blocks, &line)) return GLANCE_BLOCKED;
    uint32_t lows[MOST_LEGS], any = 0;
    int parts = 0;
    for (int strip = first; strip <= last; strip += PC_BLOCK)
        any |= lows[parts++] = KERNEL(low_strips)(blocks, &line, (float)strip);
    if (!any) return GLANCE_CLEAR;

    Stretch legs[MOST_LEGS];
    int count = 0;
    double origin = ends[0][major], per_cell = (1 - 2 * back) * per_run;
    for (int part = 0; part < parts; part++) {
        int strip = first + part * PC_BLOCK;
        double enter = (2 * (strip + (int)lowest_bit(lows[part] | 256)) - origin) * per_cell;
        double leave = (2 * (strip + (int)highest_bit(lows[part] | 1) + 1) - origin) * per_cell;
        legs[count].enter = lesser(enter, leave);
        legs[count].leave = greater(enter, leave);
        count += lows[part] != 0;
    }
    return pc_glance_at_crossings(terrain, over, legs, count);
}
