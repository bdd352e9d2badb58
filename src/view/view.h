/* Fields of view: the polygon that an eye sees on the horizontal plane through it. There are two methods. The exact one
 * works from the cross-sections of the obstacles. The ray fan is approximate, but also works with the game's own
 * raycast. Both need the scene's indexes to be up to date. */
#ifndef PERCEPTION_VIEW_VIEW_H
#define PERCEPTION_VIEW_VIEW_H

#include "scene/scratch.h"
#include "scene/user_raycast.h"
#include "view/envelope/envelope.h"
#include "view/fan_settings.h"
#include "view/polygon.h"

/* Fills `polygon` with the visibility polygon. Arcs become chords that stray from them by at most `arc_error`, a
 * distance. `envelope` is scratch memory. Returns false when memory runs out. */
bool pc_exact_view(const Scene *scene, SceneScratch *scene_scratch, Envelope *envelope, const Viewpoint *viewpoint,
                   double arc_error, Polygon2 *polygon);

/* Fills `polygon` with the end points of a fan of rays. Returns false when memory runs out. */
bool pc_fan_view(const Scene *scene, SceneScratch *scene_scratch, const UserRaycast *user_raycast,
                 const Viewpoint *viewpoint, const FanSettings *settings, Polygon2 *polygon);

#endif
