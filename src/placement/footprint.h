/* The ground that a building covers, and convex patches of it. Patches are in the footprint's own frame: centred and
 * unturned. */
#ifndef PERCEPTION_PLACEMENT_FOOTPRINT_H
#define PERCEPTION_PLACEMENT_FOOTPRINT_H

#include "base/vec.h"

typedef struct Footprint {
    Vec2 centre, turn;
    Vec2 half; /* of its sides; both the radius if it is round */
    bool is_round;
} Footprint;

static inline Vec2 into_footprint(const Footprint *footprint, Vec2 point) {
    return v2_unrotate(v2_sub(point, footprint->centre), footprint->turn);
}
static inline Vec2 out_of_footprint(const Footprint *footprint, Vec2 local) {
    return v2_add(footprint->centre, v2_rotate(local, footprint->turn));
}

static inline Footprint footprint_grown(Footprint footprint, double margin) {
    footprint.half = v2(maximum(footprint.half.x + margin, 0), maximum(footprint.half.y + margin, 0));
    return footprint;
}

static inline Box2 footprint_bounds(const Footprint *footprint) {
    Vec2 half = footprint->half, turn = v2(fabs(footprint->turn.x), fabs(footprint->turn.y));
    if (!footprint->is_round) half = v2(half.x * turn.x + half.y * turn.y, half.x * turn.y + half.y * turn.x);
    return box2(v2_sub(footprint->centre, half), v2_add(footprint->centre, half));
}

/* The point of the footprint nearest to one in its own frame. */
Vec2 pc_footprint_nearest(const Footprint *footprint, Vec2 local);

/* Whether it meets a segment in its own frame, and if so one point where. */
bool pc_footprint_meets(const Footprint *footprint, Vec2 p, Vec2 q, Vec2 *where);

#define PATCH_CORNERS 16

/* A convex polygon that may have no area, with a height at each corner. */
typedef struct Patch {
    int count;
    Vec3 corners[PATCH_CORNERS];
} Patch;

/* The rectangle of the footprint, or round it, turning from +x toward +y. */
void pc_footprint_patch(const Footprint *footprint, Patch *patch);

/* Keeps where dot(normal, corner) <= limit. `kept` is another patch, and `patch` has room for one more corner. */
void pc_patch_clip(const Patch *patch, Vec3 normal, double limit, Patch *kept);

/* A bit for each side of that rectangle that a point is beyond. */
static inline uint32_t sides_passed(const Footprint *footprint, Vec3 at) {
    Vec2 half = footprint->half;
    return (uint32_t)((at.x < -half.x) | (at.y < -half.y) << 1 | (at.x > half.x) << 2 | (at.y > half.y) << 3);
}

/* Cuts a patch of at most 10 corners along those sides. */
void pc_patch_clip_to_sides(Patch *patch, const Footprint *footprint, uint32_t sides);

/* Whether a patch with some area holds a point. */
bool pc_patch_holds(const Patch *patch, Vec2 point);

Vec3 pc_patch_middle(const Patch *patch);

/* The part of a flat patch that lies on a footprint. */
typedef struct Share {
    double area;
    Vec3 centroid, lowest, highest;
} Share;

/* `patch` is within the footprint's rectangle, and its height rises by `gradient`. False if the share has no area to
 * speak of. */
bool pc_share_of(const Footprint *footprint, const Patch *patch, Vec2 gradient, double tolerance, Share *share);

#endif
