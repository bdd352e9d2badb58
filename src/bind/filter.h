/* Reads lists of layers, and the filters that choose which obstacles a query counts. */
#ifndef PERCEPTION_BIND_FILTER_H
#define PERCEPTION_BIND_FILTER_H

#include "bind/world.h"

#define MAX_IN_FILTER 100000

/* How many layers an optional name or list of names holds. */
int pc_count_layers(Arg arg);

/* Reads as many as were counted into `ids`. A filter that outlives the call must set `add_names`, since something may
 * be given one of its layers later. Runs no Lua. */
Layers pc_read_layers(const Arg *arg, uint32_t *ids, int count, bool add_names);

/* Puts their names in the empty table on top of the stack. If they are not limited, nil takes its place. Runs no Lua.
 */
void pc_fill_with_layers(lua_State *L, const Layers *layers);

/* Room for a filter that lasts one call. A longer one goes in a userdata, left on the stack. */
typedef struct LayersRoom {
    uint32_t ids[8];
} LayersRoom;

typedef struct FilterRoom {
    LayersRoom layers;
    ObstacleId ignored[4];
} FilterRoom;

Layers pc_opt_layers(Arg arg, LayersRoom *room);

/* Reads an optional obstacle or list of them into the filter's `ignored`. */
void pc_read_ignored(const Arg *arg, const WorldObject *owner, FilterRoom *room, Filter *filter);

/* Reads `blocked_by` and `ignore` from a table whose fields have been checked. */
Filter pc_read_filter(const Arg *table, const WorldObject *owner, FilterRoom *room);

#endif
