/* The faces of a one-way wall block only what starts on one side of them. */
#ifndef PERCEPTION_SHAPE_ONE_WAY_H
#define PERCEPTION_SHAPE_ONE_WAY_H

#include "base/vec.h"

/* Whether `start` is on one side of the line from p to q: 1 is the side that +y is on when p to q is +x, and -1 the
 * other. A point within the tolerance of that line is on neither, and an edge of no length has no sides. Where a sight
 * line ends plays no part, so lines, rays and views from one point all meet the same faces. */
static inline bool starts_on_side(Vec3 start, Vec2 p, Vec2 q, int side) {
    Vec2 edge = v2_sub(q, p);
    double offset = side * v2_cross(edge, v2_sub(v3_xy(start), p));
    double tolerance = PC_SURFACE_EPSILON * maximum(v3_max_abs(start), maximum(v2_max_abs(p), v2_max_abs(q)));
    return offset > 0 && offset > tolerance * v2_length(edge);
}

#endif
