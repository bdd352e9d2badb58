#include "view/plane_ray.h"

#include "base/sort.h"
#include "scene/raycast.h"
#include "scene/traverse.h"
#include "shape/circle_sphere.h"

/* A point of the cross-section is a Vec2: how far it is along the ray, and how far from the eye's height toward the
 * plane. The plane is at y = depth. */
typedef struct RaySlice {
    Section section; /* first, and starting with its Search, so that their callbacks can cast to this */
    const PlaneQuery *query;
    Vec2 direction;
    double range, depth, tolerance;
    const Shape *shape; /* the upright one whose section is being read */
    bool out_of_memory;
} RaySlice;

typedef struct SliceFaces {
    TriangleQuery faces;
    RaySlice *slice;
} SliceFaces;

void pc_plane_scratch_free(PlaneScratch *scratch, Allocator *allocator) {
    ARRAY_FREE(allocator, scratch->cuts);
    ARRAY_FREE(allocator, scratch->shadows);
    ARRAY_FREE(allocator, scratch->seen);
}

static void add_cut(RaySlice *slice, double distance) {
    if (!(distance > 0 && distance < slice->range)) return;
    slice->out_of_memory |= !ARRAY_PUSH(slice->query->scene_scratch->allocator, slice->query->scratch->cuts, distance);
}

/* x is along the ray, and y is to one side of it. */
static Vec2 in_ray_axes(const RaySlice *slice, Vec2 point) {
    return v2_unrotate(v2_sub(point, slice->section.search.from), slice->direction);
}

static double depth_at(const RaySlice *slice, double z) {
    double rise = z - slice->query->viewpoint->eye.z;
    return slice->query->drop < 0 ? -rise : rise;
}

/* Where the line from the eye through a point meets the plane. It is infinitely far if the line never does. */
static double projected_distance(const RaySlice *slice, Vec2 point) {
    return point.y > 0 ? point.x * slice->depth / point.y : copysign(HUGE_VAL, point.x);
}

/* ---- Upright shapes and spheres ---- */

static void cut_at_upright_side(RaySlice *slice, double along) {
    double a = depth_at(slice, shape_bottom(slice->shape)), b = depth_at(slice, shape_top(slice->shape));
    if (maximum(a, b) <= 0 || minimum(a, b) > slice->depth) return;
    add_cut(slice, maximum(a, b) >= slice->depth ? along : projected_distance(slice, v2(along, maximum(a, b))));
    add_cut(slice, projected_distance(slice, v2(along, minimum(a, b))));
}

static void cut_at_edge(Section *section, Vec2 p, Vec2 q) {
    RaySlice *slice = (RaySlice *)section;
    p = in_ray_axes(slice, p);
    q = in_ray_axes(slice, q);
    bool p_is_on = fabs(p.y) <= slice->tolerance, q_is_on = fabs(q.y) <= slice->tolerance;
    if (p_is_on) cut_at_upright_side(slice, p.x);
    if (q_is_on) cut_at_upright_side(slice, q.x);
    if (!p_is_on && !q_is_on && (p.y < 0) != (q.y < 0))
        cut_at_upright_side(slice, p.x + (q.x - p.x) * (p.y / (p.y - q.y)));
}

static double other_leg(double hypotenuse, double leg) {
    return sqrt(maximum((hypotenuse - leg) * (hypotenuse + leg), 0));
}

static void cut_at_disc(Section *section, Vec2 centre, double radius) {
    RaySlice *slice = (RaySlice *)section;
    centre = in_ray_axes(slice, centre);
    if (fabs(centre.y) > radius + slice->tolerance) return;
    cut_at_upright_side(slice, centre.x - other_leg(radius, centre.y));
    cut_at_upright_side(slice, centre.x + other_leg(radius, centre.y));
}

/* A sphere's cross-section is a circle. The cuts are where the plane crosses it, and where its two tangents from the
 * eye meet the plane. */
