/* How strongly the observers of a world would see one target, if none had seen it yet. */
#ifndef PERCEPTION_SIGHT_DANGER_H
#define PERCEPTION_SIGHT_DANGER_H

#include "sight/candidates.h"
#include "sight/narrow_phase.h"

/* All zeros is valid. */
typedef struct DangerScratch {
    IndexArray observers; /* the row of every observer, as of `agents_version` */
    uint64_t agents_version;
    Candidates candidates;
} DangerScratch;

void pc_danger_scratch_free(DangerScratch *scratch, Allocator *allocator);

/* Finds the greatest strength, and the oldest observer that has it; or 0 and NULL. Rules are called by age. False when
 * memory runs out. */
bool pc_find_danger(const SightQuery *query, DangerScratch *scratch, const Agent *target, double *strength,
                    const Agent **observer);

#endif
