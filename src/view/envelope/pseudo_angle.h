/* A pseudo-angle orders directions as a true angle does, without trigonometry. It runs from 0 to 4 around the diamond
 * |x| + |y| = 1, and is 0 at +x, 1 at +y, 2 at -x and 3 at -y.
 *
 * It takes one correctly rounded division, so corners with integer coordinates that are in line with the eye get
 * exactly the same pseudo-angle, and edges that share a corner leave no gap. */
#ifndef PERCEPTION_VIEW_ENVELOPE_PSEUDO_ANGLE_H
#define PERCEPTION_VIEW_ENVELOPE_PSEUDO_ANGLE_H

#include <float.h>

#include "base/vec.h"

#define FULL_CIRCLE 4.0                                        /* as a pseudo-angle */
#define MAX_PSEUDO_ANGLE (FULL_CIRCLE * (1 - DBL_EPSILON / 2)) /* the largest double below FULL_CIRCLE */

static inline double pseudo_angle(Vec2 v) {
    PC_ASSERT(v.x != 0 || v.y != 0);
    double fraction = v.y / (fabs(v.x) + fabs(v.y));
    static const double starts[] = {0, FULL_CIRCLE, 2, 2}, signs[] = {1, 1, -1, -1}; /* tables avoid two branches */
    int sign_bits = 2 * (v.x < 0) + (v.y < 0);
    return minimum(starts[sign_bits] + signs[sign_bits] * fraction, MAX_PSEUDO_ANGLE);
}

/* The direction at a pseudo-angle. It is not of unit length. */
static inline Vec2 pseudo_angle_direction(double angle) {
    return v2(maximum(1 - angle, angle - 3), maximum(minimum(angle, 2 - angle), angle - FULL_CIRCLE));
}

/* The pseudo-angle from one direction rightward to another, wrapping around if necessary. */
static inline double pseudo_angle_width(double from, double to) {
    return to >= from ? to - from : to - from + FULL_CIRCLE;
}

#endif
