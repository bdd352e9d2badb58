/* The names of layers, states and teams. The core numbers them, and Lua tables remember the numbers in both directions.
 * Layers and states are numbered for the whole Lua state, and teams for each world. Nothing here runs Lua. */
#ifndef PERCEPTION_BIND_NAMES_H
#define PERCEPTION_BIND_NAMES_H

#include "bind/world.h"

void pc_cache_built_in_names(lua_State *L);

/* The number of a layer or state. A new name is added. */
uint32_t pc_check_layer(Arg arg);

/* The same, but a new name gives PC_NONE, which is a layer that nothing has. */
uint32_t pc_find_layer(Arg arg);

void pc_push_layer(lua_State *L, uint32_t layer);

/* The same for teams, where nil is NO_TEAM. `world` is the world's index. */
uint32_t pc_opt_team(Arg arg, int world);
uint32_t pc_find_team(Arg arg, int world);
void pc_push_team(lua_State *L, int world, uint32_t team);

/* Pushes the string or number that the name of a team stands for. Unlike the others, it may run a finalizer. */
void pc_push_team_named(lua_State *L, Name name);

#endif
