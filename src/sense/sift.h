/* Rules out in bulk the candidates for which one line decides. Each stage goes through them all with no branch on an
 * answer, and none calls the game. */
#ifndef PERCEPTION_SENSE_SIFT_H
#define PERCEPTION_SENSE_SIFT_H

#include "sense/world.h"

/* Drops those that are the observer itself and, if `by_lines`, those that one line shows to be unseen. Puts each
 * observer's others in order of age. False when memory runs out. */
bool pc_sift_candidates(World *world, bool by_lines);

#endif
