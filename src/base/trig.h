/* Trigonometry in degrees, from plain arithmetic: libm's differs between platforms, and lockstep games would drift. */
#ifndef PERCEPTION_BASE_TRIG_H
#define PERCEPTION_BASE_TRIG_H

#include "base/vec.h"

#define PC_RADIANS_PER_DEGREE 0.017453292519943295769
#define PC_DEGREES_PER_RADIAN 57.295779513082320877

/* The cosine and sine of any finite angle. Exact at multiples of 90, and equal in size at odd multiples of 45. */
Vec2 pc_cos_sin(double degrees);

/* The angle of (x, y) from +x toward +y, in (-180, 180]; 0 for the origin. */
double pc_atan2(double y, double x);

/* The angle between two vectors, 0 to 180; 0 if either is zero. */
double pc_angle_between(Vec3 a, Vec3 b);

/* The same angle in [0, 360). */
double pc_wrap_degrees(double degrees);

/* `v` turned about the unit vector `axis`, from +x toward +y when that is +z. */
Vec3 pc_rotated(Vec3 v, Vec3 axis, double degrees);

#endif
