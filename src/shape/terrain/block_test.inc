/* The SIMD kernels of block_test.c. */

/* Loads one bound of a block per lane. `bound` points to the `low` or `high` of the terrain's first block. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(gather_range)(const float *bound, const BlockLine *line, Lanes strip, Lanes v) {
    int32_t at[LANES_WIDTH];
    LANES(store_whole)
    (at, LANES(add)(LANES(mul)(strip, LANES(all)(line->stride_u)), LANES(mul)(v, LANES(all)(line->stride_v))));
    return LANES(gather)(bound, at);
}

/* The v index of the block at an offset from the line's start. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(block_at)(const BlockLine *line, Lanes v_offset) {
    return LANES(whole)(LANES(min)(LANES(add)(LANES(all)(line->v), v_offset), LANES(all)(line->last_v)));
}

/* Whether any of eight points along the line is below the whole of its block. A long line that is blocked is usually
 * far under the ground for some way, so this often ends the test early. */
PC_INLINE KERNEL_TARGET bool KERNEL(samples_are_underground)(const HeightRange *blocks, const BlockLine *line) {
    uint32_t under = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes du = LANES(mul)(LANES(add)(LANES(load)(lane_numbers + i), LANES(all)(1)),
                              LANES(all)((line->end_u - line->u) * (1.0f / (PC_BLOCK + 1))));
        Lanes low = KERNEL(gather_range)(&blocks->low, line, LANES(whole)(LANES(add)(LANES(all)(line->u), du)),
                                         KERNEL(block_at)(line, LANES(mul)(du, LANES(all)(line->dv))));
        under |=
            LANES(at_most)(LANES(add)(LANES(all)(line->z + line->margin), LANES(mul)(du, LANES(all)(line->dz))), low);
    }
    return under;
}

/* Returns a bit for each of eight strips in which the line may be as low as the ground. The line is over at most two
 * blocks per strip. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(low_strips)(const HeightRange *blocks, const BlockLine *line, Lanes first,
                                                    Lanes last) {
    uint32_t low = 0;
    Lanes start = LANES(all)(line->u), one = LANES(all)(1), dv = LANES(all)(line->dv), dz = LANES(all)(line->dz);
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes number = LANES(add)(first, LANES(load)(lane_numbers + i)), strip = LANES(min)(number, last);
        Lanes enter = LANES(max)(LANES(sub)(strip, start), LANES(all)(0));
        Lanes leave = LANES(sub)(LANES(min)(LANES(add)(strip, one), LANES(all)(line->end_u)), start);
        Lanes v_in = LANES(mul)(enter, dv), v_out = LANES(mul)(leave, dv);
        Lanes lower = KERNEL(block_at)(line, LANES(min)(v_in, v_out));
        Lanes upper = LANES(min)(KERNEL(block_at)(line, LANES(max)(v_in, v_out)), LANES(add)(lower, one));
        Lanes high = LANES(max)(KERNEL(gather_range)(&blocks->high, line, strip, lower),
                                KERNEL(gather_range)(&blocks->high, line, strip, upper));
        Lanes z =
            LANES(add)(LANES(all)(line->z - line->margin), LANES(min)(LANES(mul)(enter, dz), LANES(mul)(leave, dz)));
        low |= (LANES(at_most)(z, high) & LANES(at_most)(number, strip)) << i;
    }
    return low;
}

static KERNEL_TARGET Occlusion KERNEL(test_blocks)(const Terrain *terrain, const TerrainSegment *segment) {
    BlockLine line;
    if (!start_block_line(terrain, segment, &line)) return OCCLUSION_UNKNOWN;
    const HeightRange *blocks = terrain_block(terrain, 1, 0, 0);
    if (line.end_u - line.u > MIN_SAMPLED_LENGTH && KERNEL(samples_are_underground)(blocks, &line))
        return OCCLUSION_BLOCKED;

    Lanes first = LANES(whole)(LANES(all)(line.u)),
          last = LANES(whole)(LANES(min)(LANES(all)(line.end_u), LANES(all)(line.last_u)));
    uint32_t low_masks[MAX_EDGE_INTERVALS], any = 0;
    int mask_count = 0;
    do {
        PC_ASSERT(mask_count < MAX_EDGE_INTERVALS);
        any |= low_masks[mask_count++] = KERNEL(low_strips)(blocks, &line, first, last);
        first = LANES(add)(first, LANES(all)(PC_BLOCK));
    } while (LANES(at_most)(first, last));
    return any ? test_low_strips(terrain, segment, line.major, (int)line.u, low_masks, mask_count) : OCCLUSION_CLEAR;
}
