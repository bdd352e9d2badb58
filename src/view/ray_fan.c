/* An approximate view made from a fan of rays. Where two neighbouring rays disagree, bisection finds the shadow edge
 * between them. The method needs nothing but a raycast. */
#include "view/scan.h"
#include "view/view.h"

#define MAX_FAN_GAP 120.0 /* degrees between neighbouring rays, so that the polygon cannot fold over */

/* The arguments of pc_fan_view, bundled for its helpers. */
typedef struct RayFan {
    const Scene *scene;
    const UserRaycast *user_raycast;
    const Viewpoint *viewpoint;
    const FanSettings *settings;
    Polygon2 *polygon;
} RayFan;

typedef struct FanRay {
    double bearing, distance; /* the distance of a miss is the range */
    bool hit;
} FanRay;

static FanRay cast_fan_ray(const RayFan *fan, double bearing, double range) {
    double distance = pc_distance_at_bearing(fan->scene, fan->user_raycast, fan->viewpoint, bearing, range);
    FanRay ray = {bearing, distance < 0 ? range : distance, distance >= 0};
    return ray;
}

static void add_ray_corner(const RayFan *fan, FanRay ray) {
    polygon_add_corner(fan->polygon, v2_scale(viewpoint_direction(fan->viewpoint, ray.bearing), ray.distance));
}

static bool rays_differ(const RayFan *fan, FanRay a, FanRay b) {
    return a.hit != b.hit || fabs(a.distance - b.distance) > fan->settings->edge_threshold;
}

/* Narrows down the shadow edge between two rays that differ, and adds a corner on each side of it. */
static void bisect_fan_edge(const RayFan *fan, FanRay left, FanRay right, double range) {
    FanRay before = left, after = right;
    for (int i = 0; i < fan->settings->edge_iterations; i++) {
        FanRay middle = cast_fan_ray(fan, (before.bearing + after.bearing) / 2, range);
        *(rays_differ(fan, left, middle) ? &after : &before) = middle;
    }
    add_ray_corner(fan, before);
    add_ray_corner(fan, after);
}

/* The result that a ray would have had with the same or a shorter range. */
static FanRay clip_fan_ray(FanRay ray, double bearing, double range) {
    FanRay clipped = {bearing, minimum(ray.distance, range), ray.hit && ray.distance <= with_tolerance(range)};
    return clipped;
}

/* Adds the corners of a wedge whose first and last rays are already cast, casting `gaps - 1` more between them. Returns
 * the number of corners that the polygon had when the rays passed straight behind the eye, or 0 if they did not. */
static uint32_t cast_fan_wedge(const RayFan *fan, Wedge wedge, FanRay first, FanRay last, double gaps) {
    PC_ASSERT(gaps >= 1);
    PC_ASSERT(wedge.left <= wedge.right);
    int count = (int)maximum(gaps, ceil((wedge.right - wedge.left) / MAX_FAN_GAP));
    uint32_t behind = 0;
    FanRay previous = clip_fan_ray(first, wedge.left, wedge.range);
    add_ray_corner(fan, previous);
    for (int i = 1; i <= count; i++) {
        FanRay ray = i < count ? cast_fan_ray(fan, wedge.left + (wedge.right - wedge.left) * i / count, wedge.range)
                               : clip_fan_ray(last, wedge.right, wedge.range);
        if (rays_differ(fan, previous, ray)) bisect_fan_edge(fan, previous, ray, wedge.range);
        if (ray.bearing > 180 && behind == 0) behind = fan->polygon->corners.count;
        add_ray_corner(fan, ray);
        previous = ray;
    }
    return behind;
}

/* A full-circle sector counts as periphery when there are narrower sectors too. */
static bool has_periphery(const Viewpoint *viewpoint) {
    return viewpoint_is_full_circle(viewpoint) && viewpoint->sector_count > 1;
}

double pc_fan_width(const Viewpoint *viewpoint) {
    return viewpoint->sector_count > 0 ? -2 * viewpoint_wedge(viewpoint, has_periphery(viewpoint)).left : 0;
}

bool pc_fan_view(const Scene *scene, SceneScratch *scene_scratch, const UserRaycast *user_raycast,
                 const Viewpoint *viewpoint, const FanSettings *settings, Polygon2 *polygon) {
    PC_ASSERT(settings->resolution > 0);
    PC_ASSERT(settings->peripheral_rays >= 0 && settings->peripheral_rays <= PC_MAX_RAYS);
    PC_ASSERT(settings->edge_iterations >= 0 && settings->edge_iterations <= PC_MAX_BISECTIONS);
    RayFan fan = {scene, user_raycast, viewpoint, settings, polygon};
    pc_polygon_begin(polygon, scene_scratch->allocator, viewpoint_range(viewpoint));
    if (viewpoint->sector_count == 0) return true;

    bool full_circle = viewpoint_is_full_circle(viewpoint);
    int outer = has_periphery(viewpoint), last_wedge = viewpoint_wedge_count(viewpoint) - 1 - outer;
    if (!full_circle || (outer && settings->peripheral_rays == 0)) polygon_add_corner(polygon, v2(0, 0));

    Wedge wedge = viewpoint_wedge(viewpoint, outer);
    FanRay leftmost = cast_fan_ray(&fan, wedge.left, wedge.range), left = leftmost;
    for (int i = outer; i <= last_wedge; i++) {
        wedge = viewpoint_wedge(viewpoint, i);
        /* Neighbouring wedges share the ray on their border, so it is cast to the longer of their ranges. */
        double longer = i < last_wedge ? maximum(wedge.range, viewpoint_wedge(viewpoint, i + 1).range) : wedge.range;
        FanRay right = full_circle && !outer ? leftmost : cast_fan_ray(&fan, wedge.right, longer);
        cast_fan_wedge(&fan, wedge, left, right, maximum(round((wedge.right - wedge.left) * settings->resolution), 1));
        left = right;
    }
    if (!outer || settings->peripheral_rays == 0) return pc_polygon_end(polygon, 0);
    Wedge periphery = {wedge.right, 360 - wedge.right, viewpoint_wedge(viewpoint, 0).range};
    return pc_polygon_end(polygon, cast_fan_wedge(&fan, periphery, left, leftmost, settings->peripheral_rays + 1));
}
