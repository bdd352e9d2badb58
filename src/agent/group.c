#include "agent/group.h"

static size_t group_bytes(uint32_t size) { return sizeof(Group) + (size_t)size * sizeof(AgentId); }

Group *pc_group_create(Group **first, Allocator *allocator, uint32_t size, uint32_t expected) {
    Group *group = (Group *)allocate(allocator, group_bytes(size));
    if (!group) return NULL;
    memset(group, 0, group_bytes(size));
    if (!pc_pair_map_reserve(&group->slot_numbers, allocator, expected)) {
        deallocate(allocator, group, group_bytes(size));
        return NULL;
    }
    group->size = size;
    group->next = *first;
    if (*first) (*first)->previous = group;
    *first = group;
    return group;
}

void pc_group_destroy(Group **first, Allocator *allocator, Group *group) {
    PC_ASSERT((group == *first) == (group->previous == NULL));
    if (group == *first) *first = group->next;
    if (group->previous) group->previous->next = group->next;
    if (group->next) group->next->previous = group->previous;
    ARRAY_FREE(allocator, group->slot_numbers.entries);
    deallocate(allocator, group, group_bytes(group->size));
}

uint32_t pc_group_find(const Group *group, AgentId agent) {
    uint32_t number = pc_pair_map_get(&group->slot_numbers, agent.index, agent.generation);
    return number > 0 ? number - 1 : PC_NONE;
}

bool pc_group_put(Group *group, Allocator *allocator, uint32_t slot, AgentId agent) {
    PC_ASSERT(slot < group->size);
    AgentId old = group_slots(group)[slot];
    if (id_equal(old, agent)) return true;
    PC_ASSERT(pc_group_find(group, agent) == PC_NONE);
    if (old.index == NO_INDEX && !pc_pair_map_reserve(&group->slot_numbers, allocator, 1)) return false;
    int32_t number = (int32_t)slot + 1;
    if (old.index != NO_INDEX) pc_pair_map_add(&group->slot_numbers, old.index, old.generation, -number);
    if (agent.index != NO_INDEX) pc_pair_map_add(&group->slot_numbers, agent.index, agent.generation, number);
    group_slots(group)[slot] = agent;
    return true;
}

void pc_groups_validate(const Group *first) {
    for (const Group *group = first; group; group = group->next) {
        PC_ASSERT(!group->next || group->next->previous == group);
        uint32_t filled = 0;
        for (uint32_t slot = 0; slot < group->size; slot++) {
            if (group_slots(group)[slot].index == NO_INDEX) continue;
            PC_ASSERT(pc_group_find(group, group_slots(group)[slot]) == slot);
            filled++;
        }
        PC_ASSERT(filled == group->slot_numbers.used);
    }
}
