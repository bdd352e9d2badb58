/* One terrain is judged triangle by triangle. Other ground may overlap itself or have holes, so the footprint is cut
 * along every seam into patches that are each under one plane or none. */
#include "placement/ground_stats.h"

#include "base/trig.h"
#include "placement/burial.h"
#include "shape/terrain/terrain.h"
#include "shape/mesh/triangle.h"

#define DISC_SIDES 256   /* a round top is taken as this polygon */
#define SPHERE_SLICES 32 /* and a sphere as flat across each of this many squares a side */
#define MOST_SLICED 3    /* with more spheres showing in a patch, it is sliced only until it is as small as a slice */
#define DEEPEST_CUT 100
#define FIRST_HALVING 32     /* the depth from which every other cut is through a patch's middle */
#define MOST_CROSSINGS_CUT 6 /* within one seamless patch; a sphere that meets other ground would never be done */
#define CORNER_INSET 1e-7    /* of the way to a patch's middle */
#define FEW_GROUNDS 16       /* up to this many are quicker to ask than to sift */

typedef struct Assessor {
    Section section; /* first, to lead back here */
    PlacementScratch *scratch;
    Allocator *allocator;
    const Filter *ground;
    const Footprint *footprint;
    GroundStats *site;
    double tolerance;
    const Shape *seamed;   /* whose seams are being collected */
    double slice;          /* of those seams */
    uint32_t first_ground; /* of those that may show in the present patch */
    bool out_of_memory;
} Assessor;

/* Leads back to the assessor from a search of faces. */
typedef struct FaceAssessor {
    FaceSearch faces;
    Assessor *assessor;
    const Obstacle *obstacle;
} FaceAssessor;

PC_INLINE GroundPoint spot_at(const Footprint *footprint, Vec3 local, const Obstacle *obstacle) {
    GroundPoint spot = {v2_at_height(out_of_footprint(footprint, v3_xy(local)), local.z), obstacle};
    return spot;
}

PC_INLINE void note_share(const Assessor *assessor, const Share *share, Vec2 gradient, const Obstacle *obstacle) {
    const Footprint *footprint = assessor->footprint;
    GroundStats *site = assessor->site;
    site_note_slope(site, spot_at(footprint, share->centroid, obstacle), v2_dot(gradient, gradient), share->area);
    if (share->lowest.z < site->lowest.point.z) site->lowest = spot_at(footprint, share->lowest, obstacle);
    if (share->highest.z > site->highest.point.z) site->highest = spot_at(footprint, share->highest, obstacle);
}

PC_INLINE bool find_share(const Assessor *assessor, const Patch *patch, Vec2 gradient, Share *share) {
    const Footprint *footprint = assessor->footprint;
    return pc_share_of(footprint, patch, v2_unrotate(gradient, footprint->turn), assessor->tolerance, share);
}

PC_INLINE Vec3 point_into_footprint(const Footprint *footprint, Vec3 point) {
    return v2_at_height(into_footprint(footprint, v3_xy(point)), point.z);
}

PC_INLINE void assess_triangle(const Assessor *assessor, Vec3 a, Vec3 b, Vec3 c, Vec2 gradient,
                               const Obstacle *obstacle) {
    const Footprint *footprint = assessor->footprint;
    uint32_t beyond_a = sides_passed(footprint, a), beyond_b = sides_passed(footprint, b),
             beyond_c = sides_passed(footprint, c);
    if (beyond_a & beyond_b & beyond_c) return;
    Patch patch;
    patch.count = 3;
    patch.corners[0] = a;
    patch.corners[1] = b;
    patch.corners[2] = c;
    pc_patch_clip_to_sides(&patch, footprint, beyond_a | beyond_b | beyond_c);
    Share share;
    if (patch.count >= 3 && find_share(assessor, &patch, gradient, &share))
        note_share(assessor, &share, gradient, obstacle);
}

