/* The view type. */
#ifndef PERCEPTION_BIND_VIEW_H
#define PERCEPTION_BIND_VIEW_H

#include "bind/point.h"

enum { VIEW_CORNERS = 1, VIEW_REFS = VIEW_CORNERS };

/* A snapshot: it needs its world no longer. */
typedef struct ViewObject {
    const Class *type;
    Axes axes;
    Vec3 eye;
    double heading, range;
    Vec2 *corners; /* of its outline, in the userdata at VIEW_CORNERS */
    uint32_t count, capacity;
} ViewObject;

#endif
