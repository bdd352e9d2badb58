#include "placement/overlap.h"

/* The state of one overlap test, which receives the shape's cross-section. Its footprint is shrunk by the tolerance, so
 * whatever touches that overlaps the real one. */
typedef struct OverlapTest {
    Section section; /* first, so that callbacks can cast back to this struct */
    Footprint footprint;
    bool found;
    Vec2 where; /* in the footprint's local space */
} OverlapTest;

/* Receives a shape's triangles for an OverlapTest. */
typedef struct FaceOverlapTest {
    TriangleQuery faces;
    OverlapTest *test;
} FaceOverlapTest;

static bool no_overlap_yet(Search *search, Box2 box) {
    (void)box;
    return !((const OverlapTest *)search)->found;
}

static void overlap_local_edge(OverlapTest *test, Vec2 p, Vec2 q) {
    if (!test->found) test->found = pc_footprint_touches_segment(&test->footprint, p, q, &test->where);
}

static void overlap_edge(Section *section, Vec2 p, Vec2 q) {
    OverlapTest *test = (OverlapTest *)section;
    overlap_local_edge(test, footprint_to_local(&test->footprint, p), footprint_to_local(&test->footprint, q));
}

static void overlap_disc(Section *section, Vec2 centre, double radius) {
    OverlapTest *test = (OverlapTest *)section;
    Vec2 local = footprint_to_local(&test->footprint, centre);
    test->where = pc_footprint_nearest(&test->footprint, local);
    test->found = v2_length(v2_sub(local, test->where)) <= radius;
}

/* Clips a triangle to the building's heights. What is left overlaps if an edge touches the footprint, or if it contains
 * the footprint's centre. */
static void overlap_face(TriangleQuery *faces, const Vec3 corners[3]) {
    OverlapTest *test = ((const FaceOverlapTest *)faces)->test;
    Patch patch, above;
    patch.count = 3;
    for (int i = 0; i < 3; i++)
        patch.corners[i] = v2_at_height(footprint_to_local(&test->footprint, v3_xy(corners[i])), corners[i].z);
    pc_patch_clip(&patch, v3(0, 0, -1), -faces->bottom, &above);
    pc_patch_clip(&above, v3(0, 0, 1), minimum(faces->top, 1e300), &patch);
    for (int i = 0, previous = patch.count - 1; i < patch.count; previous = i++) {
        overlap_local_edge(test, v3_xy(patch.corners[previous]), v3_xy(patch.corners[i]));
    }
    if (test->found || !pc_patch_contains(&patch, v2(0, 0))) return;
    test->found = true;
    test->where = v2(0, 0);
}

/* Returns the tolerance. `largest` is the other shape's largest coordinate. */
static double start_overlap_test(OverlapTest *test, const Footprint *footprint, double largest) {
    Box2 area = footprint_bounds(footprint);
    double tolerance = 4 * PC_SURFACE_EPSILON * maximum(box2_max_abs(area), largest);
    Section section = {{footprint->centre, area, no_overlap_yet}, 0, overlap_edge, overlap_disc, false, false};
    test->section = section;
    test->footprint = footprint_grown(*footprint, -tolerance);
    test->found = false;
    test->where = v2(0, 0);
    return tolerance;
}

bool pc_building_overlaps(const Footprint *footprint, double bottom, double top, const Shape *shape, Vec2 *where) {
    OverlapTest test;
    double tolerance = start_overlap_test(&test, footprint, maximum(box2_max_abs(shape->bounds), fabs(bottom)));
    bottom += tolerance;
    top -= tolerance;
    if (shape->type->faces) {
        /* Terrain is solid below, so a face above the building overlaps it too. */
        FaceOverlapTest faces = {{&test.section.search, bottom, shape->type->locate ? HUGE_VAL : top, overlap_face},
                                 &test};
        shape->type->faces(shape, &faces.faces);
    } else if (shape_bottom(shape) <= top && shape_top(shape) >= bottom) {
        /* An upright shape has the same cross-section at every height, and a sphere is widest at the height nearest its
         * centre. */
        test.section.level = clamped(shape->position.z, bottom, maximum(top, bottom));
        test.found = shape_locate(shape, v2_at_height(footprint->centre, test.section.level)) != LOCATION_OUTSIDE;
        if (!test.found) shape->type->section(shape, &test.section);
    }
    *where = footprint_to_world(footprint, test.where);
    return test.found;
}

bool pc_building_overlaps_disc(const Footprint *footprint, Vec2 centre, double radius, Vec2 *where) {
    OverlapTest test;
    start_overlap_test(&test, footprint, v2_max_abs(centre));
    overlap_disc(&test.section, centre, radius);
    *where = footprint_to_world(footprint, test.where);
    return test.found;
}
