/* A view made of rays, with each edge between two of them found by bisection. It needs nothing but a raycast. */
#include "view/scan.h"
#include "view/view.h"

#define WIDEST_GAP 120.0 /* degrees between rays, or the fan would fold over */

typedef struct Fan {
    const Scene *scene;
    const UserRaycast *host;
    const Viewpoint *viewpoint;
    const FanSettings *settings;
    Polygon2 *outline;
} Fan;

typedef struct Ray {
    double bearing, distance; /* the range, for a miss */
    bool hit;
} Ray;

static Ray cast_fan_ray(const Fan *fan, double bearing, double range) {
    double distance = pc_distance_at_bearing(fan->scene, fan->host, fan->viewpoint, bearing, range);
    Ray ray = {bearing, distance < 0 ? range : distance, distance >= 0};
    return ray;
}

static void draw_ray(const Fan *fan, Ray ray) {
    outline_add(fan->outline, v2_scale(viewpoint_direction(fan->viewpoint, ray.bearing), ray.distance));
}

static bool rays_differ(const Fan *fan, Ray a, Ray b) {
    return a.hit != b.hit || fabs(a.distance - b.distance) > fan->settings->edge_threshold;
}

static void draw_edge_between(const Fan *fan, Ray left, Ray right, double range) {
    Ray before = left, after = right;
    for (int i = 0; i < fan->settings->edge_iterations; i++) {
        Ray middle = cast_fan_ray(fan, (before.bearing + after.bearing) / 2, range);
        *(rays_differ(fan, left, middle) ? &after : &before) = middle;
    }
    draw_ray(fan, before);
    draw_ray(fan, after);
}

/* The same ray as it would be with a range that is no longer. */
static Ray shortened(Ray ray, double bearing, double range) {
    Ray cut = {bearing, minimum(ray.distance, range), ray.hit && ray.distance <= with_tolerance(range)};
    return cut;
}

/* Draws from one ray that has been cast to another, with `gaps - 1` more between them. Returns how many corners the
 * outline had when the rays passed straight behind the eye, or 0. */
static uint32_t draw_wedge(const Fan *fan, Wedge wedge, Ray first, Ray last, double gaps) {
    int count = (int)maximum(gaps, ceil((wedge.right - wedge.left) / WIDEST_GAP));
    uint32_t behind = 0;
    Ray previous = shortened(first, wedge.left, wedge.range);
    draw_ray(fan, previous);
    for (int i = 1; i <= count; i++) {
        Ray ray = i < count ? cast_fan_ray(fan, wedge.left + (wedge.right - wedge.left) * i / count, wedge.range)
                            : shortened(last, wedge.right, wedge.range);
        if (rays_differ(fan, previous, ray)) draw_edge_between(fan, previous, ray, wedge.range);
        if (ray.bearing > 180 && behind == 0) behind = fan->outline->corners.count;
        draw_ray(fan, ray);
        previous = ray;
    }
    return behind;
}

/* Narrower sectors within an all-round one leave it as the periphery. */
static bool has_periphery(const Viewpoint *viewpoint) {
    return viewpoint_is_all_round(viewpoint) && viewpoint->sector_count > 1;
}

double pc_fan_width(const Viewpoint *viewpoint) {
    return viewpoint->sector_count > 0 ? -2 * viewpoint_wedge(viewpoint, has_periphery(viewpoint)).left : 0;
}

bool pc_fan_view(const Scene *scene, const UserRaycast *host, const Viewpoint *viewpoint, const FanSettings *settings,
                 Polygon2 *outline) {
    Fan fan = {scene, host, viewpoint, settings, outline};
    pc_outline_begin(outline, scene->allocator, viewpoint_range(viewpoint));
    if (viewpoint->sector_count == 0) return true;

    bool all_round = viewpoint_is_all_round(viewpoint);
    int outer = has_periphery(viewpoint), last_wedge = viewpoint_wedge_count(viewpoint) - 1 - outer;
    if (!all_round || (outer && settings->peripheral_rays == 0)) outline_add(outline, v2(0, 0));

    Wedge wedge = viewpoint_wedge(viewpoint, outer);
    Ray leftmost = cast_fan_ray(&fan, wedge.left, wedge.range), left = leftmost;
    for (int i = outer; i <= last_wedge; i++) {
        wedge = viewpoint_wedge(viewpoint, i);
        double longer = i < last_wedge ? maximum(wedge.range, viewpoint_wedge(viewpoint, i + 1).range) : wedge.range;
        Ray right = all_round && !outer ? leftmost : cast_fan_ray(&fan, wedge.right, longer);
        draw_wedge(&fan, wedge, left, right, maximum(round((wedge.right - wedge.left) * settings->resolution), 1));
        left = right;
    }
    if (!outer || settings->peripheral_rays == 0) return pc_outline_end(outline, 0);
    Wedge periphery = {wedge.right, 360 - wedge.right, viewpoint_wedge(viewpoint, 0).range};
    return pc_outline_end(outline, draw_wedge(&fan, periphery, left, leftmost, settings->peripheral_rays + 1));
}
