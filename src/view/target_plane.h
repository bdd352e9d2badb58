/* What a view at a target's height is taken of: a level plane that need not pass through the eye, and the cones in
 * which the eye sees. */
#ifndef PERCEPTION_VIEW_TARGET_PLANE_H
#define PERCEPTION_VIEW_TARGET_PLANE_H

#include "view/viewpoint.h"

/* A zone of a vision, or the beam of a light. */
typedef struct ViewCone {
    double range, fov;
    double vertical_fov; /* negative for none; with one, `fov` is measured on the ground */
} ViewCone;

typedef struct TargetPlane {
    double level;       /* its z */
    Vec3 forward;       /* a unit vector: the axis of every cone */
    bool ignore_height; /* the cones' ranges are measured on the ground */
    uint32_t cone_count;
    ViewCone cones[MAX_SECTORS];
} TargetPlane;

/* The result is a list of patches. Each is a convex quadrilateral between two rays, whose corners are relative to the
 * eye and in this order. Its near corners may be the eye. No two patches overlap. */
enum { PATCH_NEAR_LEFT, PATCH_FAR_LEFT, PATCH_FAR_RIGHT, PATCH_NEAR_RIGHT, PATCH_CORNERS };

#endif
