/* The footprint is split recursively along every edge at which the top surface may change, until each patch lies on one
 * plane or over no ground at all. Each patch is then measured exactly. */
#include "placement/ground_subdivide.h"

#include "placement/sphere_cull.h"
#include "placement/split_edges.h"
#include "placement/top_faces.h"

/* A patch with more spheres than this is split along their grids only until it is as small as a grid square. */
#define MAX_GRIDDED_SPHERES 3

#define MAX_SPLIT_DEPTH 100
#define FIRST_HALVING_DEPTH 32 /* from this depth on, every other split is through a patch's middle */
#define MAX_CROSSING_SPLITS 6  /* per patch with no edges; a sphere that meets other ground would split forever */
#define CORNER_INSET 1e-7      /* corners are sampled this fraction of the way to the patch's middle */
#define FEW_GROUNDS 16         /* up to this many are quicker to sample than to cull */

/* The state of the recursion. */
typedef struct GroundWalker {
    GroundQuery query;
    PlacementScratch *scratch;
    Allocator *allocator;
    uint32_t first_ground;      /* scratch->grounds from this index on may be on top in the current patch */
    uint32_t first_face;        /* and so may scratch->patch_faces from this one on */
    const GroundFace *top_face; /* of the meshes, in the patch being measured; may be NULL */
    bool out_of_memory;
} GroundWalker;

/* The two parts of a patch, and the side of the dividing line that each lies on. */
typedef struct PatchParts {
    Patch patches[2];
    HalfPlane borders[2];
} PatchParts;

/* Splits a patch along the line dot(normal, point) = limit. False unless both parts are wider than the tolerance. With
 * `parts` NULL, it only tests that. */
static bool split_patch(const Patch *patch, Vec2 normal, double limit, double tolerance, PatchParts *parts) {
    double low = HUGE_VAL, high = -HUGE_VAL, length = v2_length(normal), margin = tolerance * length;
    for (int i = 0; i < patch->count; i++) {
        low = minimum(low, v2_dot(normal, v3_xy(patch->corners[i])));
        high = maximum(high, v2_dot(normal, v3_xy(patch->corners[i])));
    }
    if (low >= limit - margin || high <= limit + margin) return false;
    if (!parts) return true;
    pc_patch_clip(patch, v2_at_height(normal, 0), limit, &parts->patches[0]);
    pc_patch_clip(patch, v3(-normal.x, -normal.y, 0), -limit, &parts->patches[1]);
    for (int i = 0; i < 2; i++) {
        double scale = (i == 0 ? -1 : 1) / length;
        HalfPlane border = {v2_scale(normal, scale), -limit * scale};
        parts->borders[i] = border;
    }
    return true;
}

static bool split_along_edge(const Patch *patch, SplitEdge edge, double tolerance, PatchParts *parts) {
    Vec2 normal = v2(edge.p.y - edge.q.y, edge.q.x - edge.p.x);
    return split_patch(patch, normal, v2_dot(normal, edge.p), tolerance, parts);
}

/* Splits across the longer side of the patch's bounds. Where many edges pass through one point, splitting along each
 * only trims a sliver, and the depth limit would be reached. */
static bool split_in_half(const Patch *patch, double tolerance, PatchParts *parts) {
    Box2 box = box2_empty();
    for (int i = 0; i < patch->count; i++) box = box2_with(box, v3_xy(patch->corners[i]));
    Vec2 normal = box2_size(box).x > box2_size(box).y ? v2(1, 0) : v2(0, 1);
    return split_patch(patch, normal, v2_dot(normal, box2_centre(box)), tolerance, parts);
}

static bool edge_crosses_patch(const Patch *patch, SplitEdge edge, double tolerance) {
    Interval within = {0, 1};
    Vec2 step = v2_sub(edge.q, edge.p);
    for (int i = 0, previous = patch->count - 1; i < patch->count; previous = i++) {
        Vec2 corner = v3_xy(patch->corners[previous]), side = v2_sub(v3_xy(patch->corners[i]), corner);
        if (v2_max_abs(side) > tolerance &&
            !interval_clip(&within, v2_cross(side, v2_sub(edge.p, corner)), v2_cross(side, step), 0, HUGE_VAL))
            return false;
    }
    return (within.leave - within.enter) * v2_max_abs(step) > tolerance &&
           split_along_edge(patch, edge, tolerance, NULL);
}

