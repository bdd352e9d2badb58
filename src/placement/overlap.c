#include "placement/overlap.h"

/* Its footprint has been shrunk by the tolerance, so that to meet that is to overlap the real one. */
typedef struct Collider {
    Section section; /* first, to lead back here */
    Footprint footprint;
    bool found;
    Vec2 where; /* in the footprint's frame */
} Collider;

typedef struct FaceCollider {
    FaceSearch faces;
    Collider *collider;
} FaceCollider;

static bool still_looking(Search *search, Box2 box) {
    (void)box;
    return !((const Collider *)search)->found;
}

static void meet_local_edge(Collider *collider, Vec2 p, Vec2 q) {
    if (!collider->found) collider->found = pc_footprint_meets(&collider->footprint, p, q, &collider->where);
}

static void meet_edge(Section *section, Vec2 p, Vec2 q) {
    Collider *collider = (Collider *)section;
    meet_local_edge(collider, into_footprint(&collider->footprint, p), into_footprint(&collider->footprint, q));
}

static void meet_disc(Section *section, Vec2 centre, double radius) {
    Collider *collider = (Collider *)section;
    Vec2 local = into_footprint(&collider->footprint, centre);
    collider->where = pc_footprint_nearest(&collider->footprint, local);
    collider->found = v2_length(v2_sub(local, collider->where)) <= radius;
}

static void meet_face(FaceSearch *faces, const Vec3 corners[3]) {
    Collider *collider = ((const FaceCollider *)faces)->collider;
    Patch patch, above;
    patch.count = 3;
    for (int i = 0; i < 3; i++)
        patch.corners[i] = v2_at_height(into_footprint(&collider->footprint, v3_xy(corners[i])), corners[i].z);
    pc_patch_clip(&patch, v3(0, 0, -1), -faces->bottom, &above);
    pc_patch_clip(&above, v3(0, 0, 1), minimum(faces->top, 1e300), &patch);
    for (int i = 0, previous = patch.count - 1; i < patch.count; previous = i++) {
        meet_local_edge(collider, v3_xy(patch.corners[previous]), v3_xy(patch.corners[i]));
    }
    if (collider->found || !pc_patch_holds(&patch, v2(0, 0))) return;
    collider->found = true;
    collider->where = v2(0, 0);
}

static double start_collider(Collider *collider, const Footprint *footprint, double largest) {
    Box2 area = footprint_bounds(footprint);
    double tolerance = 4 * PC_SURFACE_EPSILON * maximum(box2_max_abs(area), largest);
    Section section = {{footprint->centre, area, still_looking}, 0, meet_edge, meet_disc, false, false};
    collider->section = section;
    collider->footprint = footprint_grown(*footprint, -tolerance);
    collider->found = false;
    collider->where = v2(0, 0);
    return tolerance;
}

bool pc_building_overlaps(const Footprint *footprint, double bottom, double top, const Shape *shape, Vec2 *where) {
    Collider collider;
    double tolerance = start_collider(&collider, footprint, maximum(box2_max_abs(shape->bounds), fabs(bottom)));
    bottom += tolerance;
    top -= tolerance;
    if (shape->type->faces) {
        /* Terrain is solid below, so a face above the building overlaps it too. */
        FaceCollider faces = {{&collider.section.search, bottom, shape->type->locate ? HUGE_VAL : top, meet_face},
                              &collider};
        shape->type->faces(shape, &faces.faces);
    } else if (shape_bottom(shape) <= top && shape_top(shape) >= bottom) {
        /* An upright shape is the same at every level, and a sphere is widest at the one nearest its position. */
        collider.section.level = clamped(shape->position.z, bottom, maximum(top, bottom));
        collider.found =
            shape_locate(shape, v2_at_height(footprint->centre, collider.section.level)) != LOCATION_OUTSIDE;
        if (!collider.found) shape->type->section(shape, &collider.section);
    }
    *where = out_of_footprint(footprint, collider.where);
    return collider.found;
}

bool pc_building_overlaps_disc(const Footprint *footprint, Vec2 centre, double radius, Vec2 *where) {
    Collider collider;
    start_collider(&collider, footprint, v2_max_abs(centre));
    meet_disc(&collider.section, centre, radius);
    *where = out_of_footprint(footprint, collider.where);
    return collider.found;
}
