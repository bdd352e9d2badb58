/* Rather than cast each ray, a scan draws the obstacles' cross-sections into a list of depths, near ones first, and
 * skips what those already hide. Only a ray that all but meets a corner is cast, since there rounding could decide. */
#include "query/scan.h"

#include "query/cut.h"

#define BEARING_ERROR 0.1      /* degrees, of rough_bearing */
#define CORNER_MARGIN 1e-9     /* radians */
#define TURNS_BETWEEN_SINES 16 /* each turn adds a rounding */

double pc_distance_at_bearing(const Scene *scene, const HostRays *host, const Viewpoint *viewpoint, double bearing,
                              double range) {
    Vec3 direction = v2_at_height(viewpoint_direction(viewpoint, bearing), 0);
    Hit hit;
    return pc_raycast(scene, host, viewpoint->eye, direction, range, &viewpoint->filter, &hit)
               ? lesser(hit.distance, range)
               : SCAN_MISS;
}

/* In its frame the eye is the origin, +x is ahead and +y is to the right. */
typedef struct Scanner {
    Section section; /* first, as its search is of it, so that either leads back here */
    ScanScratch *scratch;
    Allocator *allocator;
    Vec3 eye;
    Vec2 ahead, right;
    double half, rays_per_degree, slack;
    int rays;
    double *depths;
    bool must_cast_all; /* the eye is in or on something, or memory has run out */
} Scanner;

typedef struct RayRun {
    int first, end;
} RayRun;

static double ray_bearing(double half, int rays, int ray) { return half * (2 * ray + 1 - rays) / rays; }

PC_INLINE Vec2 into_scan(const Scanner *scanner, Vec2 offset) {
    return v2(v2_dot(offset, scanner->ahead), v2_dot(offset, scanner->right));
}