/* A plane in the footprint's local space. */
typedef struct Plane {
    Vec2 gradient;
    double height; /* at the origin */
} Plane;

static ObstacleList candidate_grounds(const GroundWalker *walker) {
    const ObstacleList *all = &walker->scratch->grounds;
    PC_ASSERT(walker->first_ground <= all->count);
    ObstacleList candidates = {all->count > 0 ? all->at + walker->first_ground : NULL,
                               all->count - walker->first_ground, 0};
    return candidates;
}

/* Finds the top surface at a point in local space, and its plane. False if there is no ground there. */
static const Obstacle *plane_at(const GroundWalker *walker, Vec2 local, Ground *ground, Plane *plane) {
    ObstacleList candidates = candidate_grounds(walker);
    const Obstacle *obstacle =
        pc_ground_at(&candidates, walker->query.ground, footprint_to_world(walker->query.footprint, local), ground);
    const GroundFace *face = walker->top_face;
    if (face) {
        Ground on_face = {{ground_face_height(face, local), face->normal}, face->mesh->id};
        if (!obstacle || on_face.surface.height > ground->surface.height ||
            (on_face.surface.height == ground->surface.height && face->mesh->serial < obstacle->serial)) {
            *ground = on_face;
            obstacle = face->mesh;
        }
    }
    if (!obstacle) return NULL;
    plane->gradient = v2_unrotate(surface_gradient(&ground->surface), walker->query.footprint->rotation);
    plane->height = ground->surface.height - v2_dot(plane->gradient, local);
    return obstacle;
}

/* Splits a patch where another surface rises through `top`, the one at its middle. No edge crosses the patch, so such a
 * surface must be on top at some corner. */
static bool split_where_surfaces_cross(const GroundWalker *walker, const Patch *patch, Plane top, PatchParts *parts) {
    Vec2 middle = v3_xy(pc_patch_middle(patch));
    for (int i = 0; i < patch->count; i++) {
        Vec2 inward = v2_sub(middle, v3_xy(patch->corners[i]));
        Vec2 corner = v2_mul_add(v3_xy(patch->corners[i]), inward,
                                 minimum(CORNER_INSET + 64 * walker->query.tolerance / v2_length(inward), 1));
        Ground ground;
        Plane other;
        if (!plane_at(walker, corner, &ground, &other)) continue;
        Vec2 gradient_difference = v2_sub(other.gradient, top.gradient);
        double height_difference = other.height - top.height;
        if (height_difference + v2_dot(gradient_difference, corner) > 16 * walker->query.tolerance &&
            split_patch(patch, gradient_difference, -height_difference, walker->query.tolerance, parts))
            return true;
    }
    return false;
}

static double patch_distance_squared(const Patch *patch, Vec2 point) {
    double nearest = HUGE_VAL;
    bool is_outside = false;
    for (int i = 0, previous = patch->count - 1; i < patch->count; previous = i++) {
        Vec2 p = v3_xy(patch->corners[previous]), q = v3_xy(patch->corners[i]);
        nearest = minimum(nearest, segment_distance_squared(p, q, point));
        is_outside |= v2_cross(v2_sub(q, p), v2_sub(point, p)) < 0;
    }
    return is_outside ? nearest : 0;
}

static void clamp_heights(ClippedPatch *clipped, double low, double high) {
    clipped->lowest.z = clamped(clipped->lowest.z, low, high);
    clipped->centroid.z = clamped(clipped->centroid.z, low, high);
    clipped->highest.z = clamped(clipped->highest.z, low, high);
}

/* Clamps measured heights to those that the sphere has. Near its rim, the plane that approximates it is nearly
 * vertical, and runs far above and below it. */
