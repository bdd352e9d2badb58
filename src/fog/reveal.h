/* The cells of a fog that one observer can see. */
#ifndef PERCEPTION_FOG_REVEAL_H
#define PERCEPTION_FOG_REVEAL_H

#include "fog/fog_pass.h"

/* Marks those cells as FOG_SEEN_NOW. The observer is active, and has vision. */
void pc_fog_reveal(FogPass *pass, const Agent *observer);

#endif
