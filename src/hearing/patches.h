/* The ground around a noise is cut into square patches, which are kept until an obstacle changes in them.
 *
 * Which patches a search takes, and what is in them, depends only on the noise and the obstacles as they are now. So a
 * kept patch gives the same answer as a new one. */
#ifndef PERCEPTION_HEARING_PATCHES_H
#define PERCEPTION_HEARING_PATCHES_H

#include "hearing/sound.h"

/* Fills scratch->patches, with their outlines and bends, and scratch->joins. While the edges are more than
 * PC_MAX_SOUND_EDGES, `reach` is halved. False when memory runs out. */
bool pc_gather_patches(Sound *sound, double *reach);

void pc_patch_cache_free(PatchCache *cache, Allocator *allocator);

#endif
