/* A view at a target's height: where on a level plane a point would be seen. It is a fan of rays, each of which is
 * exact (view/plane_ray.h), with patches between the stretches that neighbours see. */
#ifndef PERCEPTION_VIEW_PLANE_VIEW_H
#define PERCEPTION_VIEW_PLANE_VIEW_H

#include "base/status.h"
#include "scene/user_raycast.h"
#include "view/fan_settings.h"
#include "view/plane_ray.h"
#include "view/polygon.h"

/* Gives a viewpoint sectors that hold all of the plane that the cones reach, in place of its own. */
void pc_cover_plane_with_sectors(Viewpoint *viewpoint, const TargetPlane *plane);

/* Fills patches->corners, as view/target_plane.h lays them out. Fails with PC_NO_MEMORY, PC_TOO_MANY_PATCHES or
 * PC_VIEW_TOO_COSTLY. */
Status pc_plane_view(PlaneQuery *query, const UserRaycast *user_raycast, const FanSettings *settings,
                     Polygon2 *patches);

#endif
