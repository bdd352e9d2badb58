/* Layers and teams, which the core knows by number, and the filters made of them. */
#ifndef PERCEPTION_BIND_NAMES_H
#define PERCEPTION_BIND_NAMES_H

#include "bind/world.h"

/* Layers, and states of awareness along with them, are numbered for the whole Lua state, since a profile may serve many
 * worlds. */
enum { LAYER_DEFAULT = 1, LAYER_GROUND, NAME_UNAWARE };

#define MOST_IN_FILTER 100000

void pc_open_layers(lua_State *L);
uint32_t pc_check_layer(Arg arg);
void pc_push_layer(lua_State *L, uint32_t layer);

/* How many layers an optional name or list of names holds. */
int pc_count_layers(Arg arg);

/* Reads as many as were counted into `ids`. A filter that is kept must `enrol` names that nothing has yet. Runs no Lua.
 */
Layers pc_read_layers(const Arg *arg, uint32_t *ids, int count, bool enrol);

/* Room for a filter that lasts one call. A longer one goes in a userdata, left on the stack. */
typedef struct LayersRoom {
    uint32_t ids[8];
} LayersRoom;

typedef struct FilterRoom {
    LayersRoom layers;
    const Obstacle *ignored[4];
} FilterRoom;

Layers pc_opt_layers(Arg arg, LayersRoom *room);

/* Reads `blocked_by` and `ignore` from a table whose fields have been checked. */
Filter pc_read_filter(const Arg *table, const WorldObject *owner, FilterRoom *room);

/* `world` is the world's index. NO_TEAM for nil, and without `enrol` PC_NONE for a team that nobody has joined. */
uint32_t pc_opt_team(Arg arg, int world, bool enrol);
void pc_push_team(lua_State *L, int world, uint32_t team);

#endif
