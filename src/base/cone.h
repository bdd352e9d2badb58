/* Whether a direction lies within an angle of another, with no inverse trigonometry and so no NaN. */
#ifndef PERCEPTION_BASE_CONE_H
#define PERCEPTION_BASE_CONE_H

#include "base/trig.h"

/* The cosine and sine of half an opening angle, widened by the rounding that is allowed for. */
typedef struct Cone {
    double cosine, sine;
} Cone;

static inline Cone cone_of(double fov) {
    Vec2 half = pc_cos_sin(minimum(fov / 2 + PC_ANGLE_EPSILON, 180));
    Cone cone = {half.x, half.y};
    return cone;
}

/* Whether the cone holds a vector, given its part along the axis and the square of its part across. Every cone holds
 * the zero vector. */
static inline bool cone_contains_parts(Cone cone, double along, double across_squared) {
    double beside = across_squared * (cone.cosine * cone.cosine), rim = along * along * (cone.sine * cone.sine);
    return cone.cosine >= 0 ? (along >= 0) & (beside <= rim) : (along >= 0) | (beside >= rim);
}

static inline bool cone_contains(Cone cone, Vec3 axis, Vec3 offset) {
    Vec3 across = v3_cross(axis, offset);
    return cone_contains_parts(cone, v3_dot(axis, offset), v3_dot(across, across));
}

#endif
