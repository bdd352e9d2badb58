#include "placement/top_faces.h"

#include "base/bits.h"
#include "shape/mesh/triangle.h"
#include "simd/double.h"

/* Receives the triangles of one mesh. */
typedef struct FaceCollector {
    TriangleQuery faces; /* first, so that the callback can cast back to this struct */
    const GroundQuery *query;
    const Obstacle *mesh;
    PlacementScratch *scratch;
    Allocator *allocator;
    bool out_of_memory;
} FaceCollector;

/* The left of the edge from p to q. Two faces that share an edge get the very same line, so no crack opens. */
static HalfPlane left_of_edge(Vec2 p, Vec2 q) {
    Vec2 normal = v2(p.y - q.y, q.x - p.x);
    normal = v2_scale(normal, 1 / v2_length(normal));
    HalfPlane side = {normal, -(v2_dot(normal, p) + v2_dot(normal, q)) / 2};
    return side;
}

static void set_face_side(FaceSides *sides, int index, HalfPlane side) {
    sides->normal_x[index] = side.normal.x;
    sides->normal_y[index] = side.normal.y;
    sides->offset[index] = side.offset;
}

static void collect_ground_face(TriangleQuery *faces, const Vec3 corners[3]) {
    FaceCollector *collector = (FaceCollector *)faces;
    const Footprint *footprint = collector->query->footprint;
    Vec3 normal = triangle_normal(corners);
    GroundFace face;
    face.lowest = minimum(minimum(corners[0].z, corners[1].z), corners[2].z);
    face.highest = maximum(maximum(corners[0].z, corners[1].z), corners[2].z);
    if (is_upright(normal) || face.lowest > faces->top) return;
    bool is_reversed = normal.z < 0;
    uint32_t outside = 15;
    for (int i = 0; i < 3; i++) {
        face.corners[i] = point_to_local(footprint, corners[is_reversed ? 2 - i : i]);
        outside &= footprint_outcode(footprint, face.corners[i]);
    }
    if (outside) return;

    PC_ZERO(face.sides);
    face.mesh = collector->mesh;
    face.normal = v3_scale(normal, is_reversed ? -1 : 1);
    face.gradient = v2_unrotate(v2_scale(v3_xy(normal), -1 / normal.z), footprint->rotation);
    face.tolerance = maximum(collector->query->tolerance, shape_tolerance(obstacle_shape(face.mesh), v3(0, 0, 0)));
    for (int i = 0; i < 3; i++) {
        Vec2 p = v3_xy(face.corners[i]), q = v3_xy(face.corners[(i + 1) % 3]);
        if (v2_length(v2_sub(q, p)) == 0) return;
        set_face_side(&face.sides, i, left_of_edge(p, q));
    }
    PatchFace entry = {collector->scratch->faces.count, 7};
    double steepness = v2_length(face.gradient);
    if (face.highest > faces->top && steepness > 0) {
        HalfPlane below_limit = {v2_scale(face.gradient, -1 / steepness),
                                 (faces->top - ground_face_height(&face, v2(0, 0))) / steepness};
        set_face_side(&face.sides, 3, below_limit);
        face.highest = maximum(collector->query->limit, face.lowest);
        entry.crossing_sides = 15;
    }
    collector->out_of_memory |= !ARRAY_PUSH(collector->allocator, collector->scratch->faces, face) ||
                                !ARRAY_PUSH(collector->allocator, collector->scratch->patch_faces, entry);
}

bool pc_collect_ground_faces(const GroundQuery *query, const Obstacle *mesh, PlacementScratch *scratch,
                             Allocator *allocator) {
    PC_ASSERT(obstacle_kind(mesh) == SHAPE_MESH);
    const Shape *shape = obstacle_shape(mesh);
    Search search = {query->footprint->centre, footprint_bounds(query->footprint), NULL};
    FaceCollector collector = {{&search, -HUGE_VAL, shape_storey_limit(shape, query->limit), collect_ground_face},
                               query,
                               mesh,
                               scratch,
                               allocator,
                               false};
    shape->type->faces(shape, &collector.faces);
    return !collector.out_of_memory;
}

/* The least and the greatest depth of a patch's corners in a half-plane. */
PC_INLINE Interval patch_depths(const Patch *patch, HalfPlane side) {
    Interval depths = {HUGE_VAL, -HUGE_VAL};
    for (int i = 0; i < patch->count; i++) {
        double depth = half_plane_depth(side, v3_xy(patch->corners[i]));
        depths.enter = minimum(depths.enter, depth);
        depths.leave = maximum(depths.leave, depth);
    }
    return depths;
}

/* Whether a face lies wholly outside one of the borders. */
PC_INLINE bool face_is_outside(const GroundFace *face, NewBorders borders) {
    double least = HUGE_VAL;
    for (int border = 0; border < borders.count; border++) {
        double deepest = -HUGE_VAL;
        PC_UNROLL
        for (int i = 0; i < 3; i++)
            deepest = maximum(deepest, half_plane_depth(borders.at[border], v3_xy(face->corners[i])));
        least = minimum(least, deepest);
    }
    return least <= face->tolerance / 2;
}

