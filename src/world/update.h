/* An update: observers look and listen, and then what they perceived is committed and its events are queued. */
#ifndef PERCEPTION_WORLD_UPDATE_H
#define PERCEPTION_WORLD_UPDATE_H

#include "world/context.h"

/* `budget` is PC_NONE for no limit. If memory runs out (false) or a callback does not return, nothing has changed. */
bool pc_update_world(World *world, Context *context, const Callbacks *callbacks, double dt, uint32_t budget);

#endif
