/* The kernels of terrain_glance.c. */

/* `side` is the low or the high of the first block. */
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
                                LANES(all)((line->end_u - line->u) * (1.0f / (PC_BLOCK + 1))));
        Lanes low = KERNEL(gather_range)(&blocks->low, line, LANES(whole)(LANES(add)(LANES(all)(line->u), gone)),
                                         KERNEL(block_at)(line, LANES(mul)(gone, LANES(all)(line->lean))));
        under |= LANES(at_most)(
            LANES(add)(LANES(all)(line->z + line->margin), LANES(mul)(gone, LANES(all)(line->climb))), low);
    }
    return under;
}

/* A bit for each of eight strips of blocks in which the line may be as low as the ground. It is over at most two blocks
 * of each. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(low_strips)(const HeightRange *blocks, const BlockLine *line, Lanes first,
                                                    Lanes last) {
    uint32_t low = 0;
    Lanes start = LANES(all)(line->u), one = LANES(all)(1), lean = LANES(all)(line->lean),
          climb = LANES(all)(line->climb);
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes number = LANES(add)(first, LANES(load)(lane_numbers + i)), strip = LANES(min)(number, last);
        Lanes enter = LANES(max)(LANES(sub)(strip, start), LANES(all)(0));
        Lanes leave = LANES(sub)(LANES(min)(LANES(add)(strip, one), LANES(all)(line->end_u)), start);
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

static KERNEL_TARGET Occlusion KERNEL(glance_at_blocks)(const Terrain *terrain, const Overflight *over) {
    BlockLine line;
    if (!start_block_line(terrain, over, &line)) return OCCLUSION_UNKNOWN;
    const HeightRange *blocks = terrain_block(terrain, 1, 0, 0);
    if (line.end_u - line.u > PROBED_LENGTH && KERNEL(probes_find_ground)(blocks, &line)) return OCCLUSION_BLOCKED;

    Lanes first = LANES(whole)(LANES(all)(line.u)),
          last = LANES(whole)(LANES(min)(LANES(all)(line.end_u), LANES(all)(line.last_u)));
    uint32_t lows[MOST_LEGS], any = 0;
    int parts = 0;
    do {
        any |= lows[parts++] = KERNEL(low_strips)(blocks, &line, first, last);
        first = LANES(add)(first, LANES(all)(PC_BLOCK));
    } while (LANES(at_most)(first, last));
    return any ? glance_at_low_strips(terrain, over, line.major, (int)line.u, lows, parts) : OCCLUSION_CLEAR;
}
