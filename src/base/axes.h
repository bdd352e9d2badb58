/* The game's axes, and how they map to the core's, where z is up. */
#ifndef PERCEPTION_BASE_AXES_H
#define PERCEPTION_BASE_AXES_H

#include "base/trig.h"

typedef enum Axes { AXES_SCREEN, AXES_Z_UP, AXES_Y_UP, AXES_UNITY } Axes;

static inline bool axes_y_is_up(Axes axes) { return axes == AXES_Y_UP || axes == AXES_UNITY; }

/* From the game's axes to the core's, or back: the swap is its own inverse. */
static inline Vec3 axes_swap(Axes axes, Vec3 v) { return axes_y_is_up(axes) ? v3(v.x, v.z, v.y) : v; }

/* 1 where turning from the core's +x toward +y is turning right, else -1. */
static inline double axes_rightward(Axes axes) { return axes == AXES_SCREEN || axes == AXES_Y_UP ? 1 : -1; }

/* 1 where a growing heading turns from the core's +x toward +y, else -1. */
static inline double axes_heading_sign(Axes axes) { return axes_y_is_up(axes) ? -1 : 1; }

/* The unit direction of a heading on the ground, from its cosine and sine. */
static inline Vec2 axes_direction_of(Axes axes, Vec2 cos_sin) {
    return axes_y_is_up(axes) ? v2(cos_sin.y, cos_sin.x) : cos_sin;
}

static inline Vec2 axes_direction(Axes axes, double heading) { return axes_direction_of(axes, pc_cos_sin(heading)); }

/* The rotation, as a cosine and a sine, that takes heading 0 to `heading`. */
static inline Vec2 axes_rotation(Axes axes, double heading) { return pc_cos_sin(heading * axes_heading_sign(axes)); }

/* In [0, 360). */
static inline double axes_heading(Axes axes, Vec2 direction) {
    if (axes_y_is_up(axes)) direction = v2(direction.y, direction.x);
    return pc_wrap_degrees(pc_atan2(direction.y, direction.x));
}

/* The ground angle from `forward` to `offset`, in (-180, 180], positive to the right. */
static inline double axes_bearing(Axes axes, Vec2 forward, Vec2 offset) {
    forward = v3_xy(v3_safely_scaled(v2_at_height(forward, 0)));
    offset = v3_xy(v3_safely_scaled(v2_at_height(offset, 0)));
    double bearing = pc_atan2(v2_cross(forward, offset) * axes_rightward(axes), v2_dot(forward, offset));
    return bearing <= -180 + PC_ANGLE_EPSILON ? 180 : bearing;
}

/* The angle between a normal and up. */
static inline double slope_of(Vec3 normal) { return pc_angle_between(normal, v3(0, 0, 1)); }

#endif
