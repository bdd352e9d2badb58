/* The cells of a fog that one observer can see, by the exact method. */
#ifndef PERCEPTION_FOG_REVEAL_H
#define PERCEPTION_FOG_REVEAL_H

#include "fog/fog_pass.h"

/* Adds those cells to the fog's `seen`. */
void pc_fog_reveal(FogPass *pass, const Agent *observer);

#endif