static void cut_at_sphere(RaySlice *slice, const Round *sphere) {
    Vec2 ground = in_ray_axes(slice, v3_xy(sphere->shape.position));
    if (fabs(ground.y) > sphere->radius + slice->tolerance) return;
    Vec2 centre = v2(ground.x, depth_at(slice, sphere->shape.position.z));
    double radius = other_leg(sphere->radius, ground.y), tangent = other_leg(v2_length(centre), radius);
    for (int side = -1; side <= 1; side += 2) {
        add_cut(slice, centre.x + side * other_leg(radius, slice->depth - centre.y));
        add_cut(slice, projected_distance(slice, v2_rotate(centre, v2(tangent, side * radius))));
    }
}

/* ---- Terrain and meshes. Their many shadows are joined first, so that a hill makes two cuts and not hundreds. ---- */

static void add_shadow(RaySlice *slice, Vec2 a, Vec2 b) {
    /* A line that ends on a floor is not blocked by it. */
    if (minimum(a.y, b.y) >= slice->depth - slice->tolerance) return;
    Vec2 step = v2_sub(b, a);
    Interval kept = {0, 1};
    if (!interval_clip(&kept, a.y, step.y, 0, slice->depth) || !interval_clip(&kept, a.x, step.x, 0, slice->range))
        return;
    double first = projected_distance(slice, v2_mul_add(a, step, kept.enter));
    double last = projected_distance(slice, v2_mul_add(a, step, kept.leave));
    /* Nor is a line that starts on a face. So a face at the eye adds cuts, and no shadow. */
    if (segment_is_near_origin(a, b, GENTLEST_SLOPE * slice->tolerance)) {
        add_cut(slice, first);
        add_cut(slice, last);
        return;
    }
    Interval shadow = {minimum(first, last), maximum(first, last)};
    if (shadow.enter < slice->range)
        slice->out_of_memory |=
            !ARRAY_PUSH(slice->query->scene_scratch->allocator, slice->query->scratch->shadows, shadow);
}

static void add_triangle_shadow(TriangleQuery *faces, const Vec3 corners[3]) {
    RaySlice *slice = ((SliceFaces *)faces)->slice;
    Vec3 turned[3]; /* z is the distance to one side of the ray */
    for (int i = 0; i < 3; i++) {
        Vec2 ground = in_ray_axes(slice, v3_xy(corners[i]));
        turned[i] = v3(ground.x, depth_at(slice, corners[i].z), fabs(ground.y) > slice->tolerance ? ground.y : 0);
    }
    Vec2 points[3];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 a = turned[i], b = turned[(i + 1) % 3];
        if (a.z == 0) points[count++] = v3_xy(a);
        if (sign_of(a.z) * sign_of(b.z) < 0) points[count++] = edge_at_height(a, b, 0);
    }
    for (int i = 1; i < count; i++) add_shadow(slice, points[i - 1], points[i]);
}

static void cut_at_surface(RaySlice *slice, const Shape *shape) {
    Vec3 eye = slice->query->viewpoint->eye;
    double level = slice->query->plane->level;
    SliceFaces faces = {{&slice->section.search, minimum(eye.z, level) - slice->tolerance,
                         maximum(eye.z, level) + slice->tolerance, add_triangle_shadow},
                        slice};
    shape->type->faces(shape, &faces.faces);
    /* Terrain also has upright sides, which are not among its triangles. */
    Interval over = {0, slice->range};
    Box2 bounds = shape->bounds;
    if (shape->type->kind == SHAPE_TERRAIN &&
        interval_clip(&over, eye.x, slice->direction.x, bounds.low.x, bounds.high.x) &&
        interval_clip(&over, eye.y, slice->direction.y, bounds.low.y, bounds.high.y)) {
        add_cut(slice, over.enter);
        add_cut(slice, over.leave);
    }
}

static bool shadow_is_nearer(const Interval *a, const Interval *b) { return a->enter < b->enter; }

DEFINE_SORT(sort_shadows, Interval, shadow_is_nearer)

