/* The outline of a view: a polygon, every point of which can be reached in a straight line from the eye. */
#ifndef PERCEPTION_QUERY_OUTLINE_H
#define PERCEPTION_QUERY_OUTLINE_H

#include "base/array.h"
#include "base/vec.h"

/* Corners are measured from the eye, and go from left to right. If the eye is one of them, it is the first. */
typedef struct Outline {
    ARRAY(Vec2) corners;
    Allocator *allocator;
    double slack; /* corners nearer each other than this are one */
    bool out_of_memory;
} Outline;

static inline bool is_eye(Vec2 corner) { return corner.x == 0 && corner.y == 0; }

void pc_outline_begin(Outline *outline, Allocator *allocator, double range);

static inline bool corners_coincide(const Outline *outline, Vec2 a, Vec2 b) {
    return v2_largest(v2_sub(a, b)) <= outline->slack;
}

PC_INLINE void outline_add(Outline *outline, Vec2 corner) {
    uint32_t count = outline->corners.count;
    if (count > 0 && corners_coincide(outline, outline->corners.at[count - 1], corner)) return;
    if (!ARRAY_PUSH(outline->allocator, outline->corners, corner)) outline->out_of_memory = true;
}

/* Closes the outline, starting it at the eye if that is a corner and else at corner `first`. False if memory ran out.
 */
bool pc_outline_end(Outline *outline, uint32_t first);

double pc_outline_area(const Vec2 *corners, uint32_t count);

/* In or on it. */
bool pc_outline_contains(const Vec2 *corners, uint32_t count, Vec2 point, double slack);

#endif
