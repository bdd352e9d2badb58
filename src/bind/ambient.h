/* The world's one field, `ambient`. */
#ifndef PERCEPTION_BIND_AMBIENT_H
#define PERCEPTION_BIND_AMBIENT_H

#include "bind/world.h"

/* Sets the ambient light of the world at index `world`. It leaves values on the stack. */
void pc_set_ambient(const Arg *value, WorldObject *owner, int world);

/* Makes world.ambient read as the core has it. `key` is the index of the string "ambient". It cannot fail. */
void pc_copy_ambient(lua_State *L, const WorldObject *owner, int world, int key);

#endif
