/* Scans: the distance to the first obstacle along each of a set of evenly spaced rays, like a 2D lidar. The scene's
 * indexes must be up to date. */
#ifndef PERCEPTION_VIEW_SCAN_H
#define PERCEPTION_VIEW_SCAN_H

#include "view/open_wedges.h"
#include "view/viewpoint.h"
#include "scene/user_raycast.h"

#define SCAN_MISS (-1.0) /* the distance of a ray that hits nothing within range */

/* A ray that passes so near a corner or tangent that rounding could decide whether it hits. */
typedef struct AmbiguousRay {
    int ray;
    double distance; /* from the eye to that corner or tangent */
} AmbiguousRay;

/* Consecutive rays, from `first` up to but not including `end`. */
typedef struct RayRun {
    int first, end;
} RayRun;

/* Consecutive rays within one quadrant, which together make an open wedge. */
typedef struct QuadrantRun {
    RayRun rays;
    int quadrant;
} QuadrantRun;

typedef ARRAY(QuadrantRun) OpenRays;

/* A scan's result and working memory, reused from one scan to the next. The arrays with one item per ray are padded, so
 * that kernels can run past the last ray. */
typedef struct ScanScratch {
    ARRAY(double) distances;
    ARRAY(double) ray_x, ray_y; /* unit directions in the scan's frame, cached for `rays` and `half_angle` */
    int rays;
    double half_angle; /* degrees to each side of the heading */
    ARRAY(AmbiguousRay) ambiguous_rays;
    OpenRays open[2]; /* the rays that reach the latest even ring, and the latest odd one */
    OpenWedges wedges;
} ScanScratch;

void pc_scan_free(ScanScratch *scratch, Allocator *allocator);

/* Casts one horizontal ray from the viewpoint's eye. Returns the distance to the first hit, or SCAN_MISS. */
double pc_distance_at_bearing(const Scene *scene, const UserRaycast *user_raycast, const Viewpoint *viewpoint,
                              double bearing, double range);

/* Fills `scratch->distances` from left to right. The viewpoint's one sector is divided into `rays` equal angles, with a
 * ray through the middle of each. With no sector, every ray misses. Returns false when memory runs out. */
bool pc_scan(Scene *scene, const UserRaycast *user_raycast, ScanScratch *scratch, const Viewpoint *viewpoint, int rays);

#endif
