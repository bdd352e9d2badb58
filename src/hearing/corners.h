/* The corners of an outline at which a path may bend. */
#ifndef PERCEPTION_HEARING_CORNERS_H
#define PERCEPTION_HEARING_CORNERS_H

#include "hearing/sound.h"

/* Lists the corners in a patch's square, and finds their bends. False when memory runs out. */
bool pc_find_patch_bends(const Sound *sound, SoundPatch *patch);

#endif
