/* The cross-section of what a noise may meet, at the height of the ears. */
#ifndef PERCEPTION_HEARING_OUTLINE_H
#define PERCEPTION_HEARING_OUTLINE_H

#include "hearing/sound.h"

/* Lists the obstacles within `reach` of the noise, for the two functions below. False when memory runs out. */
bool pc_outline_begin(Sound *sound, double reach);

/* Ears from the sound's level up to this height have the same paths but for the slope of the first leg. */
double pc_outline_highest_alike(const Sound *sound);

/* Lists the edges within a `reach` that is no larger, with the joins that min_gap asks for. While they are more than
 * PC_MAX_SOUND_EDGES, the reach is halved. False when memory runs out. */
bool pc_outline_build(Sound *sound, double reach);

#endif
