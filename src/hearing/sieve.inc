/* The kernel of sieve.c. */

PC_INLINE KERNEL_TARGET Lanes KERNEL(sieve_cross)(Lanes x, Lanes y, Lanes other_x, Lanes other_y) {
    return LANES(sub)(LANES(mul)(x, other_y), LANES(mul)(y, other_x));
}

/* Not negative if `a` and `b` have the same sign. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(sieve_same_side)(Lanes a, Lanes b) {
    return LANES(max)(LANES(min)(a, b), LANES(sub)(LANES(all)(0), LANES(max)(a, b)));
}

/* May also pass the unused lanes of the last block. */
static KERNEL_TARGET void KERNEL(sieve_blocks)(LegSieve *sieve, const FloatFan *given) {
    const FloatFan fan = *given;
    const SieveBlock *block = sieve->blocks.at;
    uint32_t *passed = sieve->passed.at, count = 0, pending = 0;
    for (uint32_t first = 0, end = sieve->count; first < end; first += PC_BLOCK, block++) {
        uint32_t chosen = 0;
        for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
            Lanes x = LANES(sub)(LANES(load)(block->x + i), LANES(all)(fan.x));
            Lanes y = LANES(sub)(LANES(load)(block->y + i), LANES(all)(fan.y));
            Lanes here[2], there[2], ahead[2];
            PC_UNROLL
            for (int side = 0; side < 2; side++) {
                here[side] = KERNEL(sieve_cross)(x, y, LANES(all)(fan.sides[side][0]), LANES(all)(fan.sides[side][1]));
                there[side] = KERNEL(sieve_cross)(x, y, LANES(load)(block->sides[side][0] + i),
                                                  LANES(load)(block->sides[side][1] + i));
                ahead[side] = LANES(add)(LANES(mul)(x, LANES(all)(fan.normals[side][0])),
                                         LANES(mul)(y, LANES(all)(fan.normals[side][1])));
            }
            Lanes aside =
                LANES(min)(KERNEL(sieve_same_side)(here[0], here[1]), KERNEL(sieve_same_side)(there[0], there[1]));
            aside = LANES(min)(aside, LANES(min)(ahead[0], ahead[1]));
            Lanes left = LANES(mul)(LANES(load)(block->longest + i), LANES(all)(fan.share));
            left = LANES(sub)(LANES(min)(left, LANES(all)(fan.longest)), LANES(all)(fan.length));
            Lanes squared = LANES(add)(LANES(mul)(x, x), LANES(mul)(y, y));
            chosen |= (LANES(at_most)(LANES(all)(fan.least_aside), aside) &
                       LANES(at_most)(squared, LANES(mul)(left, LANES(abs)(left))))
                      << i;
        }
        pending |= chosen << first % 32;
        if ((first + PC_BLOCK) % 32 != 0 && first + PC_BLOCK < end) continue;
        for (; pending; pending &= pending - 1) passed[count++] = first / 32 * 32 + lowest_bit(pending);
    }
    sieve->passed.count = count;
}
