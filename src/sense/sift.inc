/* The kernels of sift.c. */

/* How many of RANK_WINDOW candidates are of this run and older than the target. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(count_older)(const float *runs, const float *targets, float run, float target) {
    uint32_t older = 0;
    for (unsigned i = 0; i < RANK_WINDOW; i += LANES_WIDTH) {
        older |= (LANES(at_most)(LANES(load)(runs + i), LANES(all)(run)) &
                  LANES(at_most)(LANES(load)(targets + i), LANES(all)(target - 1)))
                 << i;
    }
    return count_bits(older);
}

/* Sorts each observer's run of candidates. A target is placed by counting those older, which has no branch to
 * mispredict. Ranks are under 2^24, so they are exact as floats. */
static KERNEL_TARGET void KERNEL(order_runs)(CandidateArray *candidates, float *keys) {
    Candidate *at = candidates->at;
    uint32_t count = candidates->count;
    float *runs = keys, *targets = keys + count + RANK_WINDOW;
    for (uint32_t i = 0, run = 0; i < count; i++) {
        run += at[i].observer != at[i - (i > 0)].observer;
        runs[i] = (float)(int32_t)run;
        targets[i] = (float)(int32_t)at[i].target;
    }
    for (uint32_t i = count; i < count + RANK_WINDOW; i++) runs[i] = targets[i] = FLT_MAX;

    for (uint32_t i = 0, start = 0; i < count; i++) {
        uint32_t observer = at[i].observer;
        start += (i - start) & -(uint32_t)(at[i - (i > 0)].observer != observer);
        uint32_t place = start + KERNEL(count_older)(runs + start, targets + start, runs[i], targets[i]);
        if (runs[start + RANK_WINDOW] == runs[i]) {
            if (start + LONGEST_COUNTED_RUN < count && at[start + LONGEST_COUNTED_RUN].observer == observer) {
                while (i + 1 < count && at[i + 1].observer == observer) i++;
                sort_candidates(at + start, i + 1 - start);
                continue;
            }
            for (uint32_t window = start + RANK_WINDOW; runs[window] == runs[i]; window += RANK_WINDOW)
                place += KERNEL(count_older)(runs + window, targets + window, runs[i], targets[i]);
        }
        at[place].target = (uint32_t)(int32_t)targets[i];
    }
}
