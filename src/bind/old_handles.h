/* What snapshots need of the handles: whether each was removed, its name, and the Lua values that it keeps, such as
 * `data` and profiles. These are kept when they first change after a snapshot, as the core does for obstacles. That
 * also keeps the handle alive, and so the core does not sweep an object that a snapshot can bring back.
 *
 * `world` and `index` are places on the stack, as in bind/handle.h. Only pc_push_data and pc_set_label run Lua. */
#ifndef PERCEPTION_BIND_OLD_HANDLES_H
#define PERCEPTION_BIND_OLD_HANDLES_H

#include "bind/handle.h"

/* Call before an object of this kind is added at an index, and before a handle changes. Each raises an error when
 * memory runs out. Neither changes the state, so the change need not follow. */
void pc_before_handle_add(Call call, int world, int kind, uint32_t slot);
void pc_before_handle_change(Call call, int index);

/* Pushes the `data` of the handle at index 1, making a table if it has none. */
void pc_push_data(lua_State *L);

/* Sets the `name` or the `data` of the handle at index 1, which may be in a snapshot. */
void pc_set_label(const Arg *value, bool is_name);

/* Lets go of the old values that only this moment needed. It cannot fail. */
void pc_forget_old_handles(lua_State *L, int world, uint32_t moment);

/* The first makes room, and raises an error when memory runs out. The second then puts every handle back as it was at
 * the moment, and cannot fail. The world stops keeping each handle that changes, unless that is back in the world. */
void pc_before_restoring_handles(Call call, int world, uint32_t moment);
void pc_restore_handles(lua_State *L, int world, uint32_t moment);

#endif
