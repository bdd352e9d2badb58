/* Scans: the distance to the first obstacle along evenly spread rays. The scene must be settled. */
#ifndef PERCEPTION_VIEW_SCAN_H
#define PERCEPTION_VIEW_SCAN_H

#include "view/open_wedges.h"
#include "view/viewpoint.h"
#include "scene/user_raycast.h"

#define SCAN_MISS (-1.0)

/* A ray that passes a corner too closely to call. */
typedef struct AmbiguousRay {
    int ray;
    double distance;
} AmbiguousRay;

typedef struct RayRun {
    int first, end;
} RayRun;

/* Rays that make a beam. */
typedef struct QuadrantRun {
    RayRun rays;
    int quadrant;
} QuadrantRun;

typedef ARRAY(QuadrantRun) OpenRays;

/* The lists with an item a ray have spare ones at the end, for kernels to run over. */
typedef struct ScanScratch {
    ARRAY(double) distances;
    ARRAY(double) ray_x, ray_y; /* the directions of the last scan, which had `rays` and was `half` wide to each side */
    int rays;
    double half_angle;
    ARRAY(AmbiguousRay) ambiguous_rays;
    OpenRays open[2]; /* at even rings and odd ones */
    OpenWedges wedges;
} ScanScratch;

void pc_scan_free(ScanScratch *scratch, Allocator *allocator);

/* One level ray from the viewpoint's eye. */
double pc_distance_at_bearing(const Scene *scene, const UserRaycast *user_raycast, const Viewpoint *viewpoint,
                              double bearing, double range);

/* Fills the scratch's `distances` from left to right, for rays through the middle of equal slices of the viewpoint's
 * one sector. With no sector, all miss. False when memory runs out. */
bool pc_scan(Scene *scene, const UserRaycast *user_raycast, ScanScratch *scratch, const Viewpoint *viewpoint, int rays);

#endif
