#include "view/depth_buffer.h"

#include "simd/vec.h"
#include "view/slice.h"

#define BEARING_ERROR 0.1  /* degrees, of rough_bearing */
#define CORNER_MARGIN 1e-9 /* radians */

/* In its frame the eye is the origin, +x is ahead and +y is to the right. */
typedef struct Scanner {
    Cut cut;
    ScanScratch *scratch;
    Allocator *allocator;
    Vec2 ahead, right;
    Vec2 sides[BEAM_SIDES]; /* their axes */
    double half, rays_per_degree;
    int rays;
    const double *ray_x, *ray_y;
    double *depths;
    bool must_cast_all, out_of_memory;
} Scanner;

PC_INLINE Vec2 into_scan(const Scanner *scanner, Vec2 offset) {
    return v2(v2_dot(offset, scanner->ahead), v2_dot(offset, scanner->right));
}

PC_INLINE Vec2 ray_direction(const Scanner *scanner, int ray) { return v2(scanner->ray_x[ray], scanner->ray_y[ray]); }

/* Only chooses which rays to try. `v` is not zero. */
PC_INLINE double rough_bearing(Vec2 v) {
    double along = fabs(v.x), across = fabs(v.y), ratio = minimum(along, across) / maximum(along, across);
    double from_diagonal = (1 - ratio) * (45 - ratio * (14.02 + 3.8 * ratio));
    return copysign(90 - copysign(45 + copysign(from_diagonal, along - across), v.x), v.y);
}

/* The rays between two rough bearings less than a half turn apart. If those lie across straight behind, there are two
 * runs. */
PC_INLINE int rays_between(const Scanner *scanner, double left, double right, RayRun runs[2]) {
    double start = (scanner->half - BEARING_ERROR + left) * scanner->rays_per_degree + 0.5;
    double stop = (scanner->half + BEARING_ERROR + right) * scanner->rays_per_degree + 0.5;
    RayRun run = {(int)clamped(start, 0, scanner->rays), (int)clamped(stop, 0, scanner->rays)};
    runs[0] = runs[1] = run;
    if (right >= left - 90) return 1;
    runs[0].end = scanner->rays;
    runs[1].first = 0;
    return 2;
}

static bool rays_reach_box(Cut *cut, Vec2 low, Vec2 high) {
    const Scanner *scanner = (const Scanner *)cut;
    Box2 box = box2(low, high);
    double nearest = sqrt(box2_distance_squared(box, v2(0, 0))) * (1 - 4 * CORNER_MARGIN);
    if (nearest == 0 || scanner->must_cast_all) return !scanner->must_cast_all;

    Vec2 corners[2];
    RayRun runs[2];
    box2_silhouette(box, corners);
    int first = v2_cross(scanner->ahead, scanner->right) < 0;
    int count = rays_between(scanner, rough_bearing(into_scan(scanner, corners[first])),
                             rough_bearing(into_scan(scanner, corners[!first])), runs);
    for (int i = 0; i < count; i++) {
        for (int ray = runs[i].first; ray < runs[i].end; ray++) {
            if (scanner->depths[ray] >= nearest) return true;
        }
    }
    return false;
}

static PC_NOINLINE void note_close_call(Scanner *scanner, int ray, double distance) {
    CloseCall call = {ray, distance};
    scanner->out_of_memory |= !ARRAY_PUSH(scanner->allocator, scanner->scratch->close_calls, call);
}

/* A batch in the scan's frame, with each p to the left of its q. */
typedef struct SeenEdges {
    double p_x[BATCH_EDGES], p_y[BATCH_EDGES], q_x[BATCH_EDGES], q_y[BATCH_EDGES];
    double left[BATCH_EDGES], right[BATCH_EDGES]; /* rough bearings */
    double margin[BATCH_EDGES];                   /* a ray that passes this near a corner is too close to call */
} SeenEdges;

