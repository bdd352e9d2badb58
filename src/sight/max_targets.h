/* Observers that see only their nearest few targets. "Nearest" is from eye to eye, and ties go to the oldest. */
#ifndef PERCEPTION_SIGHT_MAX_TARGETS_H
#define PERCEPTION_SIGHT_MAX_TARGETS_H

#include "sight/sight_pass.h"

/* Drops from `next` the contacts that are past their observers' limits. Those from `first` on are grouped by observer.
 * False when memory runs out. */
bool pc_keep_nearest(const SightPass *pass, uint32_t first);

/* Appends to `next` what some observers see, without looking at targets that are too far away to be among their
 * nearest. None has a rule, and their grids are built. False when memory runs out. */
bool pc_look_nearest_first(const SightPass *pass, const uint32_t *observers, uint32_t count);

#endif
