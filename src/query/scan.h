/* Scans: the distance to the first obstacle along evenly spread rays. The scene must be settled. */
#ifndef PERCEPTION_QUERY_SCAN_H
#define PERCEPTION_QUERY_SCAN_H

#include "query/horizon.h"
#include "scene/host.h"

#define SCAN_MISS (-1.0)

/* One level ray from the viewpoint's eye. */
double pc_distance_at_bearing(const Scene *scene, const HostRays *host, const Viewpoint *viewpoint, double bearing,
                              double range);

/* Fills `distances` from left to right, for rays through the middle of equal slices of the viewpoint's one sector. With
 * no sector, all miss. False when memory runs out. */
bool pc_scan(Scene *scene, const HostRays *host, Horizon *horizon, const Viewpoint *viewpoint, int rays,
             double *distances);

#endif
