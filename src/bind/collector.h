/* Keeps the core's memory in step with Lua's garbage collector. The collector is told when the core grows, and the core
 * frees a removed object once the collector has taken its handle. */
#ifndef PERCEPTION_BIND_COLLECTOR_H
#define PERCEPTION_BIND_COLLECTOR_H

#include "bind/handle.h"

/* Call one of these last, after the change that it names. `world` is the world's index. Each may sweep the world, and
 * the first two may run finalizers. */
void pc_after_add(lua_State *L, WorldObject *owner, int world);
void pc_after_update(lua_State *L, WorldObject *owner, int world);
void pc_after_remove(lua_State *L, WorldObject *owner, int world);

#endif
