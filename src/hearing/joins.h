/* min_gap: straight pieces that close the cracks between obstacles. */
#ifndef PERCEPTION_HEARING_JOINS_H
#define PERCEPTION_HEARING_JOINS_H

#include "hearing/sound.h"

/* Adds an edge from each corner to the nearest point of each other obstacle within min_gap. It stops once there are
 * more than PC_MAX_SOUND_EDGES. The outline is indexed. False when memory runs out. */
bool pc_outline_join_gaps(const Sound *sound, SoundOutline *outline);

#endif
