/* Cutting shapes with a level plane. Each hands over its cross-section as edges and discs, so a view needs to know
 * nothing else about it. */
#ifndef PERCEPTION_SHAPE_SECTION_H
#define PERCEPTION_SHAPE_SECTION_H

#include "base/front_to_back.h"

/* Run over rise. An eye on such a slope may be this many times its tolerance from the contour. */
#define GENTLEST_SLOPE 1024

typedef struct Section {
    Search search; /* from the eye; parts in a box that it does not want may be left out, as may sides that face away */
    double level;
    void (*edge)(struct Section *section, Vec2 p, Vec2 q);
    void (*disc)(struct Section *section, Vec2 centre, double radius);
    bool eye_is_on_face; /* set by a shape with no inside, when a face lies in the plane under the eye */
    bool wants_far_sides;
} Section;

/* Where the edge between two points on either side of a level meets it. The same bits whichever is given first. */
static inline Vec2 edge_at_level(Vec3 a, Vec3 b, double level) {
    Vec3 low = a.z < b.z ? a : b, high = a.z < b.z ? b : a;
    return v2_mul_add(v3_xy(low), v3_xy(v3_sub(high, low)), clamped((level - low.z) / (high.z - low.z), 0, 1));
}

/* A search for the triangles of a shape that reach between two heights. Others may be handed over too. */
typedef struct FaceSearch {
    Search *search;
    double bottom, top;
    void (*face)(struct FaceSearch *faces, const Vec3 corners[3]);
} FaceSearch;

#endif
