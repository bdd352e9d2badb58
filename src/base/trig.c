#include "base/trig.h"

#include "base/trig_series.h"

PC_INLINE double polynomial(const double *terms, size_t count, double x) {
    double sum = terms[count - 1];
    PC_UNROLL
    for (size_t i = count - 1; i > 0; i--) sum = sum * x + terms[i - 1];
    return sum;
}

PC_INLINE Vec2 cos_sin_within_45(double degrees) {
    if (fabs(degrees) == 45) return v2(sqrt(0.5), degrees > 0 ? sqrt(0.5) : -sqrt(0.5));
    double x = degrees * PC_RADIANS_PER_DEGREE, square = x * x;
    return v2(1 - (square / 2 - square * square * polynomial(cosine_terms, PC_COUNT(cosine_terms), square)),
              x + x * square * polynomial(sine_terms, PC_COUNT(sine_terms), square));
}

/* simd/cos_sin.inc takes the same steps, and must give the same bits. */
Vec2 pc_cos_sin(double degrees) {
    if (fabs(degrees) > LARGEST_PLAIN_ANGLE) degrees = fmod(degrees, 360);
    int quarters = (int)(degrees * (1.0 / 90) + copysign(0.5, degrees));
    Vec2 rest = cos_sin_within_45(degrees - 90.0 * quarters); /* the subtraction is exact */
    /* Subtracting from zero, unlike negating, never gives -0. */
    const double cycle[5] = {rest.y + 0, rest.x, 0 - rest.y, 0 - rest.x, rest.y + 0};
    unsigned quarter = (unsigned)quarters & 3u;
    return v2(cycle[quarter + 1], cycle[quarter]);
}

/* For a ratio from 0 to 1: the angle of the nearest eighth, plus a Taylor series for the angle from there. */
static double atan_within_45(double ratio) {
    static const double eighths[] = {0.0,
                                     7.125016348901798,
                                     14.036243467926479,
                                     20.556045219583464,
                                     26.56505117707799,
                                     32.005383208083494,
                                     36.86989764584402,
                                     41.18592516570965,
                                     45.0};
    static const double series[] = {-1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11, 1.0 / 13};
    int eighth = (int)(ratio * 16 + 1) / 2;
    double near_ratio = eighth / 8.0;
    double rest = (ratio - near_ratio) / (1 + ratio * near_ratio), square = rest * rest;
    return eighths[eighth] +
           (rest + rest * square * polynomial(series, PC_COUNT(series), square)) * PC_DEGREES_PER_RADIAN;
}

double pc_atan2(double y, double x) {
    double across = fabs(y), along = fabs(x);
    if (across == 0) return x < 0 ? 180 : 0;
    double angle = across <= along ? atan_within_45(across / along) : 90 - atan_within_45(along / across);
    if (x < 0) angle = 180 - angle;
    return y < 0 && angle < 180 ? 0 - angle : angle;
}

double pc_angle_between(Vec3 a, Vec3 b) {
    a = v3_safely_scaled(a);
    b = v3_safely_scaled(b);
    return pc_atan2(v3_length(v3_cross(a, b)), v3_dot(a, b));
}

double pc_wrap_degrees(double degrees) {
    degrees = fmod(degrees, 360);
    if (degrees < 0) degrees += 360;
    return degrees < 360 ? degrees + 0 : 0;
}

/* Rodrigues' formula, arranged so that the part along the axis comes through untouched. */
Vec3 pc_rotated(Vec3 v, Vec3 axis, double degrees) {
    Vec2 turn = pc_cos_sin(degrees);
    Vec3 along = v3_scale(axis, v3_dot(axis, v));
    return v3_add(along, v3_add(v3_scale(v3_sub(v, along), turn.x), v3_scale(v3_cross(axis, v), turn.y)));
}
