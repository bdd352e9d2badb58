/* The places where a path may bend: a tiny step from each corner, in each wedge between the edges that meet there.
 *
 * A bend is clear of every surface by more than the tolerance, and legs are traced through the real obstacles. So a
 * path cannot slip through a joint, whatever is made of the corner. */
#ifndef PERCEPTION_HEARING_BENDS_H
#define PERCEPTION_HEARING_BENDS_H

#include "hearing/sound.h"

#define BEND_STEP 1024 /* in tolerances */

/* How far from a corner the edges count, where this is the largest coordinate. */
static inline double bend_surroundings(double scale) { return 4 * BEND_STEP * PC_SURFACE_EPSILON * scale; }

/* Adds to a patch the bends of one corner, at which `edge` ends. False when memory runs out. */
bool pc_add_corner_bends(const Sound *sound, SoundPatch *patch, const SoundEdge *edge, Vec2 at);

/* One that lies right on its corner, and that any leg may use. */
static inline Bend plain_bend(Vec2 corner, double clearance) {
    Bend bend = {corner, {{0, 0}, {0, 0}}, corner, 0, clearance, false, false, 0, PC_NONE};
    return bend;
}

#endif