static void assess_terrain(const Assessor *assessor, const Obstacle *obstacle) {
    const Terrain *terrain = (const Terrain *)obstacle_shape(obstacle);
    const Footprint *footprint = assessor->footprint;
    CellRect under = cells_under(&terrain->grid.cells, footprint_bounds(footprint));
    double per_cell = terrain->per_cell;
    for (int row = under.first_row; row <= under.last_row; row++) {
        Vec3 first = point_into_footprint(footprint, terrain_vertex(terrain, under.first_column, row));
        Vec3 below = point_into_footprint(footprint, terrain_vertex(terrain, under.first_column, row + 1));
        for (int column = under.first_column; column <= under.last_column; column++) {
            Vec3 beside = point_into_footprint(footprint, terrain_vertex(terrain, column + 1, row));
            Vec3 last = point_into_footprint(footprint, terrain_vertex(terrain, column + 1, row + 1));
            const double *top = terrain_sample(terrain, column, row),
                         *bottom = terrain_sample(terrain, column, row + 1);
            assess_triangle(assessor, first, beside, last, v2_scale(v2(top[1] - top[0], bottom[1] - top[1]), per_cell),
                            obstacle);
            assess_triangle(assessor, first, last, below,
                            v2_scale(v2(bottom[1] - bottom[0], bottom[0] - top[0]), per_cell), obstacle);
            first = beside;
            below = last;
        }
    }
}

static void add_seam(Section *section, Vec2 p, Vec2 q) {
    Assessor *assessor = (Assessor *)section;
    Seam seam = {into_footprint(assessor->footprint, p), into_footprint(assessor->footprint, q), assessor->seamed,
                 assessor->slice};
    assessor->out_of_memory |= !ARRAY_PUSH(assessor->allocator, assessor->scratch->seams, seam);
}

static void add_round_seam(Section *section, Vec2 centre, double radius) {
    for (int i = 0; i < DISC_SIDES; i++) {
        add_seam(section, v2_mul_add(centre, pc_cos_sin(360.0 * i / DISC_SIDES), radius),
                 v2_mul_add(centre, pc_cos_sin(360.0 * (i + 1) / DISC_SIDES), radius));
    }
}

static void add_face_seams(FaceSearch *faces, const Vec3 corners[3]) {
    Section *section = &((const FaceAssessor *)faces)->assessor->section;
    for (int i = 0; i < 3; i++) add_seam(section, v3_xy(corners[i]), v3_xy(corners[(i + 1) % 3]));
}

static void add_slices(Assessor *assessor, Box2 box) {
    Section *section = &assessor->section;
    assessor->slice = v2_max_abs(box2_size(box)) / SPHERE_SLICES;
    for (int i = 0; i <= SPHERE_SLICES; i++) {
        Vec2 at = v2_mul_add(box.low, box2_size(box), (double)i / SPHERE_SLICES);
        add_seam(section, v2(at.x, box.low.y), v2(at.x, box.high.y));
        add_seam(section, v2(box.low.x, at.y), v2(box.high.x, at.y));
    }
}

static void collect_seams(Assessor *assessor, const Obstacle *obstacle) {
    const Shape *shape = obstacle_shape(obstacle);
    Section *section = &assessor->section;
    FaceAssessor faces = {{&section->search, -HUGE_VAL, HUGE_VAL, add_face_seams}, assessor, obstacle};
    section->level = shape->position.z;
    assessor->seamed = shape;
    assessor->slice = 0;
    assessor->out_of_memory |=
        !ARRAY_PUSH(assessor->allocator, assessor->scratch->grounds, sort_item(0, obstacle->serial, (void *)obstacle));
    if (shape->type->faces) {
        shape->type->faces(shape, &faces.faces);
    } else {
        shape->type->section(shape, section);
    }
    if (shape->type->kind == SHAPE_SPHERE) add_slices(assessor, box2_intersection(shape->bounds, section->search.area));
}

/* Cuts with the line where dot(normal, point) = limit. False unless both parts are wider than the tolerance. */
static bool cut_patch(const Patch *patch, Vec2 normal, double limit, double tolerance, Patch parts[2]) {
    double low = HUGE_VAL, high = -HUGE_VAL, margin = tolerance * v2_length(normal);
    for (int i = 0; i < patch->count; i++) {
        low = minimum(low, v2_dot(normal, v3_xy(patch->corners[i])));
        high = maximum(high, v2_dot(normal, v3_xy(patch->corners[i])));
    }
    if (low >= limit - margin || high <= limit + margin) return false;
    if (!parts) return true;
    pc_patch_clip(patch, v2_at_height(normal, 0), limit, &parts[0]);
    pc_patch_clip(patch, v3(-normal.x, -normal.y, 0), -limit, &parts[1]);
    return true;
}

