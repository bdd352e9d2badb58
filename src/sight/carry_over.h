/* Keeps the contacts of the observers that do not look in an update. */
#ifndef PERCEPTION_SIGHT_CARRY_OVER_H
#define PERCEPTION_SIGHT_CARRY_OVER_H

#include "sight/sight_pass.h"

/* Merges into `next` the old contacts of the observers that are not due, where both agents are still there. Lists in
 * `differences` the parts in which the result may differ from the old contacts. False when memory runs out. */
bool pc_carry_over(const SightPass *pass);

#endif
