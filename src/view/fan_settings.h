/* The options of a view that is made by casting a fan of rays. */
#ifndef PERCEPTION_VIEW_FAN_SETTINGS_H
#define PERCEPTION_VIEW_FAN_SETTINGS_H

#include "view/viewpoint.h"

/* How densely a ray fan samples the view, and how hard it looks for the edges of shadows. */
typedef struct FanSettings {
    double resolution;     /* rays per degree */
    int peripheral_rays;   /* in all, across the periphery */
    int edge_iterations;   /* bisection steps per shadow edge */
    double edge_threshold; /* neighbouring rays whose lengths differ by more have a shadow edge between them */
} FanSettings;

/* The degrees that a fan covers at its `resolution`. The rest of the view is periphery. */
double pc_fan_width(const Viewpoint *viewpoint);

#endif
