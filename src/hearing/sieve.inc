/* The kernel of sieve.c. */

PC_INLINE KERNEL_TARGET Lanes KERNEL(sieve_cross)(Lanes x, Lanes y, Lanes other_x, Lanes other_y) {
    return LANES(sub)(LANES(mul)(x, other_y), LANES(mul)(y, other_x));
}

/* Not negative if `a` and `b` have the same sign. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(sieve_same_side)(Lanes a, Lanes b) {
    return LANES(max)(LANES(min)(a, b), LANES(sub)(LANES(all)(0), LANES(max)(a, b)));
}

/* A bit for each place of a block that passes. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(sieve_block)(const SieveBlock *block, const FloatFan *fan, bool has_sides) {
    uint32_t chosen = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes x = LANES(sub)(LANES(load)(block->x + i), LANES(all)(fan->x));
        Lanes y = LANES(sub)(LANES(load)(block->y + i), LANES(all)(fan->y));
        Lanes there[2], ahead[2];
        PC_UNROLL
        for (int side = 0; side < 2; side++) {
            there[side] = KERNEL(sieve_cross)(x, y, LANES(load)(block->sides[side][0] + i),
                                              LANES(load)(block->sides[side][1] + i));
            ahead[side] = LANES(add)(LANES(mul)(x, LANES(all)(fan->normals[side][0])),
                                     LANES(mul)(y, LANES(all)(fan->normals[side][1])));
        }
        Lanes aside = LANES(min)(ahead[0], ahead[1]);
        if (has_sides) aside = LANES(min)(aside, KERNEL(sieve_same_side)(there[0], there[1]));
        Lanes left = LANES(mul)(LANES(load)(block->longest + i), LANES(all)(fan->share));
        left = LANES(sub)(LANES(min)(left, LANES(all)(fan->longest)), LANES(all)(fan->length));
        Lanes squared = LANES(add)(LANES(mul)(x, x), LANES(mul)(y, y));
        Lanes spare = LANES(min)(LANES(sub)(aside, LANES(all)(fan->least_aside)),
                                 LANES(sub)(LANES(mul)(left, LANES(abs)(left)), squared));
        chosen |= LANES(at_most)(LANES(all)(0), spare) << i;
    }
    return chosen;
}

/* `has_sides` is a constant, so that each use compiles to a loop of its own. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(sieve_places)(const SieveBlock *block, FloatFan fan, bool has_sides,
                                                      uint32_t end, uint32_t *passed) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < end; first += 64) {
        uint64_t chosen = 0;
        for (uint32_t i = 0; i < 64 && first + i < end; i += PC_BLOCK)
            chosen |= (uint64_t)KERNEL(sieve_block)(block++, &fan, has_sides) << i;
        for (; chosen; chosen &= chosen - 1) passed[count++] = first + lowest_bit_of_64(chosen);
    }
    return count;
}

/* May also pass the unused lanes of the last block. */
static KERNEL_TARGET void KERNEL(sieve_blocks)(LegSieve *sieve, const FloatFan *fan, uint32_t end) {
    sieve->passed.count = sieve->has_sides ? KERNEL(sieve_places)(sieve->blocks.at, *fan, true, end, sieve->passed.at)
                                           : KERNEL(sieve_places)(sieve->blocks.at, *fan, false, end, sieve->passed.at);
}