static void clamp_to_sphere(const GroundWalker *walker, const Patch *patch, const Shape *sphere,
                            ClippedPatch *clipped) {
    Vec2 centre = footprint_to_local(walker->query.footprint, v3_xy(sphere->position));
    double low = sphere->position.z, high = maximum(sphere_height(sphere, patch_distance_squared(patch, centre)), low);
    clamp_heights(clipped, low, high);
}

/* Measures a patch that no edge crosses and returns false, or returns true with two parts that must be measured
 * instead. */
static bool measure_or_split(const GroundWalker *walker, Patch *patch, bool may_split, PatchParts *parts) {
    Ground ground;
    Plane top;
    ClippedPatch clipped;
    const Obstacle *obstacle = plane_at(walker, v3_xy(pc_patch_middle(patch)), &ground, &top);
    if (!obstacle) {
        if (pc_patch_measure(walker->query.footprint, patch, v2(0, 0), 4 * walker->query.tolerance, &clipped)) {
            ground_stats_add_gap(walker->query.stats,
                                 footprint_to_world(walker->query.footprint, v3_xy(clipped.centroid)));
        }
        return false;
    }
    if (may_split && candidate_grounds(walker).count > 0 && split_where_surfaces_cross(walker, patch, top, parts))
        return true;
    for (int i = 0; i < patch->count; i++)
        patch->corners[i].z = top.height + v2_dot(top.gradient, v3_xy(patch->corners[i]));
    Vec2 gradient = surface_gradient(&ground.surface);
    if (!ground_measure_patch(&walker->query, patch, gradient, &clipped)) return false;
    if (obstacle_kind(obstacle) == SHAPE_SPHERE) clamp_to_sphere(walker, patch, obstacle_shape(obstacle), &clipped);
    if (walker->top_face && obstacle == walker->top_face->mesh)
        clamp_heights(&clipped, walker->top_face->lowest, walker->top_face->highest);
    ground_add_patch(&walker->query, &clipped, gradient, obstacle);
    return false;
}

static bool split_edge_precedes(const SplitEdge *a, const SplitEdge *b) {
    return segment_precedes(a->p, a->q, b->p, b->q);
}

DEFINE_SORT(sort_split_edges, SplitEdge, split_edge_precedes)

/* If spheres may hide one another in a patch, pushes a new run of grounds without the hidden ones. */
static SphereCull cull_hidden_spheres(GroundWalker *walker, const Patch *patch) {
    ObstacleList *grounds = &walker->scratch->grounds, candidates = candidate_grounds(walker);
    SphereCull cull = {box2_empty(), -HUGE_VAL, 0};
    if (candidates.count > 1)
        cull = sphere_cull_for(&candidates, walker->query.footprint, patch, walker->query.tolerance);
    if (cull.height == -HUGE_VAL) return cull;
    uint32_t run_start = grounds->count;
    for (uint32_t i = walker->first_ground; i < run_start; i++) {
        SortItem ground = grounds->at[i];
        if (!sphere_is_hidden(&cull, obstacle_shape(listed_obstacle(grounds, i))))
            walker->out_of_memory |= !ARRAY_PUSH(walker->allocator, *grounds, ground);
    }
    walker->first_ground = run_start;
    return cull;
}

static bool has_edge_from(const PlacementScratch *scratch, uint32_t first, const Shape *shape) {
    while (first < scratch->split_edges.count && scratch->split_edges.at[first].shape != shape) first++;
    return first < scratch->split_edges.count;
}

/* The height of a shape's top if that is horizontal, or else HUGE_VAL. */
static double flat_top_height(const Shape *shape) {
    if (shape->type->faces || shape->type->kind == SHAPE_SPHERE) return HUGE_VAL;
    return shape->position.z + shape->height;
}

/* Pushes a new run of the grounds that may be on top in a patch, and keeps only their edges from `first_edge` on. A
 * ground with no edge in the patch spans all of it or none. If it spans it and is horizontal, it hides all lower
 * horizontal ones. */
