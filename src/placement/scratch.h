/* Working memory for placement queries. It is kept between queries, so that they seldom allocate. */
#ifndef PERCEPTION_PLACEMENT_SCRATCH_H
#define PERCEPTION_PLACEMENT_SCRATCH_H

#include "placement/footprint.h"
#include "placement/ground.h"
#include "placement/terrain_strip.h"

/* An edge across which the top surface may change, in the footprint's local space. */
typedef struct SplitEdge {
    Vec2 p, q;
    const Shape *shape;
    double grid_spacing; /* for a grid line of a sphere, the spacing of that grid; otherwise 0 */
} SplitEdge;

/* The points on one side of a line. `normal` is a unit vector that points into them. */
typedef struct HalfPlane {
    Vec2 normal;
    double offset;
} HalfPlane;

/* How far a point is inside; negative outside. */
static inline double half_plane_depth(HalfPlane side, Vec2 at) { return v2_dot(side.normal, at) + side.offset; }

#define FACE_SIDES 4

/* The half-planes that bound a face, laid out for SIMD. The last is zero unless the storey limit cuts the face. */
typedef struct FaceSides {
    double normal_x[FACE_SIDES], normal_y[FACE_SIDES], offset[FACE_SIDES];
} FaceSides;

static inline HalfPlane face_side(const FaceSides *sides, unsigned index) {
    HalfPlane side = {{sides->normal_x[index], sides->normal_y[index]}, sides->offset[index]};
    return side;
}

/* A triangle of a mesh that is not vertical, in the footprint's local space. */
typedef struct GroundFace {
    Vec3 corners[3]; /* wound from +x toward +y */
    FaceSides sides;
    Vec2 gradient;
    double lowest, highest; /* of its part within the limit */
    double tolerance;       /* lengths up to this are taken for rounding error */
    Vec3 normal;            /* upward, in world space */
    const Obstacle *mesh;
} GroundFace;

/* The height of a face's plane. */
static inline double ground_face_height(const GroundFace *face, Vec2 at) {
    return face->corners[0].z + v2_dot(face->gradient, v2_sub(at, v3_xy(face->corners[0])));
}

/* A face that reaches into a patch. */
typedef struct PatchFace {
    uint32_t face;           /* its index */
    uint32_t crossing_sides; /* a bit for each side that crosses the patch; 0 if it spans the patch */
} PatchFace;

typedef struct StackRun {
    uint32_t first, end;
} StackRun;

/* A patch that waits to be measured. It waits in an array, since recursion could take over 100 KB of the C stack. */
typedef struct PendingPatch {
    Patch patch;
    HalfPlane border;               /* along which it was cut from its parent, if it has one */
    StackRun edges, grounds, faces; /* its parent's, in `split_edges`, `grounds` and `patch_faces` */
    int depth;
    int crossings; /* splits made so far where surfaces cross */
} PendingPatch;

/* All zero bytes is a valid empty scratch. `grounds`, `split_edges` and `patch_faces` are stacks, with a run of entries
 * per level of subdivision. */
typedef struct PlacementScratch {
    ObstacleList obstacles;       /* all that are near the footprint */
    ObstacleList grounds;         /* those that may be on top in a patch, apart from meshes; or all near a map */
    ARRAY(SplitEdge) split_edges; /* the edges that cross a patch */
    ARRAY(GroundFace) faces;      /* of the meshes under the footprint */
    ARRAY(PatchFace) patch_faces; /* those that may be on top in a patch */
    ARRAY(PendingPatch) pending;  /* the last is measured first */

    /* For placement maps: see terrain_sites.c. */
    ARRAY(uint32_t) steep_sums;
    ARRAY(StripRow) strip;
} PlacementScratch;

/* Frees the arrays, and leaves the scratch empty and usable. */
void pc_placement_scratch_free(PlacementScratch *scratch, Allocator *allocator);

#endif
