/* Signs that rounding cannot change. Each is first tried in plain doubles with an error bound, and worked out in
 * full only when too close to call (Shewchuk, "Adaptive Precision Floating-Point Arithmetic", 1997). */
#ifndef PERCEPTION_BASE_PREDICATES_H
#define PERCEPTION_BASE_PREDICATES_H

#include "base/vec.h"

#define PC_MAX_PRODUCTS 48

/* The sign of left[0] * right[0] + left[1] * right[1] + ..., computed exactly. */
int pc_sign_of_products(const double *left, const double *right, int count);

int pc_orientation_in_full(Vec2 a, Vec2 b, Vec2 c);

/* 1 if a, b, c turn from +x toward +y, -1 if the other way, 0 if they are in line. */
static inline int orientation(Vec2 a, Vec2 b, Vec2 c) {
    double left = (b.x - a.x) * (c.y - a.y), right = (b.y - a.y) * (c.x - a.x);
    if (fabs(left - right) > 4e-16 * (fabs(left) + fabs(right))) return sign_of(left - right);
    return pc_orientation_in_full(a, b, c);
}

/* Whether the edge from p to q crosses the ray from `point` along +x. An outline that does so an odd number of times
 * surrounds the point. */
static inline bool passes_right_of(Vec2 p, Vec2 q, Vec2 point) {
    return (p.y > point.y) != (q.y > point.y) && (orientation(p, q, point) > 0) == (q.y > p.y);
}

/* The sign of the volume (b - a) . ((c - a) x (d - a)), always worked out in full. */
int pc_volume_sign(Vec3 a, Vec3 b, Vec3 c, Vec3 d);

#endif
