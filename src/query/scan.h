/* Scans: the distance to the first obstacle along evenly spread rays. The scene must be settled. */
#ifndef PERCEPTION_QUERY_SCAN_H
#define PERCEPTION_QUERY_SCAN_H

#include "query/viewpoint.h"
#include "scene/host.h"

#define SCAN_MISS (-1.0)

/* A ray that passes a corner too closely to call. */
typedef struct CloseCall {
    int ray;
    double distance;
} CloseCall;

typedef struct ScanScratch {
    ARRAY(double) distances;
    ARRAY(Vec2) directions; /* of the last scan's rays, which was `half` wide to each side */
    double half;
    ARRAY(CloseCall) close_calls;
} ScanScratch;

/* One level ray from the viewpoint's eye. */
double pc_distance_at_bearing(const Scene *scene, const HostRays *host, const Viewpoint *viewpoint, double bearing,
                              double range);

/* Fills the scratch's `distances` from left to right, for rays through the middle of equal slices of the viewpoint's
 * one sector. With no sector, all miss. False when memory runs out. */
bool pc_scan(Scene *scene, const HostRays *host, ScanScratch *scratch, const Viewpoint *viewpoint, int rays);

#endif
