/* The sum of a hash for each slot of a pool, where only the slots that have changed are hashed again. */
#ifndef PERCEPTION_BASE_RUNNING_SUM_H
#define PERCEPTION_BASE_RUNNING_SUM_H

#include "base/array.h"

typedef struct SumTerm {
    uint64_t value;      /* its part of the total */
    uint64_t contents;   /* for the owner: the hash of arrays that are too long to go through at each change */
    uint32_t generation; /* of the id that `contents` is for; 0 for none */
    bool is_stale;
} SumTerm;

/* All zeros is a sum that has never been asked for. Until it is, changes to slots cost nothing. */
typedef struct RunningSum {
    ARRAY(SumTerm) terms; /* by index. Slots beyond these are new since it was last asked for */
    IndexArray stale;     /* has room for every term */
    uint64_t total;
} RunningSum;

static inline void running_sum_free(RunningSum *sum, Allocator *allocator) {
    ARRAY_FREE(allocator, sum->terms);
    ARRAY_FREE(allocator, sum->stale);
}

/* Call when a slot changes. */
static inline void running_sum_touch(RunningSum *sum, uint32_t index) {
    if (index >= sum->terms.count || sum->terms.at[index].is_stale) return;
    sum->terms.at[index].is_stale = true;
    ARRAY_PUT(sum->stale, index);
}

/* Returns the slot's new value. */
typedef uint64_t SlotHash(const void *user, uint32_t index, SumTerm *term);

/* Brings `total` up to date for a pool of this many slots. False when memory runs out. */
static inline bool running_sum_update(RunningSum *sum, Allocator *allocator, uint32_t slots, SlotHash *hash,
                                      const void *user) {
    const SumTerm unknown = {0, 0, 0, false};
    if (!ARRAY_RESERVE(allocator, sum->terms, slots) || !ARRAY_RESERVE(allocator, sum->stale, slots)) return false;
    if (!PC_FAST_PATHS) sum->total = sum->terms.count = sum->stale.count = 0;
    while (sum->terms.count < slots) {
        ARRAY_PUT(sum->terms, unknown);
        running_sum_touch(sum, sum->terms.count - 1);
    }
    for (; sum->stale.count > 0; sum->stale.count--) {
        const uint32_t index = sum->stale.at[sum->stale.count - 1];
        SumTerm *term = &sum->terms.at[index];
        sum->total -= term->value;
        term->value = hash(user, index, term);
        term->is_stale = false;
        sum->total += term->value;
    }
    return true;
}

#endif
