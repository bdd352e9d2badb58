/* The kernels of simd/cos_sin.c. They round exactly where pc_cos_sin does, and choose between lanes where it branches.
 */

PC_INLINE KERNEL_TARGET Doubles KERNEL(series_at)(const double *terms, size_t count, Doubles x) {
    Doubles sum = DOUBLES(all)(terms[count - 1]);
    PC_UNROLL
    for (size_t i = count - 1; i > 0; i--) sum = DOUBLES(add)(DOUBLES(mul)(sum, x), DOUBLES(all)(terms[i - 1]));
    return sum;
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

PC_INLINE KERNEL_TARGET void KERNEL(cos_sin_within_45)(Doubles degrees, Doubles *cosine, Doubles *sine) {
    Doubles x = DOUBLES(mul)(degrees, DOUBLES(all)(PC_RADIANS_PER_DEGREE)), square = DOUBLES(mul)(x, x);
    Doubles cosine_tail =
        DOUBLES(mul)(DOUBLES(mul)(square, square), KERNEL(series_at)(cosine_terms, PC_COUNT(cosine_terms), square));
    Doubles sine_tail =
        DOUBLES(mul)(DOUBLES(mul)(x, square), KERNEL(series_at)(sine_terms, PC_COUNT(sine_terms), square));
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

static KERNEL_TARGET void KERNEL(cos_sin_in_lanes)(const double *degrees, uint32_t count, Vec2 *results) {
    PC_ASSERT(count % DOUBLES_WIDTH == 0);
    for (uint32_t first = 0; first < count; first += DOUBLES_WIDTH) {
        Doubles angle = DOUBLES(load)(degrees + first), zero = DOUBLES(all)(0);
        if (DOUBLES(at_most)(DOUBLES(abs)(angle), DOUBLES(all)(LARGEST_PLAIN_ANGLE)) != (1u << DOUBLES_WIDTH) - 1) {
            for (uint32_t i = first; i < first + DOUBLES_WIDTH; i++) results[i] = pc_cos_sin(degrees[i]);
            continue;
        }
        Doubles quarters = KERNEL(quarter_turns)(angle), cosine, sine;
        KERNEL(cos_sin_within_45)(DOUBLES(sub)(angle, DOUBLES(mul)(DOUBLES(all)(90), quarters)), &cosine, &sine);
        Doubles turns = KERNEL(nearest_whole)(DOUBLES(mul)(quarters, DOUBLES(all)(0.25)));
        Doubles quarter = DOUBLES(sub)(quarters, DOUBLES(mul)(turns, DOUBLES(all)(4)));

        /* Adding to zero and subtracting from it never give -0. */
        Doubles minus_cosine = DOUBLES(sub)(zero, cosine), minus_sine = DOUBLES(sub)(zero, sine);
        sine = DOUBLES(add)(sine, zero);
        Doubles x = KERNEL(by_quarter)(quarter, cosine, minus_sine, minus_cosine, sine);
        Doubles y = KERNEL(by_quarter)(quarter, sine, cosine, minus_sine, minus_cosine);
        DOUBLES(store_pairs)((double *)(results + first), 2, x, y);
    }
}
