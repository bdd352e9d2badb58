#include "awareness/memory.h"

void pc_memories_free(Memories *memories, Allocator *allocator) {
    ARRAY_FREE(allocator, memories->records);
    ARRAY_FREE(allocator, memories->details);
    ARRAY_FREE(allocator, memories->by_pair.entries);
    ARRAY_FREE(allocator, memories->changes);
}

bool pc_memories_reserve(Memories *memories, Allocator *allocator, size_t records, size_t changes) {
    size_t needed = memories->count + records + 1;
    return ARRAY_RESERVE(allocator, memories->records, needed) && ARRAY_RESERVE(allocator, memories->details, needed) &&
           pc_pair_map_reserve(&memories->by_pair, allocator, records) &&
           ARRAY_RESERVE_MORE(allocator, memories->changes, changes);
}

void pc_memories_reindex(Memories *memories) {
    pc_pair_map_clear(&memories->by_pair);
    for (uint32_t memory = 1; memory < memories->records.count; memory++) {
        const MemoryDetail *detail = &memories->details.at[memory];
        if (memories->records.at[memory].in_use && detail->target != NO_INDEX)
            pc_pair_map_add(&memories->by_pair, detail->target, detail->observer, (int32_t)memory);
    }
}

uint32_t pc_memory_find(const Memories *memories, uint32_t observer, uint32_t target) {
    return pc_pair_map_get(&memories->by_pair, target, observer);
}

uint32_t pc_memory_add(Memories *memories, Agent *observer, Agent *target, uint64_t order) {
    PC_ASSERT(observer->awareness && !(target && pc_memory_find(memories, observer->index, target->index)));
    if (memories->records.count == 0) memories->records.count = 1;
    const uint32_t memory = memories->free_record != NO_MEMORY ? memories->free_record : memories->records.count++;
    PC_ASSERT(memory < memories->records.capacity && memory < memories->details.capacity);
    memories->details.count = memories->records.count;
    MemoryDetail *details = memories->details.at;
    if (memory == memories->free_record) memories->free_record = details[memory].next;

    if (target) order = agent_order(target);
    if (order == 0) order = FIRST_ORDER_OF_PLACE + memories->sourceless_made++;
    Memory record = {observer->awareness, 0, 0, true, false, 0, memories->unaware};
    MemoryDetail detail = {{0, 0, 0},
                           {0, 0, 0},
                           NAN,
                           SENSE_SIGHT,
                           observer->index,
                           target ? target->index : NO_INDEX,
                           NO_MEMORY,
                           observer->first_memory,
                           order};
    memories->records.at[memory] = record;
    details[memory] = detail;
    details[observer->first_memory].previous = memory;
    observer->first_memory = memory;
    memories->count++;
    observer->ref_count++;
    if (!target) return memory;
    target->ref_count++;
    pc_pair_map_add(&memories->by_pair, target->index, observer->index, (int32_t)memory);
    return memory;
}

uint32_t pc_memory_get_or_add(Memories *memories, Agent *observer, Agent *target) {
    const uint32_t memory = target ? pc_memory_find(memories, observer->index, target->index) : NO_MEMORY;
    return memory != NO_MEMORY ? memory : pc_memory_add(memories, observer, target, 0);
}

static uint32_t memory_with_order(const Memories *memories, const Agent *observer, uint64_t order) {
    uint32_t at = observer->first_memory;
    while (at != NO_MEMORY && memories->details.at[at].order != order) at = memories->details.at[at].next;
    return at;
}

/* NO_MEMORY if none is within `range`. */
static uint32_t nearest_memory_of_place(const Memories *memories, const Agent *observer, Vec3 position, double range) {
    const MemoryDetail *details = memories->details.at;
    uint32_t nearest = NO_MEMORY;
    double least = with_tolerance(range);
    /* The list runs from newest to oldest, so the last of equals is the oldest. */
    for (uint32_t at = observer->first_memory; at != NO_MEMORY; at = details[at].next) {
        if (details[at].order < FIRST_ORDER_OF_PLACE) continue;
        double distance = v3_length(v3_sub(details[at].position, position));
        if (distance > least) continue;
        least = distance;
        nearest = at;
    }
    return nearest;
}

uint32_t pc_memory_for_noise(Memories *memories, Agent *listener, Agent *source, uint64_t gone_order, Vec3 position) {
    if (source) return pc_memory_get_or_add(memories, listener, source);
    const double range = listener->awareness->merge_range;
    const uint32_t found = gone_order > 0 ? memory_with_order(memories, listener, gone_order)
                           : range >= 0   ? nearest_memory_of_place(memories, listener, position, range)
                                          : NO_MEMORY;
    return found != NO_MEMORY ? found : pc_memory_add(memories, listener, NULL, gone_order);
}

MemoryCopy pc_memory_copy(const Memories *memories, uint32_t memory) {
    const Memory *record = &memories->records.at[memory];
    const MemoryDetail *detail = &memories->details.at[memory];
    MemoryCopy copy = {id_pool_at(&memories->agents->ids, detail->target),
                       record->level,
                       record->age,
                       record->state_name,
                       detail->sense,
                       detail->position,
                       detail->velocity};
    return copy;
}

void pc_memory_erase(Memories *memories, uint32_t memory) {
    PC_ASSERT(memory != NO_MEMORY && memories->records.at[memory].in_use);
    Memory *record = &memories->records.at[memory];
    MemoryDetail *details = memories->details.at, *detail = &details[memory];
    Agent *observer = agent_at(memories->agents, detail->observer);
    *(detail->previous == NO_MEMORY ? &observer->first_memory : &details[detail->previous].next) = detail->next;
    details[detail->next].previous = detail->previous;
    detail->next = memories->free_record;
    memories->free_record = memory;
    memories->count--;
    record->in_use = false;
    observer->ref_count--;
    if (detail->target == NO_INDEX) return;
    agent_at(memories->agents, detail->target)->ref_count--;
    pc_pair_map_add(&memories->by_pair, detail->target, detail->observer, -(int32_t)memory);
}

void pc_memories_erase(Memories *memories, const Agent *observer) {
    while (observer->first_memory != NO_MEMORY) pc_memory_erase(memories, observer->first_memory);
}

void pc_memories_follow_profile(Memories *memories, const Agent *observer) {
    uint32_t memory = observer->first_memory;
    if (memory == NO_MEMORY || memories->records.at[memory].awareness == observer->awareness) return;
    for (; memory != NO_MEMORY; memory = memories->details.at[memory].next)
        memories->records.at[memory].awareness = observer->awareness;
}

void pc_memories_validate(const Memories *memories) {
    const AgentTable *agents = memories->agents;
    uint32_t listed = 0;
    for (uint32_t row = 0; row < agents->rows.count; row++) {
        const Agent *observer = &agents->rows.at[row];
        for (uint32_t at = observer->first_memory, previous = NO_MEMORY; at != NO_MEMORY; listed++) {
            const Memory *record = &memories->records.at[at];
            const MemoryDetail *detail = &memories->details.at[at];
            PC_ASSERT(record->in_use && record->awareness == observer->awareness && !record->is_seen);
            PC_ASSERT(!(record->level < 0 || record->level > 1 || record->age < 0));
            PC_ASSERT(detail->observer == observer->index && detail->previous == previous);
            PC_ASSERT(detail->target == NO_INDEX || (pc_memory_find(memories, observer->index, detail->target) == at &&
                                                     agent_at(agents, detail->target)->ref_count > 0));
            previous = at;
            at = detail->next;
        }
    }
    PC_ASSERT(listed == memories->count);
}
