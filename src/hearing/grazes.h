/* Legs that run right through a third corner. Whether such a leg touches it depends on which way its bends step from
 * their corners, so both ways are tried.
 *
 * A taut, level path has no need of this: it can bend at the third corner, by no angle and at no cost. */
#ifndef PERCEPTION_HEARING_GRAZES_H
#define PERCEPTION_HEARING_GRAZES_H

#include "hearing/sound.h"

/* Sets `may_graze` of the waiting legs from `first` on, which all start at `from`. False when memory runs out. */
bool pc_mark_grazing_legs(Sound *sound, Vec2 from, uint32_t first);

/* Raises `share` to the best that the leg has with its bends stepped to either side. A stop is NULL where that end is
 * no bend. False when memory runs out. */
bool pc_sidestep_leg(Sound *sound, const Leg *leg, const Stop *from, const Stop *to, double *share);

#endif