static void cull_covered_grounds(GroundWalker *walker, const Patch *patch, uint32_t first_edge) {
    PlacementScratch *scratch = walker->scratch;
    uint32_t run_start = scratch->grounds.count, kept = first_edge;
    if (run_start - walker->first_ground <= FEW_GROUNDS) return;
    Vec2 middle = footprint_to_world(walker->query.footprint, v3_xy(pc_patch_middle(patch)));
    double cover_height = -HUGE_VAL;
    Surface surface;
    for (uint32_t i = run_start; i-- > walker->first_ground;) {
        const Shape *shape = obstacle_shape(listed_obstacle(&scratch->grounds, i));
        double top = flat_top_height(shape);
        if (top > cover_height && top < HUGE_VAL && shape_top_at(shape, middle, &surface) &&
            !has_edge_from(scratch, first_edge, shape))
            cover_height = top;
    }
    for (uint32_t i = first_edge; i < scratch->split_edges.count; i++) {
        if (flat_top_height(scratch->split_edges.at[i].shape) >= cover_height)
            scratch->split_edges.at[kept++] = scratch->split_edges.at[i];
    }
    scratch->split_edges.count = kept;
    for (uint32_t i = walker->first_ground; i < run_start; i++) {
        SortItem ground = scratch->grounds.at[i];
        const Shape *shape = obstacle_shape(listed_obstacle(&scratch->grounds, i));
        if (flat_top_height(shape) >= cover_height &&
            (shape_top_at(shape, middle, &surface) || has_edge_from(scratch, first_edge, shape)))
            walker->out_of_memory |= !ARRAY_PUSH(walker->allocator, scratch->grounds, ground);
    }
    walker->first_ground = run_start;
}

/* The patch inherits the runs that are now on top of the stacks. */
static void add_pending_patch(GroundWalker *walker, const Patch *patch, HalfPlane border, uint32_t first_edge,
                              int depth, int crossings) {
    PlacementScratch *scratch = walker->scratch;
    walker->out_of_memory |= !ARRAY_RESERVE_MORE(walker->allocator, scratch->pending, 1);
    if (walker->out_of_memory) return;
    PendingPatch *pending = &scratch->pending.at[scratch->pending.count++];
    const StackRun edges = {first_edge, scratch->split_edges.count},
                   grounds = {walker->first_ground, scratch->grounds.count},
                   faces = {walker->first_face, scratch->patch_faces.count};
    pending->patch.count = patch->count;
    for (int i = 0; i < patch->count; i++) pending->patch.corners[i] = patch->corners[i];
    pending->border = border;
    pending->edges = edges;
    pending->grounds = grounds;
    pending->faces = faces;
    pending->depth = depth;
    pending->crossings = crossings;
}

