/* The cross-section of what a noise may meet, at the height of the ears. */
#ifndef PERCEPTION_HEARING_OUTLINE_H
#define PERCEPTION_HEARING_OUTLINE_H

#include "hearing/sound.h"

/* Lists the edges within `reach` of the noise, with the joins that min_gap asks for. While they are more than
 * PC_MAX_SOUND_EDGES, the reach is halved. False when memory runs out. */
bool pc_outline_build(Sound *sound, double reach);

#endif