static PC_NOINLINE void note_corners(Scanner *scanner, const SeenEdges *seen, uint32_t edge, RayRun run) {
    Vec2 p = v2(seen->p_x[edge], seen->p_y[edge]), q = v2(seen->q_x[edge], seen->q_y[edge]);
    for (int ray = run.first; ray < run.end; ray++) {
        double past_p = v2_cross(p, ray_direction(scanner, ray)), before_q = v2_cross(ray_direction(scanner, ray), q);
        if (fabs(minimum(past_p, before_q)) > seen->margin[edge]) continue;
        if (past_p <= seen->margin[edge]) note_close_call(scanner, ray, v2_length(p));
        if (before_q <= seen->margin[edge]) note_close_call(scanner, ray, v2_length(q));
    }
}

static PC_NOINLINE bool eye_is_on_edge(const Scanner *scanner, const EdgeBatch *batch, uint32_t index) {
    Vec2 p = v2(batch->p_x[index], batch->p_y[index]), q = v2(batch->q_x[index], batch->q_y[index]);
    Vec2 eye = scanner->cut.section.search.from;
    double tolerance = maximum(scanner->cut.tolerance, PC_SURFACE_EPSILON * maximum(v2_max_abs(p), v2_max_abs(q)));
    return passes_origin(into_scan(scanner, v2_sub(p, eye)), into_scan(scanner, v2_sub(q, eye)), 2 * tolerance);
}

PC_INLINE float ray_slope(const Scanner *scanner, Vec2 axis, int ray) {
    return (float)(v2_cross(axis, ray_direction(scanner, ray)) / v2_dot(axis, ray_direction(scanner, ray)));
}

#define KERNELS "view/depth_buffer.inc"
#include "simd/instantiate.inc"

static void scan_edges(Cut *cut, const EdgeBatch *batch) { BEST_KERNEL(draw_edges)((Scanner *)cut, batch); }

/* Shares the rays out among the sides. The one straight behind may have some at each end. */
static void open_all_rays(Scanner *scanner, OpenRays *open) {
    double bearing = rough_bearing(scanner->sides[0]) - 360;
    open->count = 0;
    for (int side = 0, first = 0; first < scanner->rays; side++) {
        double end = (scanner->half + bearing + 45 + 90 * side) * scanner->rays_per_degree + 0.5;
        SideRun run = {{first, (int)clamped(end, 0, scanner->rays)}, side % BEAM_SIDES};
        if (run.rays.end > first) ARRAY_PUT(*open, run);
        first = run.rays.end;
    }
}

/* A beam for each run of rays that get as far as the ring. */
static const Beams *aim_rays(Cut *cut, const Ring *ring) {
    Scanner *scanner = (Scanner *)cut;
    ScanScratch *scratch = scanner->scratch;
    OpenRays *open = &scratch->open[ring->number % 2];
    scratch->beams.count = 0;
    scanner->out_of_memory |=
        !ARRAY_RESERVE(scanner->allocator, *open, (size_t)scanner->rays / 2 + 2 * (size_t)BEAM_SIDES);
    if (scanner->must_cast_all || scanner->out_of_memory) return &scratch->beams;

    if (ring->number == 0) {
        open_all_rays(scanner, open);
    } else {
        BEST_KERNEL(keep_open_rays)(scanner, ring, &scratch->open[!(ring->number % 2)], open);
    }
    scanner->out_of_memory = !beams_begin(&scratch->beams, scanner->allocator, open->count);
    if (scanner->out_of_memory) return &scratch->beams;
    for (uint32_t i = 0; i < open->count; i++) {
        SideRun run = open->at[i];
        Vec2 axis = scanner->sides[run.side];
        Beam beam = {run.side,
                     ray_slope(scanner, axis, run.rays.first),
                     ray_slope(scanner, axis, run.rays.end - 1),
                     viewpoint_range(cut->viewpoint),
                     {0, 0},
                     1};
        beam.right = beam.right > beam.left ? beam.right : beam.left;
        beams_put(&scratch->beams, i, beam);
    }
    scratch->beams.count = open->count;
    return &scratch->beams;
}

