/* The approximate method of fog. Each observer's cells are kept until it changes cell, height, vision or (if it has
 * cones) direction, or until the heights around it change. */
#ifndef PERCEPTION_FOG_APPROXIMATE_H
#define PERCEPTION_FOG_APPROXIMATE_H

#include "fog/fog_pass.h"

/* Adds to the fog's `seen` the cells that the scratch's observers see. */
void pc_fog_reveal_approximately(FogPass *pass);

#endif
