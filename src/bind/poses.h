/* Flat lists of poses, as worlds and groups take them. */
#ifndef PERCEPTION_BIND_POSES_H
#define PERCEPTION_BIND_POSES_H

#include "bind/world.h"

#define ITEMS_PER_POP 32 /* what is read piles up on the stack, and is popped together */
#define POSES_STACK_ROOM (ITEMS_PER_POP + LUA_MINSTACK)
#define A_LIST_OF_POSES "a flat list of x, y, z and heading"

/* Moves the agents to the poses in a table, or raises an error that names its first bad number. The world may be
 * changed now, and the stack has POSES_STACK_ROOM. Runs no Lua. */
void pc_set_poses_from(const Arg *poses, WorldObject *owner, IdList agents);

/* What a number of a flat list of poses may be. `place` counts from 0. */
static inline const NumberRange *pose_number_range(uint32_t place) {
    return place % POSE_SIZE == POSE_HEADING ? &pc_any_number : &pc_coordinate;
}

#endif
