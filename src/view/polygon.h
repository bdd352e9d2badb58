/* The polygon that a view produces. It is star-shaped: a straight line from the eye reaches every point of it. */
#ifndef PERCEPTION_VIEW_POLYGON_H
#define PERCEPTION_VIEW_POLYGON_H

#include "base/array.h"
#include "base/vec.h"

/* A view's polygon, built one corner at a time. Corners are relative to the eye and ordered from left to right. If the
 * eye is itself a corner, it comes first. */
typedef struct Polygon2 {
    ARRAY(Vec2) corners;
    Allocator *allocator;
    double weld_distance; /* consecutive corners at most this far apart count as one */
    bool out_of_memory;
} Polygon2;

static inline bool is_eye(Vec2 corner) { return corner.x == 0 && corner.y == 0; }

/* Empties the polygon. `range` is the view's, and sets the scale for welding corners. */
void pc_polygon_begin(Polygon2 *polygon, Allocator *allocator, double range);

static inline bool corners_coincide(const Polygon2 *polygon, Vec2 a, Vec2 b) {
    return v2_max_abs(v2_sub(a, b)) <= polygon->weld_distance;
}

/* Appends a corner, unless it coincides with the previous one. */
PC_INLINE void polygon_add_corner(Polygon2 *polygon, Vec2 corner) {
    uint32_t count = polygon->corners.count;
    if (count > 0 && corners_coincide(polygon, polygon->corners.at[count - 1], corner)) return;
    if (!ARRAY_PUSH(polygon->allocator, polygon->corners, corner)) polygon->out_of_memory = true;
}

/* Closes the polygon, and rotates its corners to start at the eye if that is one of them, or else at index `first`.
 * Returns false if memory ran out at any point since pc_polygon_begin. */
bool pc_polygon_end(Polygon2 *polygon, uint32_t first);

double pc_polygon_area(const Vec2 *corners, uint32_t count);

/* Whether a point is inside the polygon, or within `tolerance` of its boundary. */
bool pc_polygon_contains(const Vec2 *corners, uint32_t count, Vec2 point, double tolerance);

#endif
