/* Vectors, boxes and segments. Inside the core x and y lie on the ground and z is up, whatever the game's axes. */
#ifndef PERCEPTION_BASE_VEC_H
#define PERCEPTION_BASE_VEC_H

#include "base/config.h"
#include "base/limits.h"

typedef struct Vec2 {
    double x, y;
} Vec2;

typedef struct Vec3 {
    double x, y, z;
} Vec3;

typedef struct Box2 {
    Vec2 low, high;
} Box2;

/* An area of the ground, between two heights that may be infinite. */
typedef struct Box3 {
    Box2 area;
    double bottom, top;
} Box3;

/* Unlike fmin and fmax these compile to one instruction. No NaN reaches the core. */
static inline double minimum(double a, double b) { return a < b ? a : b; }
static inline double maximum(double a, double b) { return a > b ? a : b; }
static inline double clamped(double value, double low, double high) { return minimum(maximum(value, low), high); }
static inline int least_of(int a, int b) { return a < b ? a : b; }
static inline int greatest_of(int a, int b) { return a > b ? a : b; }
static inline int sign_of(double value) { return (value > 0) - (value < 0); }

/* An inclusive upper limit, widened by the rounding that is allowed for. */
static inline double with_tolerance(double limit) { return limit * (1 + PC_RATIO_EPSILON); }
static inline double squared_with_tolerance(double limit) { return with_tolerance(limit) * with_tolerance(limit); }

/* The cell, of `count` in a row, that holds `position` (measured in cells), or the nearest one. */
static inline int nearest_cell(double position, int count) { return (int)clamped(position, 0, count - 1); }

static inline Vec2 v2(double x, double y) {
    Vec2 v = {x, y};
    return v;
}

static inline Vec2 v2_add(Vec2 a, Vec2 b) { return v2(a.x + b.x, a.y + b.y); }
static inline Vec2 v2_sub(Vec2 a, Vec2 b) { return v2(a.x - b.x, a.y - b.y); }
static inline Vec2 v2_scale(Vec2 a, double k) { return v2(a.x * k, a.y * k); }
static inline Vec2 v2_mul_add(Vec2 from, Vec2 step, double t) { return v2_add(from, v2_scale(step, t)); }
static inline double v2_dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
static inline double v2_cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
static inline double v2_length(Vec2 a) { return sqrt(v2_dot(a, a)); }
static inline double v2_max_abs(Vec2 a) { return maximum(fabs(a.x), fabs(a.y)); }
static inline bool v2_equal(Vec2 a, Vec2 b) { return a.x == b.x && a.y == b.y; }

/* `rotation` is a cosine and a sine, from +x toward +y. */
static inline Vec2 v2_rotate(Vec2 a, Vec2 rotation) {
    return v2(a.x * rotation.x - a.y * rotation.y, a.x * rotation.y + a.y * rotation.x);
}
static inline Vec2 v2_unrotate(Vec2 a, Vec2 rotation) { return v2_rotate(a, v2(rotation.x, -rotation.y)); }

static inline Vec3 v3(double x, double y, double z) {
    Vec3 v = {x, y, z};
    return v;
}

