/* One ray of a view at a target's height: the stretches of the plane that are seen at one bearing.
 *
 * The upright plane along the ray cuts through the obstacles and the cones. Being seen can begin or end only where the
 * rim of a cone, or the line from the eye past a corner of that cross-section, meets the target's plane. Those
 * distances cut the ray into pieces, and an ordinary sight line to the middle of each piece settles all of it. */
#ifndef PERCEPTION_VIEW_PLANE_RAY_H
#define PERCEPTION_VIEW_PLANE_RAY_H

#include "base/cone.h"
#include "base/status.h"
#include "scene/scene.h"
#include "scene/scratch.h"
#include "shape/trace.h"
#include "view/target_plane.h"

typedef ARRAY(Interval) IntervalArray;

/* All zeros is valid. Every number is a distance on the ground from the eye. */
typedef struct PlaneScratch {
    ARRAY(double) cuts;
    IntervalArray shadows; /* of triangles */
    IntervalArray seen;    /* the results, of several rays */
} PlaneScratch;

/* What the rays of one view share. The scene has been flushed. */
typedef struct PlaneQuery {
    const Scene *scene;
    SceneScratch *scene_scratch;
    PlaneScratch *scratch;
    const Viewpoint *viewpoint;
    const TargetPlane *plane;

    /* Worked out by pc_plane_view. */
    double drop; /* from the eye to the plane, along z */
    double work; /* so far: see PC_MAX_PLANE_WORK */
    Cone cones[MAX_SECTORS], verticals[MAX_SECTORS];
} PlaneQuery;

void pc_plane_scratch_free(PlaneScratch *scratch, Allocator *allocator);

/* Appends to scratch->seen the stretches within `range` that are seen along a unit direction, nearest first. Fails with
 * PC_NO_MEMORY or PC_VIEW_TOO_COSTLY. */
Status pc_cast_plane_ray(PlaneQuery *query, Vec2 direction, double range);

static inline Vec3 point_on_plane(const PlaneQuery *query, Vec2 direction, double distance) {
    return v2_at_height(v2_mul_add(v3_xy(query->viewpoint->eye), direction, distance), query->plane->level);
}

#endif
