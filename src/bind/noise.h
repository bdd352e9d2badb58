/* world:noise, and what a handler is told about a noise. */
#ifndef PERCEPTION_BIND_NOISE_H
#define PERCEPTION_BIND_NOISE_H

#include "bind/handle.h"

typedef struct NoiseArguments {
    Noise noise;            /* without its data */
    const Handle *source;   /* may be NULL */
    int source_index, data; /* on the stack */
} NoiseArguments;

/* Reads the fields of a noise from the table at index 2. May run Lua. */
NoiseArguments pc_read_noise(Call call, const WorldObject *owner);

/* Fails if the source has been removed. Call it once no more Lua can run. */
void pc_check_noise_source(Call call, const NoiseArguments *given);

/* Pushes the table that a rule or a "hear" handler is given. `world` is the world's index. */
void pc_push_noise(lua_State *L, const WorldObject *owner, int world, Noise noise, Arrival arrival);

/* Lets go of a noise's `data`, once the core is done with the noise. It cannot fail. */
void pc_release_noise_data(lua_State *L, WorldObject *owner, int world, uint32_t slot);

#endif
