/* Rather than cast each ray, a scan works out the horizon once and reads the distances off it. Only a ray that all but
 * meets a corner is cast, since there the horizon cannot tell. */
#include "query/scan.h"

#define CORNER_MARGIN 1e-6     /* degrees */
#define TURNS_BETWEEN_SINES 16 /* each turn adds a rounding */

double pc_distance_at_bearing(const Scene *scene, const HostRays *host, const Viewpoint *viewpoint, double bearing,
                              double range) {
    Vec3 direction = v2_at_height(viewpoint_direction(viewpoint, bearing), 0);
    Hit hit;
    return pc_raycast(scene, host, viewpoint->eye, direction, range, &viewpoint->filter, &hit)
               ? lesser(hit.distance, range)
               : SCAN_MISS;
}

typedef struct Scan {
    const Scene *scene;
    const HostRays *host;
    const Viewpoint *viewpoint;
    double half, range, slice; /* `slice` is the degrees between rays */
    Vec2 ahead;                /* in the horizon's frame */
    const Vec2 *directions;
    int rays;
    double *distances;
} Scan;

static double ray_bearing(const Scan *scan, int ray) { return scan->half * (2 * ray + 1 - scan->rays) / scan->rays; }

static double bearing_of(const Scan *scan, Vec2 direction) {
    return pc_atan2(v2_cross(scan->ahead, direction), v2_dot(scan->ahead, direction));
}

/* The first ray at or past a bearing, or the number of rays. */
static int ray_from(const Scan *scan, double bearing) {
    double place = clamped((bearing + scan->half) / scan->slice - 0.5, 0, scan->rays);
    return (int)place + ((int)place < place);
}

static void cast_rays(const Scan *scan, int first, int end) {
    for (int ray = first; ray < end; ray++) {
        scan->distances[ray] =
            pc_distance_at_bearing(scan->scene, scan->host, scan->viewpoint, ray_bearing(scan, ray), scan->range);
    }
}

/* Ray directions relative to the heading, kept from one scan to the next since they seldom change. */
static bool prepare_directions(Horizon *horizon, const Scan *scan) {
    if (horizon->rays.count == (uint32_t)scan->rays && horizon->rays_half == scan->half) return true;
    if (!ARRAY_RESERVE(horizon->allocator, horizon->rays, (size_t)scan->rays)) return false;
    Vec2 turn = pc_cos_sin(scan->slice);
    for (int ray = 0; ray < scan->rays; ray++) {
        horizon->rays.at[ray] = ray % TURNS_BETWEEN_SINES && 2 * ray + 1 != scan->rays
                                    ? v2_turn(horizon->rays.at[ray - 1], turn)
                                    : pc_cos_sin(ray_bearing(scan, ray));
    }
    horizon->rays.count = (uint32_t)scan->rays;
    horizon->rays_half = scan->half;
    return true;
}

static void read_edge(const Scan *scan, const HorizonEdge *edge, int first, int end) {
    Vec2 along = v2_sub(edge->q, edge->p), local = v2_unturn(along, scan->ahead);
    double moment = v2_cross(edge->p, along), range = scan->range, limit = forgiving(range);
    for (int ray = first; ray < end; ray++) {
        double distance = fabs(moment / greater(v2_cross(scan->directions[ray], local), 1e-300));
        scan->distances[ray] = distance <= limit ? lesser(distance, range) : SCAN_MISS;
    }
}

static void read_runs(const Scan *scan, const Horizon *horizon) {
    int first = 0;
    for (uint32_t i = 0; i + 1 < horizon->runs.count; i++) {
        const Piece *run = &horizon->runs.at[i];
        bool is_last = i + 2 == horizon->runs.count;
        double corner = is_last ? scan->half : bearing_of(scan, key_direction(run[1].start));
        /* Straight behind is 180 on either side. */
        if (!is_last && fabs(corner) > 179)
            corner = copysign(corner, key_span(horizon->runs.at[0].start, run[1].start) - 2);
        int end = ray_from(scan, corner - CORNER_MARGIN), past = ray_from(scan, corner + CORNER_MARGIN);
        if (run->edge != OPEN_SKY) read_edge(scan, &horizon->edges.at[run->edge], first, end);
        for (int ray = first; run->edge == OPEN_SKY && ray < end; ray++) scan->distances[ray] = SCAN_MISS;
        cast_rays(scan, end > first ? end : first, past);
        first = past > first ? past : first;
    }
}

static bool is_nearer(double distance, double than, double range) {
    return distance <= (than < 0 ? forgiving(range) : than);
}

static void read_disc(const Scan *scan, const Disc *disc) {
    Vec2 centre = v2_unturn(disc->centre, scan->ahead);
    double radius = disc->radius, bearing = pc_atan2(centre.y, centre.x);
    double half = pc_atan2(radius, sqrt(greater(v2_dot(centre, centre) - radius * radius, 0)));
    for (int turn = -360; turn <= 360; turn += 360) {
        for (int ray = ray_from(scan, bearing + turn - half), end = ray_from(scan, bearing + turn + half); ray < end;
             ray++) {
            Vec2 seen = v2_unturn(centre, scan->directions[ray]);
            double inside = (radius - seen.y) * (radius + seen.y),
                   distance = greater(seen.x - sqrt(greater(inside, 0)), 0);
            if (inside > 1e-9 * radius * radius && is_nearer(distance, scan->distances[ray], scan->range)) {
                scan->distances[ray] = lesser(distance, scan->range);
            }
        }
    }
}

/* Hidden slivers are passed over, since which of them were listed depends on the index. */
static void cast_at_sliver(const Scan *scan, const HorizonEdge *sliver) {
    double bearing = bearing_of(scan, sliver->p), distance = lesser(v2_length(sliver->p), v2_length(sliver->q));
    for (int ray = ray_from(scan, bearing - CORNER_MARGIN), end = ray_from(scan, bearing + CORNER_MARGIN); ray < end;
         ray++) {
        if (is_nearer(distance, scan->distances[ray], scan->range)) cast_rays(scan, ray, ray + 1);
    }
}

bool pc_scan(Scene *scene, const HostRays *host, Horizon *horizon, const Viewpoint *viewpoint, int rays,
             double *distances) {
    if (viewpoint->sector_count == 0) {
        for (int ray = 0; ray < rays; ray++) distances[ray] = SCAN_MISS;
        return true;
    }
    Sector sector = viewpoint->sectors[0];
    double half = sector.half > PC_ANGLE_FORGIVEN ? sector.half : 0, slice = 2 * half / rays;
    Vec2 ahead = horizon_mirror(viewpoint, viewpoint_direction(viewpoint, 0));
    Scan scan = {scene, host, viewpoint, half, sector.range, slice, ahead, NULL, rays, distances};

    bool reads_horizon = !host->cast && slice > 4 * CORNER_MARGIN;
    if (reads_horizon && !pc_horizon_survey(horizon, scene, viewpoint, 0)) return false;
    if (!reads_horizon || horizon->eye_is_touched) {
        cast_rays(&scan, 0, rays);
        return true;
    }
    if (!prepare_directions(horizon, &scan)) return false;
    scan.directions = horizon->rays.at;
    read_runs(&scan, horizon);
    for (uint32_t i = 0; i < horizon->discs.count; i++) read_disc(&scan, &horizon->discs.at[i]);
    for (uint32_t i = 0; i < horizon->slivers.count; i++) cast_at_sliver(&scan, &horizon->slivers.at[i]);
    return true;
}
