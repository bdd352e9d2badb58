/* Pairs of an observer and a target that it might see: what the broad phase hands to the narrow phase. */
#ifndef PERCEPTION_SIGHT_CANDIDATES_H
#define PERCEPTION_SIGHT_CANDIDATES_H

#include "base/array.h"

/* Two arrays of rows, side by side. All zeros is empty. */
typedef struct Candidates {
    IndexArray observers, targets;
    uint32_t count;
} Candidates;

/* False when memory runs out. */
static inline bool candidates_reserve_more(Candidates *candidates, Allocator *allocator, size_t more) {
    return ARRAY_RESERVE(allocator, candidates->observers, candidates->count + more) &&
           ARRAY_RESERVE(allocator, candidates->targets, candidates->count + more);
}

static inline void candidates_put(Candidates *candidates, uint32_t observer, uint32_t target) {
    PC_ASSERT(candidates->count < candidates->observers.capacity && candidates->count < candidates->targets.capacity);
    candidates->observers.at[candidates->count] = observer;
    candidates->targets.at[candidates->count++] = target;
}

static inline void candidates_free(Candidates *candidates, Allocator *allocator) {
    ARRAY_FREE(allocator, candidates->observers);
    ARRAY_FREE(allocator, candidates->targets);
}

#endif