static bool cut_along_seam(const Patch *patch, Seam seam, double tolerance, Patch parts[2]) {
    Vec2 normal = v2(seam.p.y - seam.q.y, seam.q.x - seam.p.x);
    return cut_patch(patch, normal, v2_dot(normal, seam.p), tolerance, parts);
}

/* Where many seams pass one place, a cut along each only trims a patch, and the cuts would run out. */
static bool cut_in_half(const Patch *patch, double tolerance, Patch parts[2]) {
    Box2 box = box2_empty();
    for (int i = 0; i < patch->count; i++) box = box2_with(box, v3_xy(patch->corners[i]));
    Vec2 normal = box2_size(box).x > box2_size(box).y ? v2(1, 0) : v2(0, 1);
    return cut_patch(patch, normal, v2_dot(normal, box2_centre(box)), tolerance, parts);
}

static bool seam_runs_through(const Patch *patch, Seam seam, double tolerance) {
    Interval within = {0, 1};
    Vec2 step = v2_sub(seam.q, seam.p);
    for (int i = 0, previous = patch->count - 1; i < patch->count; previous = i++) {
        Vec2 corner = v3_xy(patch->corners[previous]), side = v2_sub(v3_xy(patch->corners[i]), corner);
        if (v2_max_abs(side) > tolerance &&
            !interval_clip(&within, v2_cross(side, v2_sub(seam.p, corner)), v2_cross(side, step), 0, HUGE_VAL))
            return false;
    }
    return (within.leave - within.enter) * v2_max_abs(step) > tolerance && cut_along_seam(patch, seam, tolerance, NULL);
}

/* A plane in the footprint's frame. */
typedef struct Plane {
    Vec2 gradient;
    double height; /* at the origin */
} Plane;

static ObstacleList showing_grounds(const Assessor *assessor) {
    const ObstacleList *all = &assessor->scratch->grounds;
    ObstacleList showing = {all->count > 0 ? all->at + assessor->first_ground : NULL,
                            all->count - assessor->first_ground, 0};
    return showing;
}

static bool plane_at(const Assessor *assessor, Vec2 local, Ground *ground, Plane *plane) {
    ObstacleList showing = showing_grounds(assessor);
    if (!pc_ground_at(&showing, assessor->ground, out_of_footprint(assessor->footprint, local), ground)) return false;
    plane->gradient = v2_unrotate(surface_gradient(&ground->surface), assessor->footprint->turn);
    plane->height = ground->surface.height - v2_dot(plane->gradient, local);
    return true;
}

