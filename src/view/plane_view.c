#include "view/plane_view.h"

#define WIDEST_PATCH 120.0 /* degrees, so that it cannot fold over */
#define MOST_FORKS 3       /* how often bisection may follow both halves, which keeps its cost linear in its steps */
#define GAME_SAMPLES 32    /* per range: how closely the game's raycast is asked along a ray */

typedef struct PlaneFan {
    PlaneQuery *query;
    const UserRaycast *user_raycast;
    const FanSettings *settings;
    Polygon2 *patches;
    double range;  /* of the wedge being cast */
    Status status; /* after a failure, nothing more is done */
} PlaneFan;

/* Its stretches are in scratch->seen, which is used as a stack. */
typedef struct PlaneRay {
    double bearing;
    Vec2 direction;
    uint32_t first, count;
} PlaneRay;

/* The degrees on the ground that a cone covers. One that holds straight up or down covers every bearing. */
static double cone_width(const ViewCone *cone, Vec3 forward, double drop) {
    const double flat = v2_length(v3_xy(forward));
    if (flat == 0) return 360;
    if (cone->vertical_fov >= 0 || (drop == 0 && forward.z == 0)) return cone->fov;
    const double sine = pc_cos_sin(cone->fov / 2).y;
    if (cone->fov >= 180 || sine >= flat) return 360;
    return 2 * pc_atan2(sine, sqrt((flat - sine) * (flat + sine)));
}

void pc_cover_plane_with_sectors(Viewpoint *viewpoint, const TargetPlane *plane) {
    const double drop = plane->level - viewpoint->eye.z, counted_drop = plane->ignore_height ? 0 : drop;
    viewpoint->sector_count = 0;
    for (const ViewCone *cone = plane->cones; cone < plane->cones + plane->cone_count; cone++) {
        if (cone->range <= fabs(counted_drop)) continue;
        pc_viewpoint_add_sector(viewpoint, cone_width(cone, plane->forward, drop),
                                sqrt((cone->range - counted_drop) * (cone->range + counted_drop)));
    }
}

static const Interval *ray_stretches(const PlaneFan *fan, PlaneRay ray) {
    return fan->query->scratch->seen.at + ray.first;
}

static bool game_lets_see(const PlaneFan *fan, Vec2 direction, double distance) {
    return !pc_user_raycast_blocks(fan->user_raycast, fan->query->viewpoint->eye,
                                   point_on_plane(fan->query, direction, distance));
}

/* Narrows down where the game's answer changes from the one that it gave at `gap.enter`. */
static double bisect_game_shadow(const PlaneFan *fan, Vec2 direction, Interval gap, bool was_seen) {
    for (int i = 0; i < fan->settings->edge_iterations; i++) {
        double middle = (gap.enter + gap.leave) / 2;
        *(game_lets_see(fan, direction, middle) == was_seen ? &gap.enter : &gap.leave) = middle;
    }
    return (gap.enter + gap.leave) / 2;
}

/* Appends the parts of a stretch that the game's raycast does not hide. Its geometry is unknown, so it can only be
 * sampled. False when memory runs out. */
static bool sample_game_shadows(const PlaneFan *fan, Vec2 direction, Interval stretch) {
    Allocator *allocator = fan->query->scene_scratch->allocator;
    IntervalArray *seen = &fan->query->scratch->seen;
    const double length = stretch.leave - stretch.enter;
    const int steps = (int)ceil(length / fan->range * GAME_SAMPLES);
    Interval part = stretch, gap = {stretch.enter, stretch.enter};
    bool was_seen = game_lets_see(fan, direction, stretch.enter);
    for (int i = 1; i <= steps; i++) {
        gap.enter = gap.leave;
        gap.leave = stretch.enter + length * i / steps;
        if (game_lets_see(fan, direction, gap.leave) == was_seen) continue;
        *(was_seen ? &part.leave : &part.enter) = bisect_game_shadow(fan, direction, gap, was_seen);
        if (was_seen && !ARRAY_PUSH(allocator, *seen, part)) return false;
        was_seen = !was_seen;
    }
    part.leave = stretch.leave;
    return !was_seen || ARRAY_PUSH(allocator, *seen, part);
}

/* Drops `count` stretches from the stack at `first`, and moves the later ones down. */
static void drop_stretches(IntervalArray *seen, uint32_t first, uint32_t count) {
    if (count == 0) return;
    seen->count -= count;
    memmove(seen->at + first, seen->at + first + count, (seen->count - first) * sizeof *seen->at);
}

static PlaneRay cast_plane_fan_ray(PlaneFan *fan, double bearing) {
    IntervalArray *seen = &fan->query->scratch->seen;
    PlaneRay ray = {bearing, viewpoint_direction(fan->query->viewpoint, bearing), seen->count, 0};
    if (fan->status != PC_OK) return ray;
    fan->status = pc_cast_plane_ray(fan->query, ray.direction, fan->range);
    if (fan->status != PC_OK) return ray;
    bool had_memory = true;
    if (fan->user_raycast->cast) {
        const uint32_t count = seen->count - ray.first;
        for (uint32_t i = 0; i < count && had_memory; i++)
            had_memory = sample_game_shadows(fan, ray.direction, seen->at[ray.first + i]);
        drop_stretches(seen, ray.first, count);
    }
    fan->status = memory_status(had_memory);
    ray.count = seen->count - ray.first;
    return ray;
}

