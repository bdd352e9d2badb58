/* A group: a fixed number of slots for agents, to move and read many in one call. */
#ifndef PERCEPTION_AGENT_GROUP_H
#define PERCEPTION_AGENT_GROUP_H

#include "agent/agent.h"
#include "base/pair_map.h"

/* Followed in memory by its slots. A slot holds no reference: its id may be that of a removed agent, or even a swept
 * one, and then the slot counts as empty. */
typedef struct Group {
    struct Group *previous, *next; /* among the groups of its world, newest first */
    uint64_t number;               /* counts from 1 in order of age, and no restore turns it back */
    double *buffer;                /* a pose per slot, in the game's axes. The host owns it */
    PairMap slot_numbers;          /* an id's index and generation give its slot, counted from 1 */
    uint32_t size;
} Group;

static inline AgentId *group_slots(const Group *group) { return (AgentId *)(group + 1); }

/* Writes an agent's pose into a slot of the buffer. */
static inline void group_take_pose(const Group *group, uint32_t slot, const Agent *agent, Axes axes) {
    PC_ASSERT(slot < group->size);
    const Vec3 position = axes_swap(axes, agent_position(agent));
    const double pose[POSE_SIZE] = {position.x, position.y, position.z, agent->heading};
    memcpy(group->buffer + (size_t)slot * POSE_SIZE, pose, sizeof pose);
}

/* Adds a group of empty slots to the list that starts at `first`, with room for `expected` agents. NULL when memory
 * runs out. */
Group *pc_group_create(Group **first, Allocator *allocator, uint32_t size, uint32_t expected);
void pc_group_destroy(Group **first, Allocator *allocator, Group *group);

/* The slot that holds an id, or PC_NONE. */
uint32_t pc_group_find(const Group *group, AgentId agent);

/* `agent` may be none, and is in no other slot. False when memory runs out, and then nothing has changed. */
bool pc_group_put(Group *group, Allocator *allocator, uint32_t slot, AgentId agent);

/* Asserts that the links and the slot numbers of each group in a list are right. */
void pc_groups_validate(const Group *first);

#endif
