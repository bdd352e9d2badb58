/* The search for the cheapest path from a noise to each ear, around corners. */
#ifndef PERCEPTION_HEARING_PATHS_H
#define PERCEPTION_HEARING_PATHS_H

#include "hearing/sound.h"

/* The ears are sorted by height, and each holds the straight line, without joins. The first so many that can share a
 * search, at least one, are given the cheapest path if that costs at most `reach`, and `count` is lowered to their
 * number. Those may change places. The routes that they name last until the next search. False when memory runs out. */
bool pc_find_sound_paths(Sound *sound, Ear *ears, uint32_t *count, double reach);

void pc_sound_scratch_free(SoundScratch *scratch, Allocator *allocator);

static inline Vec2 route_corner(const Sound *sound, uint32_t route) {
    return sound->scratch->stops.at[sound->scratch->routes.at[route].stop].corner;
}

#endif
