/* Scans: the distance to the first obstacle along each of a set of evenly spaced rays, like a 2D lidar. The scene's
 * indexes must be up to date. */
#ifndef PERCEPTION_VIEW_SCAN_H
#define PERCEPTION_VIEW_SCAN_H

#include "scene/scratch.h"
#include "scene/user_raycast.h"
#include "view/scan_scratch.h"
#include "view/viewpoint.h"

void pc_scan_free(ScanScratch *scratch, Allocator *allocator);

/* Casts one horizontal ray from the viewpoint's eye. Returns the distance to the first hit, or SCAN_MISS. */
double pc_distance_at_bearing(const Scene *scene, const UserRaycast *user_raycast, const Viewpoint *viewpoint,
                              double bearing, double range);

/* Fills `scratch->distances` from left to right. The viewpoint's one sector is divided into `rays` equal angles, with a
 * ray through the middle of each. With no sector, every ray misses. Returns false when memory runs out. */
bool pc_scan(const Scene *scene, SceneScratch *scene_scratch, const UserRaycast *user_raycast, ScanScratch *scratch,
             const Viewpoint *viewpoint, int rays);

#endif
