/* An update: observers look, then what they saw is committed and its events are queued. */
#ifndef PERCEPTION_SENSE_UPDATE_H
#define PERCEPTION_SENSE_UPDATE_H

#include "sense/look.h"

/* `budget` is PC_NONE for no limit. If memory runs out (false) or the host does not return, nothing has changed. */
bool pc_world_update(World *world, const Host *host, double dt, uint32_t budget);

#endif
