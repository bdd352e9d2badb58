/* Updates a fog of war. */
#ifndef PERCEPTION_FOG_FOG_H
#define PERCEPTION_FOG_FOG_H

#include "fog/fog_pass.h"

void pc_fog_scratch_free(FogScratch *scratch, Allocator *allocator);

/* If memory runs out (false) or the game's raycast does not return, no cell has changed its state. */
bool pc_update_fog(FogPass *pass);

#endif
