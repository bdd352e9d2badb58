/* The kernel of shadows.c. */

/* For each of PC_BLOCK rows, the columns from `first` to before `end`. */
typedef struct {
    int32_t first[PC_BLOCK], end[PC_BLOCK];
} KERNEL(RowRuns);

/* Finds the runs that may be in a shadow, and those that surely are. */
PC_INLINE KERNEL_TARGET void KERNEL(find_shadow_runs)(const ShadowCaster *caster, const Shadow *shadow, int first_row,
                                                      KERNEL(RowRuns) * outer, KERNEL(RowRuns) * inner) {
    const Lanes zero = LANES(all)(0), width = LANES(all)((float)caster->mask.columns);
    for (unsigned lane = 0; lane < PC_BLOCK; lane += LANES_WIDTH) {
        const Lanes y = LANES(add)(LANES(all)((float)(first_row - caster->eye.y)), LANES(load)(lane_numbers + lane));
        Lanes outer_first = zero, outer_end = width, inner_first = zero, inner_end = width;
        for (const ShadowBorder *border = shadow->borders; border < shadow->borders + shadow->border_count; border++) {
            const Lanes shift = LANES(mul)(LANES(all)(border->lean), y), inside = LANES(all)(border->inside);
            const Lanes outer_x = LANES(add)(LANES(all)(border->outer_start), shift);
            const Lanes inner_x = LANES(add)(LANES(all)(border->inner_start), shift);
            outer_first = LANES(max)(outer_first, LANES(min)(outer_x, inside));
            outer_end = LANES(min)(outer_end, LANES(max)(outer_x, inside));
            inner_first = LANES(max)(inner_first, LANES(min)(inner_x, inside));
            inner_end = LANES(min)(inner_end, LANES(max)(inner_x, inside));
        }
        LANES(store_whole)(outer->first + lane, LANES(min)(outer_first, width));
        LANES(store_whole)(outer->end + lane, LANES(max)(outer_end, zero));
        LANES(store_whole)(inner->first + lane, LANES(min)(inner_first, width));
        LANES(store_whole)(inner->end + lane, caster->is_sure ? LANES(max)(inner_end, zero) : zero);
    }
}

static KERNEL_TARGET void KERNEL(draw_shadow_rows)(const ShadowCaster *caster, const Shadow *shadow) {
    const ShadowMask *mask = &caster->mask;
    /* Whole blocks, so that one shadow's stores line up with the next one's loads. */
    for (int row = shadow->first_row / PC_BLOCK * PC_BLOCK; row <= shadow->last_row; row += PC_BLOCK) {
        KERNEL(RowRuns) outer, inner;
        KERNEL(find_shadow_runs)(caster, shadow, row, &outer, &inner);
        if (mask->row_words == 1) {
            LANES(set_runs)(mask->doubtful + row, outer.first, outer.end);
            LANES(clear_runs)(mask->open + row, inner.first, inner.end);
            continue;
        }
        for (int i = 0; i < PC_BLOCK; i++) {
            const size_t start = (size_t)(row + i) * (size_t)mask->row_words;
            for (int word = outer.first[i] / MASK_WORD_CELLS; word * MASK_WORD_CELLS < outer.end[i]; word++) {
                mask->doubtful[start + (size_t)word] |= mask_word_between(word, outer.first[i], outer.end[i]);
                mask->open[start + (size_t)word] &= ~mask_word_between(word, inner.first[i], inner.end[i]);
            }
        }
    }
}
