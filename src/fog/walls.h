/* The cells of a fog that are centred in a solid. Nothing sees their centres, so they are judged by the solid's face.
 */
#ifndef PERCEPTION_FOG_WALLS_H
#define PERCEPTION_FOG_WALLS_H

#include "fog/fog_pass.h"

/* Adds such a cell to the fog's `walls` if an observer sees a neighbouring cell, and no other obstacle hides from it
 * the face that the solid turns to that neighbour. Call once every observer has revealed its cells. */
void pc_fog_show_walls(FogPass *pass);

#endif
