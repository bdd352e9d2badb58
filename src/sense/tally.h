/* How many observers of each team see each target: a hash table, whose order nothing reads. */
#ifndef PERCEPTION_SENSE_TALLY_H
#define PERCEPTION_SENSE_TALLY_H

#include "sense/agent.h"

typedef struct TallyEntry {
    const Agent *target;
    uint32_t team;
    uint32_t observers; /* 0 in a free entry */
} TallyEntry;

typedef struct Tally {
    ARRAY(TallyEntry) entries; /* their count is a power of two */
    uint32_t used;
} Tally;

/* Makes room for `more` pairs. False when memory runs out. */
bool pc_tally_reserve(Tally *tally, Allocator *allocator, size_t more);

/* True if this is the team's first observer of the target. */
bool pc_tally_add(Tally *tally, const Agent *target, uint32_t team);

/* True if this was its last. */
bool pc_tally_subtract(Tally *tally, const Agent *target, uint32_t team);

#endif
