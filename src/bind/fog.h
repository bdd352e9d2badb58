/* The fog type. */
#ifndef PERCEPTION_BIND_FOG_H
#define PERCEPTION_BIND_FOG_H

#include "bind/world.h"

/* Followed in memory by its lists of teams and layers, and then by the fog's cells. */
typedef struct FogObject {
    const Class *type;
    WorldObject *owner;
    const uint32_t *teams_as_given;
    bool has_team_list; /* and not one team, or none */
    bool is_finalized;  /* it stays among its world's weak keys until the next collection */
    Fog fog;
} FogObject;

#endif