static void cut_at_joined_shadows(RaySlice *slice) {
    const IntervalArray *shadows = &slice->query->scratch->shadows;
    sort_shadows(shadows->at, shadows->count);
    for (uint32_t i = 0; i < shadows->count;) {
        Interval joined = shadows->at[i++];
        for (; i < shadows->count && shadows->at[i].enter <= joined.leave + slice->tolerance; i++)
            joined.leave = maximum(joined.leave, shadows->at[i].leave);
        add_cut(slice, joined.enter);
        add_cut(slice, joined.leave);
    }
}

/* ---- The scene ---- */

static bool box_is_under_ray(Search *search, Box2 box) {
    const RaySlice *slice = (const RaySlice *)search;
    box = box2_intersection(box, search->area);
    Vec2 half = v2_scale(box2_size(box), 0.5);
    double reach = half.x * fabs(slice->direction.y) + half.y * fabs(slice->direction.x);
    return fabs(in_ray_axes(slice, box2_centre(box)).y) <= reach + 4 * slice->tolerance;
}

static void cut_at_obstacle(void *user, const Obstacle *obstacle) {
    RaySlice *slice = (RaySlice *)user;
    const Shape *shape = slice->shape = obstacle_shape(obstacle);
    if (shape->type->faces) {
        cut_at_surface(slice, shape);
    } else if (shape->type->kind == SHAPE_SPHERE) {
        cut_at_sphere(slice, (const Round *)shape);
    } else {
        shape->type->section(shape, &slice->section);
    }
}

/* False when memory runs out. */
static bool cut_at_scene(RaySlice *slice) {
    const PlaneQuery *query = slice->query;
    const Viewpoint *viewpoint = query->viewpoint;
    if (slice->depth <= slice->tolerance) {
        /* On the level of the eye, the first hit hides all that is behind it. */
        Hit hit;
        if (pc_scene_raycast(query->scene, viewpoint->eye, v2_at_height(slice->direction, 0), slice->range,
                             &viewpoint->filter, &hit))
            add_cut(slice, hit.distance);
        return true;
    }
    Visitor visitor = {&slice->section.search, slice, cut_at_obstacle, NULL, NULL};
    if (!pc_scene_visit(query->scene, query->scene_scratch, &viewpoint->filter, &visitor)) return false;
    cut_at_joined_shadows(slice);
    return true;
}

/* ---- Cones ---- */

/* The rim is at the distances r where (a r + b)^2 = c^2 (r^2 + drop^2). A root that is on the mirror image of the cone,
 * or is no root at all, only makes a needless cut. */
static void cut_at_round_rim(RaySlice *slice, double cosine) {
    const Vec3 forward = slice->query->plane->forward;
    const double drop = slice->query->drop, a = v2_dot(v3_xy(forward), slice->direction), b = forward.z * drop;
    const double squared = a * a - cosine * cosine, constant = b * b - cosine * cosine * drop * drop;
    const double root = fabs(cosine * drop) * sqrt(maximum(squared + forward.z * forward.z, 0));
    const double larger = -(a * b + copysign(root, a * b));
    if (squared != 0) add_cut(slice, larger / squared);
    if (larger != 0) add_cut(slice, constant / larger);
}

/* The axis of the cones in the upright plane that holds it. */
static Vec2 upright_axis(const TargetPlane *plane) { return v2(v2_length(v3_xy(plane->forward)), plane->forward.z); }

static void cut_at_cones(RaySlice *slice) {
    const PlaneQuery *query = slice->query;
    for (uint32_t i = 0; i < query->plane->cone_count; i++) {
        add_cut(slice, other_leg(query->plane->cones[i].range, query->plane->ignore_height ? 0 : query->drop));
        if (query->plane->cones[i].vertical_fov < 0) {
            cut_at_round_rim(slice, query->cones[i].cosine);
            continue;
        }
        for (int side = -1; side <= 1; side += 2) {
            Vec2 rim =
                v2_rotate(upright_axis(query->plane), v2(query->verticals[i].cosine, side * query->verticals[i].sine));
            if (rim.y != 0) add_cut(slice, query->drop * rim.x / rim.y);
        }
    }
}

