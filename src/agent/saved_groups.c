#include "agent/saved_groups.h"

void pc_saved_groups_free(SavedGroups *saved, Allocator *allocator) {
    ARRAY_FREE(allocator, saved->groups);
    ARRAY_FREE(allocator, saved->slots);
}

bool pc_reserve_saved_groups(SavedGroups *saved, Allocator *allocator, const Group *first) {
    size_t groups = 0, slots = 0;
    for (const Group *group = first; group; group = group->next, groups++) slots += group->size;
    return ARRAY_RESERVE(allocator, saved->groups, groups) && ARRAY_RESERVE(allocator, saved->slots, slots + 1);
}

void pc_save_groups(SavedGroups *saved, const Group *first) {
    saved->groups.count = saved->slots.count = 0;
    for (const Group *group = first; group; group = group->next) {
        const SavedGroup entry = {group->number, saved->slots.count};
        ARRAY_PUT(saved->groups, entry);
        memcpy(saved->slots.at + entry.first_slot, group_slots(group), group->size * sizeof(AgentId));
        saved->slots.count += group->size;
    }
}

/* `slots` is NULL to empty them all. It needs no memory: the group once held these agents together, and its map never
 * shrinks. */
static void restore_group_slots(Group *group, const AgentId *slots) {
    if (PC_FAST_PATHS && slots && same_bytes(group_slots(group), slots, group->size * sizeof *slots)) return;
    pc_pair_map_clear(&group->slot_numbers);
    for (uint32_t slot = 0; slot < group->size; slot++) {
        const AgentId agent = group_slots(group)[slot] = slots ? slots[slot] : no_id();
        if (agent.index == NO_INDEX) continue;
        pc_pair_map_add(&group->slot_numbers, agent.index, agent.generation, (int32_t)slot + 1);
    }
}

static void refill_buffer(const Group *group, const AgentTable *agents, Axes axes) {
    for (uint32_t slot = 0; slot < group->size; slot++) {
        const AgentId id = group_slots(group)[slot];
        const Agent *agent = id_pool_has(&agents->ids, id) ? agent_by_id(agents, id) : NULL;
        if (agent && !agent->removed) group_take_pose(group, slot, agent, axes);
    }
}

void pc_restore_groups(Group *first, const SavedGroups *saved, const AgentTable *agents, Axes axes) {
    uint32_t at = 0;
    for (Group *group = first; group; group = group->next) {
        while (at < saved->groups.count && saved->groups.at[at].number > group->number) at++; /* freed since */
        const bool was_saved = at < saved->groups.count && saved->groups.at[at].number == group->number;
        restore_group_slots(group, was_saved ? saved->slots.at + saved->groups.at[at].first_slot : NULL);
        refill_buffer(group, agents, axes);
    }
}
