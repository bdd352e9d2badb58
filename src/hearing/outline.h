/* The cross-section of what a noise may meet, at the height of the ears. */
#ifndef PERCEPTION_HEARING_OUTLINE_H
#define PERCEPTION_HEARING_OUTLINE_H

#include "hearing/sound.h"

/* Lists the edges in an area, with the joins that min_gap asks for. Those are right from twice min_gap inside its rim.
 * It stops once there are more than PC_MAX_SOUND_EDGES. False when memory runs out. */
bool pc_outline_build(const Sound *sound, SoundOutline *outline, Box2 area);

static inline bool outline_is_full(const SoundOutline *outline) { return outline->edges.count > PC_MAX_SOUND_EDGES; }

/* Ears within `reach`, from the sound's level up to `highest`, have the same paths but for the slope of the first leg.
 * False when memory runs out. */
bool pc_find_highest_alike(const Sound *sound, double reach, double *highest);

#endif