/* How a patch lies against each side of a face, within the face's tolerance: a bit per side. */
typedef struct SideBits {
    uint32_t holds_patch, excludes_patch, holds_middle;
} SideBits;

#define KERNELS "placement/top_faces.inc"
#include "simd/instantiate.inc"

/* How far a point is inside the nearest of the sides that cross the patch; negative outside the face. */
PC_INLINE double depth_in_face(const GroundFace *face, uint32_t crossing_sides, Vec2 at, unsigned *nearest) {
    double least = HUGE_VAL;
    PC_UNROLL
    for (unsigned i = 0; i < FACE_SIDES; i++) {
        const double depths[] = {HUGE_VAL, half_plane_depth(face_side(&face->sides, i), at)};
        const double depth = depths[crossing_sides >> i & 1];
        *nearest = depth < least ? i : *nearest;
        least = minimum(depth, least);
    }
    return least;
}

/* Whether `cover`, which spans the patch, hides a face in all of it. Of two at one height, the older mesh's shows. */
static bool face_is_hidden(const GroundFace *face, const GroundFace *cover, const Patch *patch) {
    double rounding = 16 * maximum(face->tolerance, PC_SURFACE_EPSILON * fabs(face->highest));
    double allowed = face->mesh->serial < cover->mesh->serial ? -rounding : rounding;
    if (face->highest - cover->lowest <= allowed) return true;
    double over_face = -HUGE_VAL, over_patch = -HUGE_VAL;
    for (int i = 0; i < 3; i++)
        over_face = maximum(over_face, face->corners[i].z - ground_face_height(cover, v3_xy(face->corners[i])));
    if (over_face <= allowed) return true;
    for (int i = 0; i < patch->count; i++) {
        Vec2 at = v3_xy(patch->corners[i]);
        over_patch = maximum(over_patch, ground_face_height(face, at) - ground_face_height(cover, at));
    }
    return over_patch <= allowed;
}

/* Finds the line at which a face rises through `cover`. False unless that crosses the patch. */
static bool find_faces_crossing(const GroundFace *face, const GroundFace *cover, const Patch *patch, HalfPlane *line) {
    Vec2 difference = v2_sub(face->gradient, cover->gradient);
    double steepness = v2_length(difference);
    if (steepness == 0) return false;
    line->normal = v2_scale(difference, 1 / steepness);
    line->offset = (ground_face_height(face, v2(0, 0)) - ground_face_height(cover, v2(0, 0))) / steepness;
    Interval depths = patch_depths(patch, *line);
    return depths.enter < -face->tolerance && depths.leave > face->tolerance;
}

/* Drops from the last run what `cover` hides, if it is not NULL, and chooses a line to split along: that of the face
 * nearest to the patch's middle, so that the parts are about equal. */
static void split_at_nearest_face(PlacementScratch *scratch, uint32_t run_start, const GroundFace *cover,
                                  const Patch *patch, Vec2 middle, TopFaces *found) {
    uint32_t kept = run_start;
    double nearest = HUGE_VAL;
    for (uint32_t i = run_start; i < scratch->patch_faces.count; i++) {
        PatchFace entry = scratch->patch_faces.at[i];
        const GroundFace *face = &scratch->faces.at[entry.face];
        if (cover && face != cover && face_is_hidden(face, cover, patch)) continue;
        scratch->patch_faces.at[kept++] = entry;
        HalfPlane line;
        double distance;
        if (entry.crossing_sides) {
            unsigned side = 0;
            distance = fabs(depth_in_face(face, entry.crossing_sides, middle, &side));
            line = face_side(&face->sides, side);
        } else if (cover && face != cover && find_faces_crossing(face, cover, patch, &line)) {
            distance = fabs(half_plane_depth(line, middle));
        } else {
            continue;
        }
        if (distance >= nearest) continue;
        nearest = distance;
        found->needs_split = true;
        found->split = line;
    }
    scratch->patch_faces.count = kept;
}

bool pc_narrow_ground_faces(PlacementScratch *scratch, Allocator *allocator, uint32_t first, const Patch *patch,
                            NewBorders borders, TopFaces *found) {
    uint32_t run_start = scratch->patch_faces.count;
    PC_ASSERT(first <= run_start);
    PC_ZERO(*found);
    if (first == run_start) return true;
    if (!ARRAY_RESERVE(allocator, scratch->patch_faces, (size_t)run_start + (run_start - first))) return false;
    Vec2 middle = v3_xy(pc_patch_middle(patch));
    const uint32_t top = BEST_KERNEL(keep_entering_faces)(scratch, first, patch, borders, middle);
    const uint32_t top_sides = top == NO_INDEX ? 0 : scratch->patch_faces.at[top].crossing_sides;
    if (top != NO_INDEX) found->top = &scratch->faces.at[scratch->patch_faces.at[top].face];
    if (!top_sides) {
        split_at_nearest_face(scratch, run_start, found->top, patch, middle, found);
        return true;
    }
    /* The face on top is cut out first, since it hides the most. */
    unsigned side = 0;
    depth_in_face(found->top, top_sides, middle, &side);
    found->needs_split = true;
    found->split = face_side(&found->top->sides, side);
    return true;
}
