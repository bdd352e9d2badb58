/* Fields of view: the region seen on the level plane through an eye. The scene must be settled. */
#ifndef PERCEPTION_VIEW_VIEW_H
#define PERCEPTION_VIEW_VIEW_H

#include "view/envelope/envelope.h"
#include "view/polygon.h"
#include "scene/user_raycast.h"

#define PC_MAX_RAYS 1000000
#define PC_MAX_BISECTIONS 64

typedef struct FanSettings {
    double resolution; /* rays a degree */
    int peripheral_rays, edge_iterations;
    double edge_threshold;
} FanSettings;

/* The degrees that a fan covers at its `resolution`; the rest is periphery. */
double pc_fan_width(const Viewpoint *viewpoint);

/* Each fills `outline`, and is false when memory runs out. Arcs stray by at most `tolerance`. */
bool pc_exact_view(Scene *scene, Envelope *envelope, const Viewpoint *viewpoint, double arc_error, Polygon2 *polygon);
bool pc_fan_view(const Scene *scene, const UserRaycast *user_raycast, const Viewpoint *viewpoint,
                 const FanSettings *settings, Polygon2 *polygon);

#endif
