/* world:noise, and what a handler is told about a noise. */
#ifndef PERCEPTION_BIND_NOISE_H
#define PERCEPTION_BIND_NOISE_H

#include "bind/world.h"

/* Pushes the table that the handler of a "hear" event is given. `world` is the world's index. */
void pc_push_noise(lua_State *L, const WorldObject *owner, int world, const Event *event);

/* Lets go of a noise's `data`, once the core is done with the noise. It cannot fail. */
void pc_release_noise_data(lua_State *L, WorldObject *owner, int world, uint32_t slot);

#endif
