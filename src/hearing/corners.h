/* The corners of an outline at which a path may bend. */
#ifndef PERCEPTION_HEARING_CORNERS_H
#define PERCEPTION_HEARING_CORNERS_H

#include "hearing/sound.h"

/* Fills scratch->corners and their sieve, for paths to these ears that are at most `longest`. Most corners are never
 * reached, so their bends are left to pc_find_bends. False when memory runs out. */
bool pc_list_corners(Sound *sound, const Ear *ears, uint32_t ear_count, double longest);

#endif
