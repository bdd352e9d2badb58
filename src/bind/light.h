/* The light type. */
#ifndef PERCEPTION_BIND_LIGHT_H
#define PERCEPTION_BIND_LIGHT_H

#include "bind/handle.h"

/* The handle keeps that of the agent that the light follows, and still has it once either is removed. */
enum { LIGHT_REF_FOLLOWS = HANDLE_REFS + 1, LIGHT_REFS = LIGHT_REF_FOLLOWS };

/* What it returns points into the core, and is valid until Lua next runs. */
static inline LightDef check_light_def(Call call, const Handle *light) {
    LightDef def;
    pc_light_read(check_readable(call, light), light->id, &def);
    return def;
}

#endif
