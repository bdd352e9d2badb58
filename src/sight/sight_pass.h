/* What the parts of one update's looking share. */
#ifndef PERCEPTION_SIGHT_SIGHT_PASS_H
#define PERCEPTION_SIGHT_SIGHT_PASS_H

#include "base/sort.h"
#include "sight/broad_phase.h"
#include "sight/narrow_phase.h"
#include "sight/schedule.h"
#include "sight/target_tree.h"

/* Some of the old contacts, and the new ones that take their place. */
typedef struct ContactRange {
    uint32_t old_first, old_end, new_first, new_end;
} ContactRange;

/* Working memory, kept between updates so that a steady one allocates nothing. All zeros is valid. */
typedef struct SightScratch {
    /* These are worked out from the agents and their profiles, and are kept while those stay the same. */
    uint64_t agents_version, profiles_version;
    bool is_classified, is_grouped;
    ObserverList due;
    IndexArray grouped, group_starts; /* the due observers by class, and then all of those that look by age */

    BroadPhase broad_phase;
    TargetTree trees[MAX_TARGET_SETS];
    NarrowPhase narrow_phase;
    ARRAY(uint8_t) clearances;
    IndexArray spatial_order, spatial_starts;
    Candidates candidates, nearby;
    ARRAY(SortItem) by_distance;
    ContactArray next, spare;        /* `next` is the result */
    ARRAY(ContactRange) differences; /* outside these, `next` is the same as the old contacts */
} SightScratch;

typedef struct SightPass {
    SightQuery query;
    BroadQuery broad;
    SightScratch *scratch;
    Allocator *allocator;
} SightPass;

void pc_sight_scratch_free(SightScratch *scratch, Allocator *allocator);

/* Looks at some of the scratch's candidates, and appends a contact to `next` for each that is seen. With `by_age` the
 * rules are called, oldest observer and target first. False when memory runs out. */
bool pc_look_at_candidates(const SightPass *pass, uint32_t first, uint32_t count, bool by_age);

#endif
