/* The fields of a light that a game sets and reads. */
#ifndef PERCEPTION_LIGHT_LIGHT_DEF_H
#define PERCEPTION_LIGHT_LIGHT_DEF_H

#include "base/vec.h"
#include "scene/filter.h"

typedef Id LightId;

typedef struct LightDef {
    Vec3 position;
    double heading;
    Vec3 forward; /* of any length. When adding a light, zero means level along `heading` */
    double range; /* may be infinite */
    double fov;
    double vertical_fov;         /* negative for none; with one, `fov` is measured on the ground */
    double brightness, far_gain; /* what it gives at its own position, and the share of that left at `range` */
    Layers blocked_by;           /* the world keeps a copy */
    AgentId follows;             /* or none. While it has one, its pose is that of the agent's eye */
    bool enabled;
} LightDef;

typedef enum LightField {
    LIGHT_POSITION,
    LIGHT_HEADING, /* setting it levels `forward` */
    LIGHT_FORWARD, /* setting it turns `heading` */
    LIGHT_RANGE,
    LIGHT_FOV,
    LIGHT_VERTICAL_FOV,
    LIGHT_BRIGHTNESS,
    LIGHT_FAR_GAIN,
    LIGHT_BLOCKED_BY,
    LIGHT_FOLLOWS,
    LIGHT_ENABLED
} LightField;

#endif
