/* What snapshots share instead of copying: obstacles, their cells, lights and retired agents. The old value of each is
 * kept when it first changes after a snapshot, so a level that stands still costs a snapshot nothing.
 *
 * A body is the exception. It moves where no call may fail, so each snapshot copies it along with the agents. */
#ifndef PERCEPTION_WORLD_EDITS_H
#define PERCEPTION_WORLD_EDITS_H

#include "world/world.h"

void pc_edits_free(World *world);

/* Call one of these before each change. They are false when memory runs out. None of them changes the state, so the
 * change need not follow. */
bool pc_before_obstacle_add(World *world);
bool pc_before_obstacle_edit(World *world, const Obstacle *obstacle); /* also before it becomes a body */
bool pc_before_cell_edit(World *world, const Obstacle *obstacle, uint32_t cell);
bool pc_before_light_add(World *world);
bool pc_before_light_edit(World *world, LightId light);
bool pc_before_leaving_retirement(World *world, const Agent *agent);

/* The one way to change a cell, since it keeps the checksum up to date. */
void pc_edit_cell(World *world, Obstacle *obstacle, uint32_t cell, double value);

/* Drops the old values that only this moment of the history needed. */
void pc_edits_remove_moment(World *world, uint32_t moment);

/* Going back to a moment is a change too, so the first keeps the present values, and is false when memory runs out. The
 * second then cannot fail. The agents' rows are put back between the two. */
bool pc_before_undoing_edits(World *world, uint32_t moment);
void pc_undo_edits(World *world, uint32_t moment);

#endif
