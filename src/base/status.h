/* What a call that can fail returns. After any failure, the world is as it was before the call. */
#ifndef PERCEPTION_BASE_STATUS_H
#define PERCEPTION_BASE_STATUS_H

#include "base/config.h"

typedef enum Status {
    PC_OK,
    PC_NO_MEMORY,
    PC_TOO_MANY_AGENTS,
    PC_TOO_MANY_OBSTACLES,
    PC_TOO_MANY_LIGHTS,
    PC_TOO_MANY_NAMES,
    PC_TOO_MANY_RAYS,
    PC_TOO_MANY_PATCHES,
    PC_VIEW_TOO_COSTLY,
    PC_MAP_TOO_COSTLY,
    PC_GRID_TOO_LARGE, /* in cells */
    PC_GRID_TOO_WIDE,  /* in the game's units */
    PC_BODY_IS_REMOVED,
    PC_BODY_IS_TAKEN,
    PC_BODY_CANNOT_TURN,
    PC_BAD_POSE,
    PC_ALREADY_IN_GROUP,
    PC_LIGHT_FOLLOWS, /* an agent, so its pose cannot be set */
    PC_NO_AWARENESS,
    PC_RANGE_TOO_LONG, /* to be drawn */
    PC_ARC_ERROR_TOO_SMALL
} Status;

static inline Status memory_status(bool had_enough) { return had_enough ? PC_OK : PC_NO_MEMORY; }

#endif
