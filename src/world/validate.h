/* Checks every invariant of a world. Test builds run it after each update. */
#ifndef PERCEPTION_WORLD_VALIDATE_H
#define PERCEPTION_WORLD_VALIDATE_H

#include "world/world.h"

/* Without PERCEPTION_CHECKED it does nothing. */
void pc_validate_world(const World *world);

#endif
