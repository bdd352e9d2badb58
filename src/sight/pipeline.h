/* The looking half of an update: chooses the observers, and takes them through the broad and narrow phases. */
#ifndef PERCEPTION_SIGHT_PIPELINE_H
#define PERCEPTION_SIGHT_PIPELINE_H

#include "sight/sight_pass.h"

/* Fills scratch->due, and scratch->next with the sorted contacts that the update leads to: what the due observers see
 * now, and what the others saw last that is still there. `profiles_version` changes whenever a profile does. It changes
 * only scratch memory. False when memory runs out. */
bool pc_update_sight(SightPass *pass, const Clock *clock, double now, uint32_t budget, uint64_t profiles_version);

#endif
