/* The steps that removing an agent, an obstacle or a light have in common. Its handle is at index 1. */
#ifndef PERCEPTION_BIND_REMOVAL_H
#define PERCEPTION_BIND_REMOVAL_H

#include "bind/handle.h"

/* Does all that may run out of memory, and so comes before the call to the core. Pushes the world, and returns its
 * index. Runs no Lua. */
int pc_begin_removal(Call call);

/* Takes what the core returned, and raises an error if that is one. `is_released` is false while the core may still
 * return the object's id. */
void pc_end_removal(Call call, int world, Status status, bool is_released);

#endif
