/* Each file that defines Lua functions registers them itself, in a pc_open_ function that is named after the file. It
 * is called once all classes are defined, with the module on top of the stack, and leaves the stack as it was. */
#ifndef PERCEPTION_BIND_MODULE_H
#define PERCEPTION_BIND_MODULE_H

#include "bind/compat.h"

void pc_open_vec(lua_State *L);
void pc_open_sector(lua_State *L);
void pc_open_vision(lua_State *L);
void pc_open_hearing(lua_State *L);
void pc_open_awareness(lua_State *L);
void pc_open_reload(lua_State *L);
void pc_open_chunks(lua_State *L);
void pc_open_world(lua_State *L);
void pc_open_add_primitives(lua_State *L);
void pc_open_add_tiles(lua_State *L);
void pc_open_add_terrain(lua_State *L);
void pc_open_packed_row(lua_State *L);
void pc_open_add_mesh(lua_State *L);
void pc_open_grid_access(lua_State *L);
void pc_open_agent(lua_State *L);
void pc_open_poses(lua_State *L);
void pc_open_group(lua_State *L);
void pc_open_light(lua_State *L);
void pc_open_ambient(lua_State *L);
void pc_open_sight(lua_State *L);
void pc_open_view_queries(lua_State *L);
void pc_open_explain(lua_State *L);
void pc_open_danger(lua_State *L);
void pc_open_memories(lua_State *L);
void pc_open_events(lua_State *L);
void pc_open_update(lua_State *L);
void pc_open_noise(lua_State *L);
void pc_open_explain_noise(lua_State *L);
void pc_open_saves(lua_State *L);
void pc_open_queries(lua_State *L);
void pc_open_placement(lua_State *L);
void pc_open_fog(lua_State *L);
void pc_open_rollback(lua_State *L);
void pc_open_diagnose(lua_State *L);
void pc_open_recording(lua_State *L);

#endif