static inline Vec2 v3_xy(Vec3 a) { return v2(a.x, a.y); }
static inline Vec3 v2_at_height(Vec2 a, double z) { return v3(a.x, a.y, z); }
static inline Vec3 v3_add(Vec3 a, Vec3 b) { return v3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline Vec3 v3_sub(Vec3 a, Vec3 b) { return v3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline Vec3 v3_scale(Vec3 a, double k) { return v3(a.x * k, a.y * k, a.z * k); }
static inline Vec3 v3_divide(Vec3 a, double k) { return v3(a.x / k, a.y / k, a.z / k); }
static inline Vec3 v3_mul_add(Vec3 from, Vec3 step, double t) { return v3_add(from, v3_scale(step, t)); }
static inline double v3_dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double v3_length(Vec3 a) { return sqrt(v3_dot(a, a)); }
static inline double v3_max_abs(Vec3 a) { return maximum(v2_max_abs(v3_xy(a)), fabs(a.z)); }
static inline bool v3_equal(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
static inline bool v3_is_zero(Vec3 a) { return a.x == 0 && a.y == 0 && a.z == 0; }
static inline Vec3 v3_rotate(Vec3 a, Vec2 rotation) { return v2_at_height(v2_rotate(v3_xy(a), rotation), a.z); }
static inline Vec3 v3_unrotate(Vec3 a, Vec2 rotation) { return v2_at_height(v2_unrotate(v3_xy(a), rotation), a.z); }

static inline Vec3 v3_cross(Vec3 a, Vec3 b) {
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* `a` times the power of two that brings its largest component into [2^(exponent - 1), 2^exponent): the very same
 * direction, at a size of the caller's choosing. */
static inline Vec3 v3_rescaled(Vec3 a, int exponent) {
    int now = 0;
    (void)frexp(v3_max_abs(a), &now);
    return v3(ldexp(a.x, exponent - now), ldexp(a.y, exponent - now), ldexp(a.z, exponent - now));
}

/* The same direction at a size whose fourth power neither overflows nor vanishes. */
static inline Vec3 v3_safely_scaled(Vec3 a) {
    double largest = v3_max_abs(a);
    return largest > 1e-50 && largest < 1e50 ? a : v3_rescaled(a, 0);
}

/* Zero stays zero. */
static inline Vec3 v3_normalized(Vec3 a) {
    a = v3_safely_scaled(a);
    double length = v3_length(a);
    return length > 0 ? v3_divide(a, length) : a;
}

static inline Box2 box2(Vec2 low, Vec2 high) {
    Box2 box = {low, high};
    return box;
}

static inline Box2 box2_empty(void) { return box2(v2(HUGE_VAL, HUGE_VAL), v2(-HUGE_VAL, -HUGE_VAL)); }
static inline Vec2 box2_centre(Box2 box) { return v2_scale(v2_add(box.low, box.high), 0.5); }
static inline Vec2 box2_size(Box2 box) { return v2_sub(box.high, box.low); }
static inline double box2_max_abs(Box2 box) { return maximum(v2_max_abs(box.low), v2_max_abs(box.high)); }

static inline Box2 box2_union(Box2 a, Box2 b) {
    return box2(v2(minimum(a.low.x, b.low.x), minimum(a.low.y, b.low.y)),
                v2(maximum(a.high.x, b.high.x), maximum(a.high.y, b.high.y)));
}

static inline Box2 box2_intersection(Box2 a, Box2 b) {
    return box2(v2(maximum(a.low.x, b.low.x), maximum(a.low.y, b.low.y)),
                v2(minimum(a.high.x, b.high.x), minimum(a.high.y, b.high.y)));
}

static inline Box2 box2_with(Box2 box, Vec2 point) { return box2_union(box, box2(point, point)); }
static inline Box2 box2_spanning(Vec2 a, Vec2 b) { return box2_with(box2(a, a), b); }

static inline Box2 box2_grown(Box2 box, double margin) {
    return box2(v2(box.low.x - margin, box.low.y - margin), v2(box.high.x + margin, box.high.y + margin));
}

static inline Box2 box2_around(Vec2 centre, double radius) { return box2_grown(box2(centre, centre), radius); }

static inline bool box2_overlaps(Box2 a, Box2 b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

static inline bool box2_contains(Box2 box, Vec2 point) { return box2_overlaps(box, box2(point, point)); }

static inline double box2_distance_squared(Box2 box, Vec2 point) {
    Vec2 gap = v2_sub(v2(clamped(point.x, box.low.x, box.high.x), clamped(point.y, box.low.y, box.high.y)), point);
    return v2_dot(gap, gap);
}

static inline Box3 box3(Box2 area, double bottom, double top) {
    Box3 box = {area, bottom, top};
    return box;
}

static inline Box3 box3_empty(void) { return box3(box2_empty(), HUGE_VAL, -HUGE_VAL); }

static inline Box3 box3_spanning(const Vec3 *a, const Vec3 *b) {
    return box3(box2_spanning(v3_xy(*a), v3_xy(*b)), minimum(a->z, b->z), maximum(a->z, b->z));
}

static inline Box3 box3_union(Box3 a, Box3 b) {
    return box3(box2_union(a.area, b.area), minimum(a.bottom, b.bottom), maximum(a.top, b.top));
}

static inline double box3_max_abs(Box3 box) {
    return maximum(box2_max_abs(box.area), maximum(fabs(box.bottom), fabs(box.top)));
}

static inline Box3 box3_grown(Box3 box, double margin) {
    return box3(box2_grown(box.area, margin), box.bottom - margin, box.top + margin);
}

static inline bool box3_overlaps(Box3 a, Box3 b) {
    return box2_overlaps(a.area, b.area) && a.bottom <= b.top && b.bottom <= a.top;
}

/* The two corners that bound a box as it is seen from the origin, which is outside it; from +x toward +y. */
PC_INLINE void box2_silhouette(Box2 box, Vec2 corners[2]) {
    const double xs[] = {box.low.x, box.high.x}, ys[] = {box.low.y, box.high.y};
    int right = box.low.x > 0, left = box.high.x < 0;
    int above = box.low.y > 0, below = box.high.y < 0;
    corners[0] = v2(xs[above | (left & !below)], ys[left | (below & !right)]);
    corners[1] = v2(xs[below | (left & !above)], ys[right | (below & !left)]);
}

/* An order of segments that depends on nothing but their ends. */
static inline bool segment_precedes(Vec2 p, Vec2 q, Vec2 other_p, Vec2 other_q) {
    if (p.x != other_p.x) return p.x < other_p.x;
    if (p.y != other_p.y) return p.y < other_p.y;
    return q.x != other_q.x ? q.x < other_q.x : q.y < other_q.y;
}

static inline double segment_distance_squared(Vec2 p, Vec2 q, Vec2 point) {
    Vec2 edge = v2_sub(q, p), offset = v2_sub(point, p);
    double along = v2_dot(offset, edge), length_squared = v2_dot(edge, edge), across = v2_cross(edge, offset);
    if (along > 0 && along < length_squared) return across * across / length_squared;
    if (along > 0) offset = v2_sub(point, q);
    return v2_dot(offset, offset);
}

PC_INLINE bool segment_is_near_origin(Vec2 p, Vec2 q, double tolerance) {
    Vec2 along = v2_sub(q, p);
    double line_offset = v2_cross(p, along);
    return line_offset * line_offset <= tolerance * tolerance * v2_dot(along, along) &&
           segment_distance_squared(p, q, v2(0, 0)) <= tolerance * tolerance;
}

#endif
