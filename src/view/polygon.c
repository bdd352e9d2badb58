#include "view/polygon.h"

#include "base/predicates.h"

void pc_polygon_begin(Polygon2 *polygon, Allocator *allocator, double range) {
    PC_ASSERT(range >= 0);
    polygon->corners.count = 0;
    polygon->allocator = allocator;
    polygon->weld_distance = range * 1e-14;
    polygon->out_of_memory = false;
}

static void reverse_corners(Vec2 *corners, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        Vec2 swapped = corners[i];
        corners[i] = corners[count - 1 - i];
        corners[count - 1 - i] = swapped;
    }
}

bool pc_polygon_end(Polygon2 *polygon, uint32_t first) {
    PC_ASSERT(first <= polygon->corners.count);
    Vec2 *corners = polygon->corners.at;
    uint32_t count = polygon->corners.count;
    if (count > 1 && corners_coincide(polygon, corners[0], corners[count - 1])) count--;
    for (uint32_t i = count; i-- > 0;) {
        if (is_eye(corners[i])) first = i;
    }
    if (first > 0 && first < count) {
        /* Three reversals rotate the array in place. */
        reverse_corners(corners, first);
        reverse_corners(corners + first, count - first);
        reverse_corners(corners, count);
    }
    polygon->corners.count = count > 1 ? count : 0;
    return !polygon->out_of_memory;
}

double pc_polygon_area(const Vec2 *corners, uint32_t count) {
    double twice_area = 0;
    for (uint32_t i = 0; i < count; i++) twice_area += v2_cross(corners[i], corners[i + 1 < count ? i + 1 : 0]);
    return fabs(twice_area) / 2;
}

bool pc_polygon_contains(const Vec2 *corners, uint32_t count, Vec2 point, double tolerance) {
    PC_ASSERT(tolerance >= 0);
    bool inside = false;
    for (uint32_t i = 0; i < count; i++) {
        Vec2 p = corners[i], q = corners[i + 1 < count ? i + 1 : 0];
        if (minimum(p.y, q.y) > point.y + tolerance || maximum(p.y, q.y) < point.y - tolerance) continue;
        if (segment_distance_squared(p, q, point) <= tolerance * tolerance) return true;
        inside ^= passes_right_of(p, q, point);
    }
    return inside;
}
