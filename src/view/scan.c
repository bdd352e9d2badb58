/* Rather than cast each ray, a scan draws the scene into a list of depths. Only a ray that all but meets a corner is
 * cast, since there rounding could decide. */
#include "view/scan.h"

#include "simd/double.h"
#include "view/depth_buffer.h"

#define TURNS_BETWEEN_SINES 16 /* each turn adds a rounding */

void pc_scan_free(ScanScratch *scratch, Allocator *allocator) {
    ARRAY_FREE(allocator, scratch->distances);
    ARRAY_FREE(allocator, scratch->ray_x);
    ARRAY_FREE(allocator, scratch->ray_y);
    ARRAY_FREE(allocator, scratch->close_calls);
    ARRAY_FREE(allocator, scratch->open[0]);
    ARRAY_FREE(allocator, scratch->open[1]);
    ARRAY_FREE(allocator, scratch->beams.blocks);
    scratch->rays = 0;
}

double pc_distance_at_bearing(const Scene *scene, const UserRaycast *host, const Viewpoint *viewpoint, double bearing,
                              double range) {
    Vec3 direction = v2_at_height(viewpoint_direction(viewpoint, bearing), 0);
    Hit hit;
    return pc_raycast(scene, host, viewpoint->eye, direction, range, &viewpoint->filter, &hit)
               ? minimum(hit.distance, range)
               : SCAN_MISS;
}

static double ray_bearing(double half, int rays, int ray) { return half * (2 * ray + 1 - rays) / rays; }

/* The directions are kept from one scan to the next, since they seldom change. */
static bool prepare_rays(ScanScratch *scratch, Allocator *allocator, double half, int rays) {
    if (scratch->rays == rays && scratch->half == half) return true;
    int padded = rays + RAYS_AT_ONCE + MOST_DOUBLES;
    if (!ARRAY_RESERVE(allocator, scratch->distances, (size_t)padded) ||
        !ARRAY_RESERVE(allocator, scratch->ray_x, (size_t)padded) ||
        !ARRAY_RESERVE(allocator, scratch->ray_y, (size_t)padded))
        return false;
    Vec2 turn = pc_cos_sin(2 * half / rays), direction = v2(1, 0);
    for (int ray = 0; ray < padded; ray++) {
        bool afresh = ray % TURNS_BETWEEN_SINES == 0 || 2 * ray + 1 == rays;
        direction = afresh ? pc_cos_sin(ray_bearing(half, rays, ray)) : v2_rotate(direction, turn);
        scratch->ray_x.at[ray] = direction.x;
        scratch->ray_y.at[ray] = direction.y;
    }
    scratch->rays = rays;
    scratch->half = half;
    return true;
}

bool pc_scan(Scene *scene, const UserRaycast *host, ScanScratch *scratch, const Viewpoint *viewpoint, int rays) {
    bool is_blind = viewpoint->sector_count == 0;
    double range = viewpoint_range(viewpoint);
    double half = !is_blind && viewpoint->sectors[0].half > PC_ANGLE_EPSILON ? viewpoint->sectors[0].half : 0;
    if (!prepare_rays(scratch, scene->allocator, half, rays)) return false;

    DepthsOutcome outcome = !host->cast && half > 0 ? pc_scan_depths(scene, scratch, viewpoint) : DEPTHS_UNDRAWN;
    if (outcome == DEPTHS_NO_MEMORY) return false;
    bool is_drawn = outcome == DEPTHS_DRAWN;
    int casts = is_drawn ? (int)scratch->close_calls.count : rays;
    for (int i = 0; i < casts; i++) {
        int ray = is_drawn ? scratch->close_calls.at[i].ray : i;
        scratch->distances.at[ray] =
            is_blind ? SCAN_MISS : pc_distance_at_bearing(scene, host, viewpoint, ray_bearing(half, rays, ray), range);
    }
    return true;
}
