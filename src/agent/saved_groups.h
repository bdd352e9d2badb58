/* A copy of the slots of a world's groups, for a snapshot. */
#ifndef PERCEPTION_AGENT_SAVED_GROUPS_H
#define PERCEPTION_AGENT_SAVED_GROUPS_H

#include "agent/agent_table.h"
#include "agent/group.h"

typedef struct SavedGroup {
    uint64_t number;
    uint32_t first_slot;
} SavedGroup;

/* All zeros is no groups. */
typedef struct SavedGroups {
    ARRAY(SavedGroup) groups; /* newest first */
    IdArray slots;
} SavedGroups;

void pc_saved_groups_free(SavedGroups *saved, Allocator *allocator);

/* Makes room for pc_save_groups. False when memory runs out. */
bool pc_reserve_saved_groups(SavedGroups *saved, Allocator *allocator, const Group *first);
void pc_save_groups(SavedGroups *saved, const Group *first);

/* Empties the groups that are newer than the copy, and fills each buffer from its agents. It needs no memory. */
void pc_restore_groups(Group *first, const SavedGroups *saved, const AgentTable *agents, Axes axes);

#endif
