/* The bends that one search may use. */
#ifndef PERCEPTION_HEARING_STOPS_H
#define PERCEPTION_HEARING_STOPS_H

#include "hearing/sound.h"

/* Fills scratch->stops and their sieve from the patches, with the bends within `reach`, for paths to these ears that
 * are at most `longest`. It may put the ears in another order. False when memory runs out. */
bool pc_list_stops(Sound *sound, Ear *ears, uint32_t ear_count, double reach, double longest);

#endif
