#include "agent/ignore_lists.h"

void pc_ignore_lists_free(IgnoreLists *lists, Allocator *allocator) {
    ARRAY_FREE(allocator, lists->ids);
    ARRAY_FREE(allocator, lists->starts);
}

static void drop_replaced_lists(IgnoreLists *lists) {
    Id *ids = lists->ids.at;
    uint32_t kept = 0;
    for (uint32_t first = 0, size = 0; first < lists->ids.count; first += size) {
        size = ignore_list_length(ids + first) + 1;
        uint32_t *start = &lists->starts.at[ids[first + size - 1].generation];
        if (*start != first + 1) continue;
        memmove(ids + kept, ids + first, size * sizeof *ids);
        *start = kept + 1;
        kept += size;
    }
    lists->ids.count = kept;
}

bool pc_ignore_lists_reserve(IgnoreLists *lists, Allocator *allocator, uint32_t agent, uint32_t length) {
    if (length == 0) return true;
    if (!ARRAY_RESERVE(allocator, lists->starts, (size_t)agent + 1)) return false;
    if ((size_t)lists->ids.count + length < lists->ids.capacity) return true;
    drop_replaced_lists(lists);
    /* Reserving twice what is in use makes the next clean-up rare, so its cost per list stays constant. */
    return ARRAY_RESERVE(allocator, lists->ids, 2 * (size_t)lists->ids.count + length + 1);
}

void pc_ignore_lists_set(IgnoreLists *lists, uint32_t agent, const ObstacleId *ids, uint32_t length) {
    if (ignore_list_of(lists, agent)) {
        lists->starts.at[agent] = 0;
        lists->count--;
    }
    if (length == 0) return;
    while (lists->starts.count <= agent) ARRAY_PUT(lists->starts, 0);
    lists->starts.at[agent] = lists->ids.count + 1;
    lists->count++;
    for (uint32_t i = 0; i < length; i++) {
        PC_ASSERT(ids[i].index != NO_INDEX);
        ARRAY_PUT(lists->ids, ids[i]);
    }
    const Id end = {NO_INDEX, agent};
    ARRAY_PUT(lists->ids, end);
}

void pc_ignore_lists_validate(const IgnoreLists *lists, const IdPool *agents) {
    uint32_t count = 0;
    for (uint32_t agent = 0; agent < lists->starts.count; agent++) {
        const ObstacleId *list = ignore_list_of(lists, agent);
        if (!list) continue;
        PC_ASSERT(list[ignore_list_length(list)].generation == agent && id_pool_has(agents, id_pool_at(agents, agent)));
        count++;
    }
    PC_ASSERT(count == lists->count);
}
