/* The view type. */
#ifndef PERCEPTION_BIND_VIEW_OBJECT_H
#define PERCEPTION_BIND_VIEW_OBJECT_H

#include "bind/point.h"

enum { VIEW_CORNERS = 1, VIEW_REFS = VIEW_CORNERS };

/* It holds a copy of the polygon, and so does not need its world. */
typedef struct ViewObject {
    const Class *type;
    Axes axes;
    Vec3 eye;
    double heading, range;
    double level;     /* the z of its plane */
    bool has_patches; /* its corners are those of patches, and not of one polygon: see view/target_plane.h */
    Vec2 *corners;    /* relative to the eye, in the userdata at VIEW_CORNERS */
    uint32_t count, capacity;
} ViewObject;

#endif
