/* The outline of a view: a polygon, every point of which can be reached in a straight line from the eye. */
#ifndef PERCEPTION_VIEW_POLYGON_H
#define PERCEPTION_VIEW_POLYGON_H

#include "base/array.h"
#include "base/vec.h"

/* Corners are measured from the eye, and go from left to right. If the eye is one of them, it is the first. */
typedef struct Polygon2 {
    ARRAY(Vec2) corners;
    Allocator *allocator;
    double tolerance; /* corners nearer each other than this are one */
    bool out_of_memory;
} Polygon2;

static inline bool is_eye(Vec2 corner) { return corner.x == 0 && corner.y == 0; }

void pc_polygon_begin(Polygon2 *polygon, Allocator *allocator, double range);

static inline bool corners_coincide(const Polygon2 *polygon, Vec2 a, Vec2 b) {
    return v2_max_abs(v2_sub(a, b)) <= polygon->tolerance;
}

PC_INLINE void polygon_add_corner(Polygon2 *polygon, Vec2 corner) {
    uint32_t count = polygon->corners.count;
    if (count > 0 && corners_coincide(polygon, polygon->corners.at[count - 1], corner)) return;
    if (!ARRAY_PUSH(polygon->allocator, polygon->corners, corner)) polygon->out_of_memory = true;
}

/* Closes the outline, starting it at the eye if that is a corner and else at corner `first`. False if memory ran out.
 */
bool pc_polygon_end(Polygon2 *polygon, uint32_t first);

double pc_polygon_area(const Vec2 *corners, uint32_t count);

/* In or on it. */
bool pc_polygon_contains(const Vec2 *corners, uint32_t count, Vec2 point, double tolerance);

#endif