/* Only chooses which rays to try. `v` is not zero. */
PC_INLINE double rough_bearing(Vec2 v) {
    double along = fabs(v.x), across = fabs(v.y), ratio = lesser(along, across) / greater(along, across);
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

static bool rays_reach_box(Search *search, Box2 box) {
    const Scanner *scanner = (const Scanner *)search;
    double margin = 16 * greater(scanner->slack, PC_SURFACE_SLACK * box2_largest(box));
    box = box2_grown(box2(v2_sub(box.low, search->from), v2_sub(box.high, search->from)), margin);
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
    scanner->must_cast_all |= !ARRAY_PUSH(scanner->allocator, scanner->scratch->close_calls, call);
}

PC_INLINE void draw_edge_on_rays(Scanner *scanner, Vec2 p, Vec2 q, double margin, RayRun run) {
    const Vec2 *directions = scanner->scratch->directions.at;
    double *depths = scanner->depths;
    Vec2 along = v2_sub(q, p);
    double moment = fabs(v2_cross(p, along));
    for (int ray = run.first; ray < run.end; ray++) {
        double past_p = v2_cross(p, directions[ray]), before_q = v2_cross(directions[ray], q),
               within = lesser(past_p, before_q);
        if (fabs(within) <= margin) {
            if (past_p <= margin) note_close_call(scanner, ray, v2_length(p));
            if (before_q <= margin) note_close_call(scanner, ray, v2_length(q));
            continue;
        }
        /* A miss is infinitely far, with no branch. */
        depths[ray] =
            lesser(depths[ray], greater(moment / fabs(v2_cross(directions[ray], along)), copysign(HUGE_VAL, -within)));
    }
}

static void scan_edge(Section *section, Vec2 p, Vec2 q) {
    Scanner *scanner = (Scanner *)section;
    double slack = greater(scanner->slack, PC_SURFACE_SLACK * greater(v2_largest(p), v2_largest(q)));
    const Vec2 ends[] = {into_scan(scanner, v2_sub(p, section->search.from)),
                         into_scan(scanner, v2_sub(q, section->search.from))};
    if (passes_origin(ends[0], ends[1], 2 * slack)) {
        scanner->must_cast_all = true;
        return;
    }
    int first = v2_cross(ends[0], ends[1]) < 0;
    double margin = CORNER_MARGIN * greater(v2_largest(ends[0]), v2_largest(ends[1])) + slack;
    double left = rough_bearing(ends[first]), right = rough_bearing(ends[!first]);
    RayRun runs[2];
    int count =
        right > left + 270 ? rays_between(scanner, right, left, runs) : rays_between(scanner, left, right, runs);
    for (int i = 0; i < count; i++) draw_edge_on_rays(scanner, ends[first], ends[!first], margin, runs[i]);
}

static void scan_disc(Section *section, Vec2 centre, double radius) {
    Scanner *scanner = (Scanner *)section;
    Vec2 local = into_scan(scanner, v2_sub(centre, section->search.from));
    double distance = v2_length(local),
           slack = greater(scanner->slack, PC_SURFACE_SLACK * (v2_largest(centre) + radius));
    scanner->must_cast_all |= distance <= radius + 2 * slack;
    if (scanner->must_cast_all) return;

    double tangent = sqrt((distance - radius) * (distance + radius)), margin = CORNER_MARGIN * distance + slack;
    RayRun runs[2];
    int count = rays_between(scanner, rough_bearing(v2_unturn(local, v2(tangent, radius))),
                             rough_bearing(v2_turn(local, v2(tangent, radius))), runs);
    for (int i = 0; i < count; i++) {
        for (int ray = runs[i].first; ray < runs[i].end; ray++) {
            Vec2 seen = v2_unturn(local, scanner->scratch->directions.at[ray]);
            double within = radius - fabs(seen.y);
            if (fabs(within) <= margin) note_close_call(scanner, ray, tangent);
            if (within > margin && seen.x > 0)
                scanner->depths[ray] = lesser(scanner->depths[ray], seen.x - sqrt(within * (radius + fabs(seen.y))));
        }
    }
}

static void scan_shape(Section *section, const Shape *shape) {
    Scanner *scanner = (Scanner *)section;
    scanner->must_cast_all |= shape_locate(shape, scanner->eye) != LOCATION_OUTSIDE;
    if (!scanner->must_cast_all) shape->type->section(shape, section);
    scanner->must_cast_all |= section->eye_is_on_face;
}

/* They are kept from one scan to the next, since they seldom change. */
static bool prepare_directions(ScanScratch *scratch, Allocator *allocator, double half, int rays) {
    if (scratch->directions.count == (uint32_t)rays && scratch->half == half) return true;
    if (!ARRAY_RESERVE(allocator, scratch->directions, (size_t)rays)) return false;
    Vec2 turn = pc_cos_sin(2 * half / rays), *directions = scratch->directions.at;
    for (int ray = 0; ray < rays; ray++) {
        bool afresh = ray % TURNS_BETWEEN_SINES == 0 || 2 * ray + 1 == rays;
        directions[ray] = afresh ? pc_cos_sin(ray_bearing(half, rays, ray)) : v2_turn(directions[ray - 1], turn);
    }
    scratch->directions.count = (uint32_t)rays;
    scratch->half = half;
    return true;
}

/* Leaves a depth over `limit` for a miss, and NaN for a ray that must be cast. False if all must be. */
static bool draw_scene(Scene *scene, ScanScratch *scratch, const Viewpoint *viewpoint, int rays, double limit) {
    double half = viewpoint->sectors[0].half, *depths = scratch->distances.at;
    Section section = {{v3_ground(viewpoint->eye), pc_viewpoint_bounds(viewpoint), rays_reach_box},
                       viewpoint->eye.z,
                       scan_edge,
                       scan_disc,
                       false,
                       false};
    Scanner scanner = {section,
                       scratch,
                       scene->allocator,
                       viewpoint->eye,
                       viewpoint_direction(viewpoint, 0),
                       viewpoint_direction(viewpoint, 0),
                       half,
                       rays / (2 * half),
                       PC_SURFACE_SLACK * v3_largest(viewpoint->eye),
                       rays,
                       depths,
                       false};
    scanner.right = v2_scale(v2(-scanner.ahead.y, scanner.ahead.x), axes_rightward(viewpoint->axes));
    for (int ray = 0; ray < rays; ray++) depths[ray] = forgiving(limit);
    scratch->close_calls.count = 0;
    pc_cut_scene(scene, &viewpoint->filter, &scanner.section, scan_shape);

    /* A corner that is hidden does not count, since whether it was drawn depends on the index. */
    for (uint32_t i = 0; i < scratch->close_calls.count; i++) {
        CloseCall call = scratch->close_calls.at[i];
        if (call.distance <= depths[call.ray] * (1 + CORNER_MARGIN)) depths[call.ray] = NAN;
    }
    return !scanner.must_cast_all;
}

bool pc_scan(Scene *scene, const HostRays *host, ScanScratch *scratch, const Viewpoint *viewpoint, int rays) {
    bool is_blind = viewpoint->sector_count == 0;
    double range = viewpoint_range(viewpoint), limit = forgiving(range);
    double half = !is_blind && viewpoint->sectors[0].half > PC_ANGLE_FORGIVEN ? viewpoint->sectors[0].half : 0;
    if (!ARRAY_RESERVE(scene->allocator, scratch->distances, (size_t)rays) ||
        !prepare_directions(scratch, scene->allocator, half, rays))
        return false;

    bool is_drawn = !host->cast && half > 0 && draw_scene(scene, scratch, viewpoint, rays, limit);
    double *distances = scratch->distances.at;
    for (int ray = 0; ray < rays; ray++) {
        if (is_drawn && !isnan(distances[ray])) {
            distances[ray] = distances[ray] <= limit ? lesser(distances[ray], range) : SCAN_MISS;
        } else {
            distances[ray] = is_blind
                                 ? SCAN_MISS
                                 : pc_distance_at_bearing(scene, host, viewpoint, ray_bearing(half, rays, ray), range);
        }
    }
    return true;
}
