/* Fields of view: the polygon that an eye sees on the horizontal plane through it. There are two methods. The exact one
 * works from the cross-sections of the obstacles. The ray fan is approximate, but also works with the game's own
 * raycast. Both need the scene's indexes to be up to date. */
#ifndef PERCEPTION_VIEW_VIEW_H
#define PERCEPTION_VIEW_VIEW_H

#include "scene/user_raycast.h"
#include "view/envelope/envelope.h"
#include "view/polygon.h"

#define PC_MAX_RAYS 1000000
#define PC_MAX_BISECTIONS 64

/* How densely a ray fan samples the view, and how hard it looks for the edges of shadows. */
typedef struct FanSettings {
    double resolution;     /* rays per degree */
    int peripheral_rays;   /* in all, across the periphery */
    int edge_iterations;   /* bisection steps per shadow edge */
    double edge_threshold; /* neighbouring rays whose lengths differ by more have a shadow edge between them */
} FanSettings;

/* The degrees that a fan covers at its `resolution`. The rest of the view is periphery. */
double pc_fan_width(const Viewpoint *viewpoint);

/* Fills `polygon` with the visibility polygon. Arcs become chords that stray from them by at most `arc_error`, a
 * distance. `envelope` is scratch memory. Returns false when memory runs out. */
bool pc_exact_view(Scene *scene, Envelope *envelope, const Viewpoint *viewpoint, double arc_error, Polygon2 *polygon);

/* Fills `polygon` with the end points of a fan of rays. Returns false when memory runs out. */
bool pc_fan_view(const Scene *scene, const UserRaycast *user_raycast, const Viewpoint *viewpoint,
                 const FanSettings *settings, Polygon2 *polygon);

#endif
