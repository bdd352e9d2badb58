/* The memory that a scan shares with its depth buffer. */
#ifndef PERCEPTION_VIEW_SCAN_SCRATCH_H
#define PERCEPTION_VIEW_SCAN_SCRATCH_H

#include "view/open_wedges.h"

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

#endif
