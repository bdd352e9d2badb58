/* The kernels of simd/cos_sin.c. They round exactly where pc_cos_sin does, and choose between lanes where it branches.
 */

/* Sums a series for each of INTERLEAVED sets of lanes. */
PC_INLINE KERNEL_TARGET void KERNEL(sum_series)(const double *terms, size_t count, const Doubles *x, Doubles *sums) {
    PC_UNROLL
    for (int set = 0; set < INTERLEAVED; set++) sums[set] = DOUBLES(all)(terms[count - 1]);
    PC_UNROLL
    for (size_t i = count - 1; i > 0; i--) {
        PC_UNROLL
        for (int set = 0; set < INTERLEAVED; set++)
            sums[set] = DOUBLES(add)(DOUBLES(mul)(sums[set], x[set]), DOUBLES(all)(terms[i - 1]));
    }
}

/* For numbers under 2^51 in size. Adding 1.5 * 2^52 leaves no bits for a fraction. */
PC_INLINE KERNEL_TARGET Doubles KERNEL(nearest_whole)(Doubles x) {
    Doubles shift = DOUBLES(all)(6755399441055744.0);
    return DOUBLES(sub)(DOUBLES(add)(x, shift), shift);
}

/* The nearest whole number of quarter turns. Halves go away from zero. */
PC_INLINE KERNEL_TARGET Doubles KERNEL(quarter_turns)(Doubles degrees) {
    Doubles zero = DOUBLES(all)(0);
    Doubles raised = DOUBLES(add)(DOUBLES(mul)(DOUBLES(abs)(degrees), DOUBLES(all)(1.0 / 90)), DOUBLES(all)(0.5));
    Doubles whole = KERNEL(nearest_whole)(raised);
    whole = DOUBLES(if_less)(raised, whole, DOUBLES(sub)(whole, DOUBLES(all)(1)), whole);
    return DOUBLES(if_less)(degrees, zero, DOUBLES(sub)(zero, whole), whole);
}

/* Takes the sums of the two series in `cosine` and `sine`, and leaves the results there. */
PC_INLINE KERNEL_TARGET void KERNEL(finish_within_45)(Doubles degrees, Doubles *cosine, Doubles *sine) {
    Doubles x = DOUBLES(mul)(degrees, DOUBLES(all)(PC_RADIANS_PER_DEGREE)), square = DOUBLES(mul)(x, x);
    Doubles cosine_tail = DOUBLES(mul)(DOUBLES(mul)(square, square), *cosine);
    Doubles sine_tail = DOUBLES(mul)(DOUBLES(mul)(x, square), *sine);
    Doubles drop = DOUBLES(sub)(DOUBLES(mul)(square, DOUBLES(all)(0.5)), cosine_tail);

    Doubles zero = DOUBLES(all)(0), diagonal = DOUBLES(all)(sqrt(0.5));
    Doubles signed_diagonal = DOUBLES(if_less)(zero, degrees, diagonal, DOUBLES(sub)(zero, diagonal));
    Doubles off_diagonal = DOUBLES(abs)(DOUBLES(sub)(DOUBLES(abs)(degrees), DOUBLES(all)(45)));
    *cosine = DOUBLES(if_less)(zero, off_diagonal, DOUBLES(sub)(DOUBLES(all)(1), drop), diagonal);
    *sine = DOUBLES(if_less)(zero, off_diagonal, DOUBLES(add)(x, sine_tail), signed_diagonal);
}

/* Chooses by a number of quarter turns from -2 to 2. */
PC_INLINE KERNEL_TARGET Doubles KERNEL(by_quarter)(Doubles quarter, Doubles none, Doubles one, Doubles two,
                                                   Doubles one_back) {
    Doubles size = DOUBLES(abs)(quarter), odd = DOUBLES(if_less)(quarter, DOUBLES(all)(0), one_back, one);
    return DOUBLES(if_less)(size, DOUBLES(all)(0.5), none, DOUBLES(if_less)(size, DOUBLES(all)(1.5), odd, two));
}

PC_INLINE KERNEL_TARGET void KERNEL(store_turned)(Vec2 *results, Doubles quarters, Doubles cosine, Doubles sine) {
    Doubles turns = KERNEL(nearest_whole)(DOUBLES(mul)(quarters, DOUBLES(all)(0.25))), zero = DOUBLES(all)(0);
    Doubles quarter = DOUBLES(sub)(quarters, DOUBLES(mul)(turns, DOUBLES(all)(4)));

    /* Adding to zero and subtracting from it never give -0. */
    Doubles minus_cosine = DOUBLES(sub)(zero, cosine), minus_sine = DOUBLES(sub)(zero, sine);
    sine = DOUBLES(add)(sine, zero);
    Doubles x = KERNEL(by_quarter)(quarter, cosine, minus_sine, minus_cosine, sine);
    Doubles y = KERNEL(by_quarter)(quarter, sine, cosine, minus_sine, minus_cosine);
    DOUBLES(store_pairs)((double *)results, 2, x, y);
}

static KERNEL_TARGET void KERNEL(cos_sin_in_lanes)(const double *degrees, uint32_t count, Vec2 *results) {
    const uint32_t step = INTERLEAVED * DOUBLES_WIDTH, all_lanes = (1u << DOUBLES_WIDTH) - 1;
    PC_ASSERT(count % step == 0);
    for (uint32_t first = 0; first < count; first += step) {
        Doubles quarters[INTERLEAVED], rests[INTERLEAVED], squares[INTERLEAVED];
        uint32_t plain_lanes = all_lanes;
        PC_UNROLL
        for (size_t set = 0; set < INTERLEAVED; set++) {
            Doubles angle = DOUBLES(load)(degrees + first + set * DOUBLES_WIDTH);
            plain_lanes &= DOUBLES(at_most)(DOUBLES(abs)(angle), DOUBLES(all)(LARGEST_PLAIN_ANGLE));
            quarters[set] = KERNEL(quarter_turns)(angle);
            rests[set] = DOUBLES(sub)(angle, DOUBLES(mul)(DOUBLES(all)(90), quarters[set]));
            Doubles x = DOUBLES(mul)(rests[set], DOUBLES(all)(PC_RADIANS_PER_DEGREE));
            squares[set] = DOUBLES(mul)(x, x);
        }
        if (plain_lanes != all_lanes) {
            for (uint32_t i = first; i < first + step; i++) results[i] = pc_cos_sin(degrees[i]);
            continue;
        }
        Doubles cosines[INTERLEAVED], sines[INTERLEAVED];
        KERNEL(sum_series)(cosine_terms, PC_COUNT(cosine_terms), squares, cosines);
        KERNEL(sum_series)(sine_terms, PC_COUNT(sine_terms), squares, sines);
        PC_UNROLL
        for (size_t set = 0; set < INTERLEAVED; set++) {
            KERNEL(finish_within_45)(rests[set], &cosines[set], &sines[set]);
            KERNEL(store_turned)(results + first + set * DOUBLES_WIDTH, quarters[set], cosines[set], sines[set]);
        }
    }
}
