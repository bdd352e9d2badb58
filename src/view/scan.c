/* A scan draws the scene into a depth buffer instead of casting each ray. It casts only the rays that nearly touch a
 * corner, where rounding could decide between a hit and a miss.
 *
 * The depth buffer is the method rather than a fast path: its distances can differ from a raycast's in the last
 * bits. */
#include "view/scan.h"

#include "simd/double.h"
#include "view/depth_buffer.h"

#define RAYS_PER_EXACT_DIRECTION 16 /* the rays between are found by rotation, and each rotation adds error */

void pc_scan_free(ScanScratch *scratch, Allocator *allocator) {
    ARRAY_FREE(allocator, scratch->distances);
    ARRAY_FREE(allocator, scratch->ray_x);
    ARRAY_FREE(allocator, scratch->ray_y);
    ARRAY_FREE(allocator, scratch->ambiguous_rays);
    ARRAY_FREE(allocator, scratch->open[0]);
    ARRAY_FREE(allocator, scratch->open[1]);
    ARRAY_FREE(allocator, scratch->wedges.blocks);
    scratch->rays = 0;
}

double pc_distance_at_bearing(const Scene *scene, const UserRaycast *user_raycast, const Viewpoint *viewpoint,
                              double bearing, double range) {
    Vec3 direction = v2_at_height(viewpoint_direction(viewpoint, bearing), 0);
    Hit hit;
    return pc_raycast(scene, user_raycast, viewpoint->eye, direction, range, &viewpoint->filter, &hit)
               ? minimum(hit.distance, range)
               : SCAN_MISS;
}

static double ray_bearing(double half_angle, int rays, int ray) { return half_angle * (2 * ray + 1 - rays) / rays; }

/* Sizes the per-ray arrays and computes the directions. These seldom change, so they are kept between scans. */
static bool prepare_rays(ScanScratch *scratch, Allocator *allocator, double half_angle, int rays) {
    if (PC_FAST_PATHS && scratch->rays == rays && scratch->half_angle == half_angle) return true;
    int padded = rays + SCAN_RAY_BATCH + MAX_DOUBLES;
    if (!ARRAY_RESERVE(allocator, scratch->distances, (size_t)padded) ||
        !ARRAY_RESERVE(allocator, scratch->ray_x, (size_t)padded) ||
        !ARRAY_RESERVE(allocator, scratch->ray_y, (size_t)padded))
        return false;
    Vec2 rotation = pc_cos_sin(2 * half_angle / rays), direction = v2(1, 0);
    for (int ray = 0; ray < padded; ray++) {
        /* The middle ray of an odd number must point exactly ahead. */
        bool is_exact = ray % RAYS_PER_EXACT_DIRECTION == 0 || 2 * ray + 1 == rays;
        direction = is_exact ? pc_cos_sin(ray_bearing(half_angle, rays, ray)) : v2_rotate(direction, rotation);
        scratch->ray_x.at[ray] = direction.x;
        scratch->ray_y.at[ray] = direction.y;
    }
    scratch->rays = rays;
    scratch->half_angle = half_angle;
    return true;
}

bool pc_scan(const Scene *scene, SceneScratch *scene_scratch, const UserRaycast *user_raycast, ScanScratch *scratch,
             const Viewpoint *viewpoint, int rays) {
    PC_ASSERT(rays > 0);
    PC_ASSERT(viewpoint->sector_count <= 1);
    bool has_no_sector = viewpoint->sector_count == 0;
    double range = viewpoint_range(viewpoint);
    double half_angle =
        !has_no_sector && viewpoint->sectors[0].half_angle > PC_ANGLE_EPSILON ? viewpoint->sectors[0].half_angle : 0;
    if (!prepare_rays(scratch, scene_scratch->allocator, half_angle, rays)) return false;

    DepthBufferResult result = !user_raycast->cast && half_angle > 0
                                   ? pc_fill_depth_buffer(scene, scene_scratch, scratch, viewpoint)
                                   : DEPTH_BUFFER_UNUSABLE;
    if (result == DEPTH_BUFFER_NO_MEMORY) return false;
    bool is_filled = result == DEPTH_BUFFER_FILLED;
    int casts = is_filled ? (int)scratch->ambiguous_rays.count : rays;
    for (int i = 0; i < casts; i++) {
        int ray = is_filled ? scratch->ambiguous_rays.at[i].ray : i;
        scratch->distances.at[ray] = has_no_sector ? SCAN_MISS
                                                   : pc_distance_at_bearing(scene, user_raycast, viewpoint,
                                                                            ray_bearing(half_angle, rays, ray), range);
    }
    return true;
}
