/* A footprint is the rectangle or disc of ground that a building covers, and a patch is a convex piece of it. Patches
 * are in the footprint's local space, where it is centred on the origin and not rotated. */
#ifndef PERCEPTION_PLACEMENT_FOOTPRINT_H
#define PERCEPTION_PLACEMENT_FOOTPRINT_H

#include "base/vec.h"

typedef struct Footprint {
    Vec2 centre, rotation; /* the rotation is a cosine and a sine */
    Vec2 half;             /* half extents; both are the radius if it is round */
    bool is_round;
} Footprint;

static inline Vec2 footprint_to_local(const Footprint *footprint, Vec2 point) {
    return v2_unrotate(v2_sub(point, footprint->centre), footprint->rotation);
}
static inline Vec2 footprint_to_world(const Footprint *footprint, Vec2 local) {
    return v2_add(footprint->centre, v2_rotate(local, footprint->rotation));
}

/* Converts x and y to local space, and keeps z. */
PC_INLINE Vec3 point_to_local(const Footprint *footprint, Vec3 point) {
    return v2_at_height(footprint_to_local(footprint, v3_xy(point)), point.z);
}

static inline Footprint footprint_grown(Footprint footprint, double margin) {
    footprint.half = v2(maximum(footprint.half.x + margin, 0), maximum(footprint.half.y + margin, 0));
    return footprint;
}

static inline Box2 footprint_bounds(const Footprint *footprint) {
    Vec2 half = footprint->half, turn = v2(fabs(footprint->rotation.x), fabs(footprint->rotation.y));
    if (!footprint->is_round) half = v2(half.x * turn.x + half.y * turn.y, half.x * turn.y + half.y * turn.x);
    return box2(v2_sub(footprint->centre, half), v2_add(footprint->centre, half));
}

/* The point of the footprint nearest to a given point. Both are in local space. */
Vec2 pc_footprint_nearest(const Footprint *footprint, Vec2 local);

/* Whether the footprint touches a segment in local space. If so, `where` is a point on both. */
bool pc_footprint_touches_segment(const Footprint *footprint, Vec2 p, Vec2 q, Vec2 *where);

#define PATCH_MAX_CORNERS 16

/* A convex polygon that may have no area, with a height at each corner. */
typedef struct Patch {
    int count;
    Vec3 corners[PATCH_MAX_CORNERS];
} Patch;

/* The footprint's rectangle, or the square around a disc, wound from +x toward +y. */
void pc_footprint_patch(const Footprint *footprint, Patch *patch);

/* Clips a patch to the half-space dot(normal, corner) <= limit. This may add one corner; `patch` must have room for
 * it. */
void pc_patch_clip(const Patch *patch, Vec3 normal, double limit, Patch *kept);

/* The Cohen-Sutherland outcode of a point in local space: a bit for each side of the footprint's rectangle that it is
 * outside. */
static inline uint32_t footprint_outcode(const Footprint *footprint, Vec3 at) {
    Vec2 half = footprint->half;
    return (uint32_t)((at.x < -half.x) | (at.y < -half.y) << 1 | (at.x > half.x) << 2 | (at.y > half.y) << 3);
}

/* Clips a patch in place against the sides named by an outcode. */
void pc_patch_clip_to_sides(Patch *patch, const Footprint *footprint, uint32_t sides);

/* Whether a patch contains a point. Meaningful only if the patch has some area. */
bool pc_patch_contains(const Patch *patch, Vec2 point);

/* The mean of the corners. */
Vec3 pc_patch_middle(const Patch *patch);

/* Measurements of the part of a planar patch that lies on a footprint. For a rectangle that is all of it; for a disc,
 * the part inside the circle. */
typedef struct ClippedPatch {
    double area;
    Vec3 centroid, lowest, highest;
} ClippedPatch;

/* Measures a patch that lies within the footprint's rectangle and whose height changes by `gradient`. False if the part
 * on the footprint is a sliver no wider than the tolerance. */
bool pc_patch_measure(const Footprint *footprint, const Patch *patch, Vec2 gradient, double tolerance,
                      ClippedPatch *clipped);

#endif
