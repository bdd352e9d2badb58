/* Two ways to read geometry out of a shape without knowing its kind: as a horizontal cross-section made of edges and
 * discs, or as triangles. */
#ifndef PERCEPTION_SHAPE_SECTION_H
#define PERCEPTION_SHAPE_SECTION_H

#include "base/front_to_back.h"

/* The gentlest slope allowed for, as run over rise. An eye that rests on it, within the tolerance in height, may be
 * this many tolerances from the contour line. */
#define GENTLEST_SLOPE 1024

/* A request for a cross-section, with the callbacks that receive it. Callers embed it as the first member of their own
 * state. */
typedef struct Section {
    Search search; /* centred on the eye; a shape may omit what is in a box that this rejects */
    double level;  /* the height of the cutting plane */
    void (*edge)(struct Section *section, Vec2 p, Vec2 q);
    void (*disc)(struct Section *section, Vec2 centre, double radius);
    bool eye_is_on_face;  /* set by a shape with no inside, when a face lies in the plane under the eye */
    bool wants_far_sides; /* if false, a shape may omit sides that face away from the eye */
} Section;

/* Where an edge crosses the plane at height `z`. The result has the same bits whichever end is given first. */
static inline Vec2 edge_at_height(Vec3 a, Vec3 b, double z) {
    Vec3 low = a.z < b.z ? a : b, high = a.z < b.z ? b : a;
    return v2_mul_add(v3_xy(low), v3_xy(v3_sub(high, low)), clamped((z - low.z) / (high.z - low.z), 0, 1));
}

/* A request for the triangles of a shape that reach between two heights, in world space. The callback may be given
 * others too. */
typedef struct TriangleQuery {
    Search *search;
    double bottom, top;
    void (*face)(struct TriangleQuery *faces, const Vec3 corners[3]);
} TriangleQuery;

#endif