/* With no seam in a patch, a surface that rises through the one at its middle must be on top at some corner. */
static bool cut_where_surfaces_cross(const Assessor *assessor, const Patch *patch, Plane top, Patch parts[2]) {
    Vec2 middle = v3_xy(pc_patch_middle(patch));
    for (int i = 0; i < patch->count; i++) {
        Vec2 inward = v2_sub(middle, v3_xy(patch->corners[i]));
        Vec2 corner = v2_mul_add(v3_xy(patch->corners[i]), inward,
                                 minimum(CORNER_INSET + 64 * assessor->tolerance / v2_length(inward), 1));
        Ground ground;
        Plane other;
        if (!plane_at(assessor, corner, &ground, &other)) continue;
        Vec2 gain = v2_sub(other.gradient, top.gradient);
        double lead = other.height - top.height;
        if (lead + v2_dot(gain, corner) > 16 * assessor->tolerance &&
            cut_patch(patch, gain, -lead, assessor->tolerance, parts))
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

/* Near its rim, the plane that stands for a sphere is all but upright, and runs far above and below it. */
static void keep_on_sphere(const Assessor *assessor, const Patch *patch, const Shape *sphere, Share *share) {
    Vec2 centre = into_footprint(assessor->footprint, v3_xy(sphere->position));
    double low = sphere->position.z, high = maximum(sphere_height(sphere, patch_distance_squared(patch, centre)), low);
    share->lowest.z = clamped(share->lowest.z, low, high);
    share->centroid.z = clamped(share->centroid.z, low, high);
    share->highest.z = clamped(share->highest.z, low, high);
}

/* Judges a patch with no seam in it, or returns true with the parts that it must first be cut into. */
static bool assess_or_cut(const Assessor *assessor, Patch *patch, bool may_cut, Patch parts[2]) {
    Ground ground;
    Plane top;
    Share share;
    if (!plane_at(assessor, v3_xy(pc_patch_middle(patch)), &ground, &top)) {
        if (pc_share_of(assessor->footprint, patch, v2(0, 0), 4 * assessor->tolerance, &share)) {
            site_note_gap(assessor->site, out_of_footprint(assessor->footprint, v3_xy(share.centroid)));
        }
        return false;
    }
    if (may_cut && cut_where_surfaces_cross(assessor, patch, top, parts)) return true;
    for (int i = 0; i < patch->count; i++)
        patch->corners[i].z = top.height + v2_dot(top.gradient, v3_xy(patch->corners[i]));
    Vec2 gradient = surface_gradient(&ground.surface);
    if (!find_share(assessor, patch, gradient, &share)) return false;
    if (obstacle_kind(ground.obstacle) == SHAPE_SPHERE)
        keep_on_sphere(assessor, patch, obstacle_shape(ground.obstacle), &share);
    note_share(assessor, &share, gradient, ground.obstacle);
    return false;
}

static bool seam_precedes(const Seam *a, const Seam *b) { return segment_precedes(a->p, a->q, b->p, b->q); }

DEFINE_SORT(sort_seams, Seam, seam_precedes)

/* Starts a run of the grounds that are not buried, if any are. */
static Burial leave_out_buried(Assessor *assessor, const Patch *patch) {
    ObstacleList *grounds = &assessor->scratch->grounds, showing = showing_grounds(assessor);
    Burial burial = {box2_empty(), -HUGE_VAL, 0};
    if (showing.count > 1) burial = burial_of(&showing, assessor->footprint, patch, assessor->tolerance);
    if (burial.height == -HUGE_VAL) return burial;
    uint32_t own = grounds->count;
    for (uint32_t i = assessor->first_ground; i < own; i++) {
        SortItem ground = grounds->at[i];
        if (!is_buried(&burial, obstacle_shape(listed_obstacle(grounds, i))))
            assessor->out_of_memory |= !ARRAY_PUSH(assessor->allocator, *grounds, ground);
    }
    assessor->first_ground = own;
    return burial;
}

static bool has_seam_from(const PlacementScratch *scratch, uint32_t first, const Shape *shape) {
    while (first < scratch->seams.count && scratch->seams.at[first].shape != shape) first++;
    return first < scratch->seams.count;
}

/* The height of a top that is level, or else HUGE_VAL. */
static double level_top(const Shape *shape) {
    if (shape->type->faces || shape->type->kind == SHAPE_SPHERE) return HUGE_VAL;
    return shape->position.z + shape->height;
}

/* Starts a run of the grounds that may show in a patch, and keeps only their seams from `first_seam` on. A ground with
 * no seam there is under all of the patch or none, and if it is level it covers those that are lower. */
static void leave_out_covered(Assessor *assessor, const Patch *patch, uint32_t first_seam) {
    PlacementScratch *scratch = assessor->scratch;
    uint32_t own = scratch->grounds.count, kept = first_seam;
    if (own - assessor->first_ground <= FEW_GROUNDS) return;
    Vec2 middle = out_of_footprint(assessor->footprint, v3_xy(pc_patch_middle(patch)));
    double cover = -HUGE_VAL;
    Surface surface;
    for (uint32_t i = own; i-- > assessor->first_ground;) {
        const Shape *shape = obstacle_shape(listed_obstacle(&scratch->grounds, i));
        double top = level_top(shape);
        if (top > cover && top < HUGE_VAL && shape_top_at(shape, middle, &surface) &&
            !has_seam_from(scratch, first_seam, shape))
            cover = top;
    }
    for (uint32_t i = first_seam; i < scratch->seams.count; i++) {
        if (level_top(scratch->seams.at[i].shape) >= cover) scratch->seams.at[kept++] = scratch->seams.at[i];
    }
    scratch->seams.count = kept;
    for (uint32_t i = assessor->first_ground; i < own; i++) {
        SortItem ground = scratch->grounds.at[i];
        const Shape *shape = obstacle_shape(listed_obstacle(&scratch->grounds, i));
        if (level_top(shape) >= cover &&
            (shape_top_at(shape, middle, &surface) || has_seam_from(scratch, first_seam, shape)))
            assessor->out_of_memory |= !ARRAY_PUSH(assessor->allocator, scratch->grounds, ground);
    }
    assessor->first_ground = own;
}

/* The seams from `first` to the end of the list are those of the patch's parent. */
static void assess_region(Assessor *assessor, Patch *patch, uint32_t first, int depth, int crossings) {
    PlacementScratch *scratch = assessor->scratch;
    uint32_t own = scratch->seams.count, first_ground = assessor->first_ground, ground_count = scratch->grounds.count;
    Burial burial = leave_out_buried(assessor, patch);
    double size = burial.spheres > MOST_SLICED ? v2_max_abs(box2_size(burial.area)) : HUGE_VAL;
    for (uint32_t i = first; i < own && !assessor->out_of_memory; i++) {
        Seam seam = scratch->seams.at[i];
        if (seam.slice <= size && !is_buried(&burial, seam.shape) &&
            seam_runs_through(patch, seam, assessor->tolerance))
            assessor->out_of_memory = !ARRAY_PUSH(assessor->allocator, scratch->seams, seam);
    }
    leave_out_covered(assessor, patch, own);
    uint32_t count = scratch->seams.count - own;
    if (depth == 0 && count > 0) sort_seams(scratch->seams.at + own, count);

    Patch parts[2];
    Seam diagonal = {v3_xy(patch->corners[0]), v3_xy(patch->corners[patch->count / 2]), NULL, 0};
    bool may_cut = depth < DEEPEST_CUT && patch->count < PATCH_CORNERS - 2;
    bool is_cut = may_cut && patch->count > 8 && cut_along_seam(patch, diagonal, assessor->tolerance, parts);
    if (!is_cut && may_cut && count > 1 && depth >= FIRST_HALVING && depth % 2 == 0)
        is_cut = cut_in_half(patch, assessor->tolerance, parts);
    if (!is_cut && may_cut && count > 0)
        is_cut = cut_along_seam(patch, scratch->seams.at[own + count / 2], assessor->tolerance, parts);
    if (is_cut || assess_or_cut(assessor, patch, may_cut && crossings < MOST_CROSSINGS_CUT, parts)) {
        for (int i = 0; i < 2 && !assessor->out_of_memory; i++)
            assess_region(assessor, &parts[i], own, depth + 1, crossings + !is_cut);
    }
    scratch->seams.count = own;
    scratch->grounds.count = ground_count;
    assessor->first_ground = first_ground;
}

/* An upright face has no area on the ground, but where it shows it is a cliff. */
static void assess_cliff(FaceSearch *faces, const Vec3 corners[3]) {
    const FaceAssessor *own = (const FaceAssessor *)faces;
    const Assessor *assessor = own->assessor;
    if (!is_upright(triangle_normal(corners))) return;
    Footprint inner = footprint_grown(*assessor->footprint, -16 * assessor->tolerance);
    for (int i = 0; i < 3; i++) {
        Vec3 from = point_into_footprint(&inner, corners[i]), to = point_into_footprint(&inner, corners[(i + 1) % 3]);
        Vec2 where, step = v3_xy(v3_sub(to, from));
        if (!pc_footprint_meets(&inner, v3_xy(from), v3_xy(to), &where)) continue;
        double share =
            v2_dot(step, step) > 0 ? v2_dot(v2_sub(where, v3_xy(from)), step) / v2_dot(step, step) : to.z > from.z;
        GroundPoint spot = spot_at(&inner, v3_mul_add(from, v3_sub(to, from), share), own->obstacle);

        /* It shows if it rises above the ground on either side. */
        Vec2 across = v3_xy(v3_scale(v3_normalized(triangle_normal(corners)), 8 * assessor->tolerance));
        for (int side = -1; side <= 1; side += 2) {
            Ground beside;
            if (!pc_ground_at(&assessor->scratch->obstacles, assessor->ground,
                              v2_mul_add(v3_xy(spot.point), across, side), &beside) ||
                spot.point.z <= beside.surface.height + 1024 * assessor->tolerance) {
                continue;
            }
            site_note_slope(assessor->site, spot, HUGE_VAL, 0);
            site_note_height(assessor->site, spot);
        }
    }
}

/* A wall has no top, and whether one that only passes nearby is listed depends on the index. */
static bool is_ground(const Assessor *assessor, const Obstacle *obstacle) {
    return filter_accepts(assessor->ground, obstacle) && obstacle_shape(obstacle)->type->top;
}

/* The only ground there is, if that is a terrain which reaches under all the footprint. */
static const Obstacle *lone_terrain(const Assessor *assessor) {
    const ObstacleList *obstacles = &assessor->scratch->obstacles;
    const Obstacle *lone = NULL;
    Box2 area = footprint_bounds(assessor->footprint);
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        if (!is_ground(assessor, obstacle) || !box2_touch(obstacle_shape(obstacle)->bounds, area)) continue;
        if (lone || obstacle_kind(obstacle) != SHAPE_TERRAIN) return NULL;
        lone = obstacle;
    }
    return lone;
}

/* Notes where the footprint reaches furthest past each side of a box. */
static void note_overhang(const Assessor *assessor, Box2 box) {
    const Footprint *footprint = assessor->footprint;
    Box2 bounds = footprint_bounds(footprint);
    const double past[] = {bounds.high.x - box.high.x, bounds.high.y - box.high.y, box.low.x - bounds.low.x,
                           box.low.y - bounds.low.y};
    for (int side = 0; side < 4; side++) {
        if (past[side] <= assessor->tolerance) continue;
        Vec2 outward =
            v2_scale(v2_unrotate(pc_cos_sin(90.0 * side), footprint->turn), 1e9 * v2_max_abs(footprint->half));
        site_note_gap(assessor->site, out_of_footprint(footprint, pc_footprint_nearest(footprint, outward)));
    }
}

bool pc_survey_site(PlacementScratch *scratch, Allocator *allocator, const Filter *ground, const Footprint *footprint,
                    GroundStats *site) {
    Box2 area = footprint_bounds(footprint);
    Section section = {{footprint->centre, area, NULL}, 0, add_seam, add_round_seam, false, true};
    Assessor assessor = {
        section, scratch, allocator, ground, footprint, site, 4 * PC_SURFACE_EPSILON * box2_max_abs(area),
        NULL,    0,       0,         false};
    const Obstacle *terrain = lone_terrain(&assessor);
    if (terrain) {
        note_overhang(&assessor, obstacle_shape(terrain)->bounds);
        assess_terrain(&assessor, terrain);
        return true;
    }

    scratch->seams.count = scratch->grounds.count = 0;
    for (uint32_t i = 0; i < scratch->obstacles.count; i++) {
        const Obstacle *obstacle = listed_obstacle(&scratch->obstacles, i);
        if (is_ground(&assessor, obstacle)) collect_seams(&assessor, obstacle);
    }
    Patch whole;
    pc_footprint_patch(footprint, &whole);
    assess_region(&assessor, &whole, 0, 0, 0);
    for (uint32_t i = 0; i < scratch->obstacles.count; i++) {
        const Obstacle *obstacle = listed_obstacle(&scratch->obstacles, i);
        FaceAssessor faces = {{&assessor.section.search, -HUGE_VAL, HUGE_VAL, assess_cliff}, &assessor, obstacle};
        if (filter_accepts(ground, obstacle) && obstacle_kind(obstacle) == SHAPE_MESH)
            obstacle_shape(obstacle)->type->faces(obstacle_shape(obstacle), &faces.faces);
    }
    return !assessor.out_of_memory;
}