/* Measures a patch, or splits it and leaves both parts pending. The first of those overwrites `pending`. */
static void subdivide_patch(GroundWalker *walker, PendingPatch *pending) {
    Patch *patch = &pending->patch;
    const int depth = pending->depth, crossings = pending->crossings;
    PC_ASSERT(pending->edges.first <= pending->edges.end);
    PC_ASSERT(depth <= MAX_SPLIT_DEPTH && patch->count <= PATCH_MAX_CORNERS);
    PlacementScratch *scratch = walker->scratch;
    /* Whatever is above its parent's runs belonged to patches that are done. */
    const uint32_t first = pending->edges.first, run_start = pending->edges.end, first_face = pending->faces.first;
    scratch->split_edges.count = run_start;
    scratch->grounds.count = pending->grounds.end;
    scratch->patch_faces.count = pending->faces.end;
    walker->first_ground = pending->grounds.first;
    const Vec2 half = walker->query.footprint->half;
    const HalfPlane outline[] = {{{1, 0}, half.x}, {{0, 1}, half.y}, {{-1, 0}, half.x}, {{0, -1}, half.y}};
    const NewBorders borders = {depth == 0 ? outline : &pending->border, depth == 0 ? 4 : 1};
    TopFaces faces;
    walker->first_face = scratch->patch_faces.count;
    walker->out_of_memory |= !pc_narrow_ground_faces(scratch, walker->allocator, first_face, patch, borders, &faces);
    walker->top_face = faces.top;
    uint32_t face_count = faces.needs_split ? scratch->patch_faces.count - walker->first_face : 0;
    SphereCull cull = cull_hidden_spheres(walker, patch);
    double size = cull.sphere_count > MAX_GRIDDED_SPHERES ? v2_max_abs(box2_size(cull.area)) : HUGE_VAL;
    for (uint32_t i = first; i < run_start && !walker->out_of_memory; i++) {
        SplitEdge edge = scratch->split_edges.at[i];
        if (edge.grid_spacing <= size && !sphere_is_hidden(&cull, edge.shape) &&
            edge_crosses_patch(patch, edge, walker->query.tolerance))
            walker->out_of_memory = !ARRAY_PUSH(walker->allocator, scratch->split_edges, edge);
    }
    cull_covered_grounds(walker, patch, run_start);
    uint32_t count = scratch->split_edges.count - run_start;
    /* Sorting makes the splits independent of the order in which the edges were collected. */
    if (depth == 0 && count > 0) sort_split_edges(scratch->split_edges.at + run_start, count);

    /* A patch with many corners is first split along a diagonal, so that its parts have room for more. */
    PatchParts parts;
    SplitEdge diagonal = {v3_xy(patch->corners[0]), v3_xy(patch->corners[patch->count / 2]), NULL, 0};
    bool may_split = depth < MAX_SPLIT_DEPTH && patch->count < PATCH_MAX_CORNERS - 2;
    bool is_split = may_split && patch->count > 8 && split_along_edge(patch, diagonal, walker->query.tolerance, &parts);
    if (!is_split && may_split && count + face_count > 1 && depth >= FIRST_HALVING_DEPTH && depth % 2 == 0)
        is_split = split_in_half(patch, walker->query.tolerance, &parts);
    if (!is_split && may_split && face_count > 0 && 3 * face_count >= count) /* a face has three edges */
        is_split = split_patch(patch, faces.split.normal, -faces.split.offset, 0, &parts);
    if (!is_split && may_split && count > 0)
        is_split =
            split_along_edge(patch, scratch->split_edges.at[run_start + count / 2], walker->query.tolerance, &parts);
    if (!is_split && !measure_or_split(walker, patch, may_split && crossings < MAX_CROSSING_SPLITS, &parts)) return;
    for (int i = 1; i >= 0; i--)
        add_pending_patch(walker, &parts.patches[i], parts.borders[i], run_start, depth + 1, crossings + !is_split);
}

bool pc_measure_by_subdivision(const GroundQuery *query, PlacementScratch *scratch, Allocator *allocator) {
    scratch->split_edges.count = scratch->grounds.count = scratch->faces.count = scratch->patch_faces.count = 0;
    for (uint32_t i = 0; i < query->obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(query->obstacles, i);
        if (!is_ground(query->ground, query->limit, obstacle)) continue;
        if (obstacle_kind(obstacle) == SHAPE_MESH) {
            if (!pc_collect_ground_faces(query, obstacle, scratch, allocator)) return false;
        } else if (!ARRAY_PUSH(allocator, scratch->grounds, query->obstacles->at[i]) ||
                   !pc_collect_split_edges(scratch, allocator, query->footprint, obstacle_shape(obstacle))) {
            return false;
        }
    }
    GroundWalker walker = {*query, scratch, allocator, 0, 0, NULL, false};
    Patch whole;
    pc_footprint_patch(query->footprint, &whole);
    scratch->pending.count = 0;
    const HalfPlane no_border = {{0, 0}, 0};
    add_pending_patch(&walker, &whole, no_border, 0, 0, 0);
    while (scratch->pending.count > 0 && !walker.out_of_memory) {
        subdivide_patch(&walker, &scratch->pending.at[--scratch->pending.count]);
    }
    return !walker.out_of_memory;
}
