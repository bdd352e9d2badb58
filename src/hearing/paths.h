/* The search for the cheapest path from a noise to each ear, around corners. */
#ifndef PERCEPTION_HEARING_PATHS_H
#define PERCEPTION_HEARING_PATHS_H

#include "hearing/sound.h"

/* Each ear holds the straight line, without joins. It is given the cheapest path, if that costs at most `reach`. The
 * routes that the ears name last until the next search. False when memory runs out. */
bool pc_find_sound_paths(Sound *sound, Ear *ears, uint32_t count, double reach);

void pc_sound_scratch_free(SoundScratch *scratch, Allocator *allocator);

static inline Vec3 route_corner(const Sound *sound, uint32_t route) {
    return v2_at_height(sound->scratch->bends.at[sound->scratch->routes.at[route].bend].corner, sound->level);
}

#endif
