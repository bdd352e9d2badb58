/* The Lua functions that one file defines and another lists in a table. */
#ifndef PERCEPTION_BIND_MODULE_H
#define PERCEPTION_BIND_MODULE_H

#include "bind/compat.h"

/* perception.* */
const luaL_Reg *pc_sector_functions(void);
int pc_l_vec(lua_State *L);
int pc_l_world(lua_State *L);
int pc_l_vision(lua_State *L);
int pc_l_hearing(lua_State *L);
int pc_l_awareness(lua_State *L);

/* For the module's own Lua files. */
int pc_l_kind_of(lua_State *L);
int pc_l_redefine(lua_State *L);
int pc_l_y_is_up(lua_State *L);

/* world:* */
int pc_l_add_wall(lua_State *L);
int pc_l_add_polygon(lua_State *L);
int pc_l_add_box(lua_State *L);
int pc_l_add_circle(lua_State *L);
int pc_l_add_sphere(lua_State *L);
int pc_l_add_tiles(lua_State *L);
int pc_l_add_terrain(lua_State *L);
int pc_l_add_mesh(lua_State *L);
int pc_l_ground_at(lua_State *L);
int pc_l_can_place(lua_State *L);
int pc_l_fog(lua_State *L);
int pc_l_add_agent(lua_State *L);
int pc_l_set_poses(lua_State *L);
int pc_l_line_of_sight(lua_State *L);
int pc_l_raycast(lua_State *L);
int pc_l_agents_within(lua_State *L);
int pc_l_world_view(lua_State *L);
int pc_l_world_scan(lua_State *L);
int pc_l_team_sees(lua_State *L);
int pc_l_noise(lua_State *L);
int pc_l_check(lua_State *L);
int pc_l_update(lua_State *L);
int pc_l_world_on(lua_State *L);

/* obstacle:* */
int pc_l_obstacle_get(lua_State *L);
int pc_l_obstacle_set(lua_State *L);
int pc_l_cell_at(lua_State *L);

/* agent:* */
int pc_l_pose(lua_State *L);
int pc_l_agent_side(lua_State *L);
int pc_l_agent_bearing(lua_State *L);
int pc_l_turn_toward(lua_State *L);
int pc_l_sees(lua_State *L);
int pc_l_visible_targets(lua_State *L);
int pc_l_seen_by(lua_State *L);
int pc_l_can_see(lua_State *L);
int pc_l_agent_view(lua_State *L);
int pc_l_agent_scan(lua_State *L);
int pc_l_explain(lua_State *L);
int pc_l_memory(lua_State *L);
int pc_l_memories(lua_State *L);
int pc_l_alert(lua_State *L);
int pc_l_forget(lua_State *L);
int pc_l_agent_on(lua_State *L);

#endif
