/* Works out why an observer does or does not see a target. */
#ifndef PERCEPTION_SIGHT_EXPLAIN_H
#define PERCEPTION_SIGHT_EXPLAIN_H

#include "sight/explanation.h"
#include "sight/narrow_phase.h"

/* Looks now, and changes nothing. False when memory runs out. */
bool pc_explain(const SightQuery *query, const Agent *observer, const Agent *target, Explanation *explanation);

#endif
