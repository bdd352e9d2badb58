/* The places where a path may bend: a tiny step from each corner, in each wedge between the edges that meet there.
 *
 * A bend is clear of every surface by more than the tolerance, and legs are traced through the real obstacles. So a
 * path cannot slip through a joint, whatever is made of the corner. */
#ifndef PERCEPTION_HEARING_BENDS_H
#define PERCEPTION_HEARING_BENDS_H

#include "hearing/sound.h"

#define BEND_STEP 1024 /* in tolerances */

/* Adds the bends of one corner to scratch->bends, and tells its sieve which legs they accept. False when memory runs
 * out. */
bool pc_find_bends(Sound *sound, uint32_t corner);

/* One that lies right on its corner, and that any leg may use. */
static inline Bend plain_bend(const Sound *sound, Vec2 corner, double clearance) {
    Bend bend;
    PC_ZERO(bend);
    bend.corner = corner;
    bend.point = v2_at_height(corner, sound->level);
    bend.clearance = clearance;
    bend.first_route = bend.only_for_ear = PC_NONE;
    return bend;
}

#endif