static bool is_in_a_cone(const PlaneQuery *query, Vec2 direction, double distance) {
    const TargetPlane *plane = query->plane;
    const Vec3 offset = v2_at_height(v2_scale(direction, distance), query->drop);
    for (uint32_t i = 0; i < plane->cone_count; i++) {
        if ((plane->ignore_height ? v2_length(v3_xy(offset)) : v3_length(offset)) > plane->cones[i].range) continue;
        if (plane->cones[i].vertical_fov < 0
                ? cone_contains(query->cones[i], plane->forward, offset)
                : cone_contains(query->cones[i], v2_at_height(v3_xy(plane->forward), 0), v2_at_height(direction, 0)) &&
                      cone_contains(query->verticals[i], v2_at_height(upright_axis(plane), 0),
                                    v3(distance, query->drop, 0)))
            return true;
    }
    return false;
}

/* ---- Pieces ---- */

static bool piece_is_seen(const RaySlice *slice, Interval piece) {
    const PlaneQuery *query = slice->query;
    const double middle = (piece.enter + piece.leave) / 2;
    const Vec3 point = point_on_plane(query, slice->direction, middle);
    return is_in_a_cone(query, slice->direction, middle) &&
           !pc_scene_blocked(query->scene, &query->viewpoint->eye, &point, &query->viewpoint->filter);
}

/* Sorts the cuts, and leaves only the far end of each piece. A piece too short for a sight line to tell from its ends
 * becomes part of the next. False when memory runs out. */
static bool find_pieces(const RaySlice *slice) {
    PlaneScratch *scratch = slice->query->scratch;
    if (!ARRAY_PUSH(slice->query->scene_scratch->allocator, scratch->cuts, slice->range)) return false;
    sort_numbers(scratch->cuts.at, scratch->cuts.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < scratch->cuts.count; i++) {
        const double start = count > 0 ? scratch->cuts.at[count - 1] : 0;
        if (scratch->cuts.at[i] - start > 16 * slice->tolerance) scratch->cuts.at[count++] = scratch->cuts.at[i];
    }
    scratch->cuts.count = count;
    return true;
}

/* False when memory runs out. */
static bool keep_seen_pieces(const RaySlice *slice) {
    PlaneScratch *scratch = slice->query->scratch;
    bool was_seen = false;
    Interval piece = {0, 0};
    for (uint32_t i = 0; i < scratch->cuts.count; i++) {
        piece.leave = scratch->cuts.at[i];
        bool is_seen = piece_is_seen(slice, piece);
        if (is_seen && was_seen) scratch->seen.at[scratch->seen.count - 1].leave = piece.leave;
        if (is_seen && !was_seen && !ARRAY_PUSH(slice->query->scene_scratch->allocator, scratch->seen, piece))
            return false;
        was_seen = is_seen;
        piece.enter = piece.leave;
    }
    return true;
}

Status pc_cast_plane_ray(PlaneQuery *query, Vec2 direction, double range) {
    const Vec3 eye = query->viewpoint->eye, end = point_on_plane(query, direction, range);
    const double tolerance = line_tolerance(&eye, &end);
    const Search search = {v3_xy(eye), box2_grown(box2_spanning(v3_xy(eye), v3_xy(end)), 4 * tolerance),
                           box_is_under_ray};
    const Section section = {search, eye.z, cut_at_edge, cut_at_disc, false, true};
    RaySlice slice = {section, query, direction, range, fabs(query->drop), tolerance, NULL, false};
    query->scratch->cuts.count = query->scratch->shadows.count = 0;
    cut_at_cones(&slice);
    if (!cut_at_scene(&slice) || slice.out_of_memory || !find_pieces(&slice)) return PC_NO_MEMORY;
    const double size = (double)query->scratch->cuts.count + PC_PLANE_RAY_OVERHEAD;
    query->work += size * size;
    return query->work > PC_MAX_PLANE_WORK ? PC_VIEW_TOO_COSTLY : memory_status(keep_seen_pieces(&slice));
}
