/* A line against one two-sided triangle. */
#ifndef PERCEPTION_SHAPE_MESH_TRIANGLE_H
#define PERCEPTION_SHAPE_MESH_TRIANGLE_H

#include "shape/near_miss.h"

/* A trace's line in a mesh's local space. */
typedef struct LocalLine {
    Vec3 from, to, step;
    double tolerance; /* at its ends */
    double tolerance_along;
} LocalLine;

/* Whether the line touches the triangle between its ends. If so, gives the range of t and the normal, which is zero if
 * the line lies in the plane. A triangle of zero area is never touched. */
bool pc_intersect_triangle(const LocalLine *line, const Vec3 corners[3], Interval *interval, Vec3 *normal);

/* Whether a point that lies in the triangle's plane is in or on it. */
bool pc_triangle_contains(const Vec3 corners[3], Vec3 point, double tolerance);

static inline Vec3 triangle_normal(const Vec3 corners[3]) {
    return v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
}

#endif