static void scan_disc(Section *section, Vec2 centre, double radius) {
    Scanner *scanner = (Scanner *)section;
    Vec2 local = into_scan(scanner, v2_sub(centre, section->search.from));
    double distance = v2_length(local),
           tolerance = maximum(scanner->cut.tolerance, PC_SURFACE_EPSILON * (v2_max_abs(centre) + radius));
    scanner->must_cast_all |= distance <= radius + 2 * tolerance;
    if (scanner->must_cast_all) return;

    double tangent = sqrt((distance - radius) * (distance + radius)), margin = CORNER_MARGIN * distance + tolerance;
    RayRun runs[2];
    int count = rays_between(scanner, rough_bearing(v2_unrotate(local, v2(tangent, radius))),
                             rough_bearing(v2_rotate(local, v2(tangent, radius))), runs);
    for (int i = 0; i < count; i++) {
        for (int ray = runs[i].first; ray < runs[i].end; ray++) {
            Vec2 seen = v2_unrotate(local, ray_direction(scanner, ray));
            double within = radius - fabs(seen.y);
            if (fabs(within) <= margin) note_close_call(scanner, ray, tangent);
            if (within > margin && seen.x > 0)
                scanner->depths[ray] = minimum(scanner->depths[ray], seen.x - sqrt(within * (radius + fabs(seen.y))));
        }
    }
}

static void scan_shape(Cut *cut, const Shape *shape) {
    Scanner *scanner = (Scanner *)cut;
    scanner->must_cast_all |= shape_locate(shape, cut->viewpoint->eye) != LOCATION_OUTSIDE;
    if (!scanner->must_cast_all) shape->type->section(shape, &cut->section);
    scanner->must_cast_all |= cut->section.eye_is_on_face;
}

/* A corner that is hidden does not count, since whether it was drawn depends on the index. Leaves one call a ray. */
static void drop_hidden_calls(ScanScratch *scratch) {
    double *depths = scratch->distances.at;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scratch->close_calls.count; i++) {
        CloseCall call = scratch->close_calls.at[i];
        if (call.distance > depths[call.ray] * (1 + CORNER_MARGIN)) continue;
        scratch->close_calls.at[kept++] = call;
        depths[call.ray] = SCAN_MISS;
    }
    scratch->close_calls.count = kept;
}

DepthsOutcome pc_scan_depths(Scene *scene, ScanScratch *scratch, const Viewpoint *viewpoint) {
    static const CutTaker taker = {scan_shape, scan_edges, scan_disc, rays_reach_box, aim_rays};
    double mirror = axes_rightward(viewpoint->axes), range = viewpoint_range(viewpoint);
    Scanner scanner;
    scanner.scratch = scratch;
    scanner.allocator = scene->allocator;
    scanner.ahead = viewpoint_direction(viewpoint, 0);
    scanner.right = v2_scale(v2(-scanner.ahead.y, scanner.ahead.x), mirror);
    for (int side = 0; side < BEAM_SIDES; side++)
        scanner.sides[side] = into_scan(&scanner, v2(side_axis(side).x, side_axis(side).y * mirror));
    scanner.half = scratch->half;
    scanner.rays = scratch->rays;
    scanner.rays_per_degree = scratch->rays / (2 * scratch->half);
    scanner.ray_x = scratch->ray_x.at;
    scanner.ray_y = scratch->ray_y.at;
    scanner.depths = scratch->distances.at;
    scanner.must_cast_all = scanner.out_of_memory = false;
    scratch->close_calls.count = 0;

    BEST_KERNEL(fill_depths)(&scanner, with_tolerance(with_tolerance(range)));
    pc_cut_start(&scanner.cut, &taker, scene, viewpoint);
    pc_cut_scene(&scanner.cut);
    drop_hidden_calls(scratch);
    BEST_KERNEL(limit_depths)(&scanner, range);
    return scanner.out_of_memory ? DEPTHS_NO_MEMORY : scanner.must_cast_all ? DEPTHS_UNDRAWN : DEPTHS_DRAWN;
}