static bool plane_rays_differ(const PlaneFan *fan, PlaneRay a, PlaneRay b) {
    if (a.count != b.count) return true;
    for (uint32_t i = 0; i < a.count; i++) {
        Interval p = ray_stretches(fan, a)[i], q = ray_stretches(fan, b)[i];
        if (maximum(fabs(p.enter - q.enter), fabs(p.leave - q.leave)) > fan->settings->edge_threshold) return true;
    }
    return false;
}

static bool stretches_pair_up(const PlaneFan *fan, PlaneRay a, PlaneRay b) {
    if (a.count != b.count) return false;
    for (uint32_t i = 0; i < a.count; i++) {
        Interval p = ray_stretches(fan, a)[i], q = ray_stretches(fan, b)[i];
        if (maximum(p.enter - q.leave, q.enter - p.leave) > fan->settings->edge_threshold) return false;
    }
    return true;
}

static void add_patches(PlaneFan *fan, PlaneRay left, PlaneRay right) {
    PC_ASSERT(left.count == right.count);
    Polygon2 *patches = fan->patches;
    if (fan->status != PC_OK) return;
    if (patches->corners.count / PATCH_CORNERS + left.count > PC_MAX_PATCHES) {
        fan->status = PC_TOO_MANY_PATCHES;
    } else if (!ARRAY_RESERVE_MORE(patches->allocator, patches->corners, (size_t)left.count * PATCH_CORNERS)) {
        fan->status = PC_NO_MEMORY;
    }
    for (uint32_t i = 0; i < left.count && fan->status == PC_OK; i++) {
        ARRAY_PUT(patches->corners, v2_scale(left.direction, ray_stretches(fan, left)[i].enter));
        ARRAY_PUT(patches->corners, v2_scale(left.direction, ray_stretches(fan, left)[i].leave));
        ARRAY_PUT(patches->corners, v2_scale(right.direction, ray_stretches(fan, right)[i].leave));
        ARRAY_PUT(patches->corners, v2_scale(right.direction, ray_stretches(fan, right)[i].enter));
    }
}

/* Adds the patches between two rays. If a shadow begins or ends between them, each ray's stretches are drawn across its
 * own half of the gap. */
static void join_plane_rays(PlaneFan *fan, PlaneRay left, PlaneRay right) {
    if (stretches_pair_up(fan, left, right)) {
        add_patches(fan, left, right);
        return;
    }
    PlaneRay left_end = left, right_start = right;
    left_end.direction = right_start.direction =
        viewpoint_direction(fan->query->viewpoint, (left.bearing + right.bearing) / 2);
    add_patches(fan, left, left_end);
    add_patches(fan, right_start, right);
}

static void fill_gap(PlaneFan *fan, PlaneRay left, PlaneRay right, int halvings, int forks) {
    const double bearing = (left.bearing + right.bearing) / 2;
    if (halvings == 0 || bearing == left.bearing || bearing == right.bearing || !plane_rays_differ(fan, left, right)) {
        join_plane_rays(fan, left, right);
        return;
    }
    const PlaneRay middle = cast_plane_fan_ray(fan, bearing);
    if (fan->status != PC_OK) return;
    forks -= plane_rays_differ(fan, left, middle) && plane_rays_differ(fan, middle, right);
    fill_gap(fan, left, middle, forks < 0 ? 0 : halvings - 1, forks);
    fill_gap(fan, middle, right, forks < 0 ? 0 : halvings - 1, forks);
    fan->query->scratch->seen.count = middle.first;
}

static void cast_plane_wedge(PlaneFan *fan, Wedge wedge) {
    IntervalArray *seen = &fan->query->scratch->seen;
    const double width = wedge.right - wedge.left;
    int gaps = (int)maximum(round(width * fan->settings->resolution), ceil(width / WIDEST_PATCH));
    gaps += wedge.left == -wedge.right && gaps % 2 == 1; /* a narrow beam may reach the plane only straight ahead */
    fan->range = wedge.range;
    seen->count = 0;
    PlaneRay left = cast_plane_fan_ray(fan, wedge.left);
    for (int i = 1; i <= gaps && fan->status == PC_OK; i++) {
        PlaneRay right = cast_plane_fan_ray(fan, i < gaps ? wedge.left + width * i / gaps : wedge.right);
        fill_gap(fan, left, right, fan->settings->edge_iterations, MOST_FORKS);
        drop_stretches(seen, 0, left.count);
        left = right;
        left.first = 0;
    }
}

Status pc_plane_view(PlaneQuery *query, const UserRaycast *user_raycast, const FanSettings *settings,
                     Polygon2 *patches) {
    PC_ASSERT(settings->resolution > 0);
    PC_ASSERT(settings->edge_iterations >= 0 && settings->edge_iterations <= PC_MAX_BISECTIONS);
    const Viewpoint *viewpoint = query->viewpoint;
    query->drop = query->plane->level - viewpoint->eye.z;
    query->work = 0;
    for (uint32_t i = 0; i < query->plane->cone_count; i++) {
        query->cones[i] = cone_of(query->plane->cones[i].fov);
        query->verticals[i] = cone_of(maximum(query->plane->cones[i].vertical_fov, 0));
    }
    pc_polygon_begin(patches, query->scene_scratch->allocator, viewpoint_range(viewpoint));
    PlaneFan fan = {query, user_raycast, settings, patches, 0, PC_OK};
    for (int i = 0; i < viewpoint_wedge_count(viewpoint); i++) cast_plane_wedge(&fan, viewpoint_wedge(viewpoint, i));
    return fan.status;
}
