#include "awareness/memory.h"

#include "base/sort.h"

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

static void change_state(Memories *memories, uint32_t memory, uint32_t state, uint32_t name) {
    Memory *record = &memories->records.at[memory];
    const MemoryDetail *detail = &memories->details.at[memory];
    StateChange change = {detail->observer,
                          detail->target,
                          name,
                          record->state_name,
                          agent_at(memories->agents, detail->observer)->number,
                          detail->order,
                          memories->changes.count};
    if (name != record->state_name) ARRAY_PUT(memories->changes, change);
    record->state = state;
    record->state_name = name;
}

uint32_t pc_state_to_adopt(const Awareness *awareness, const Memory *record) {
    uint32_t state = state_named(awareness, record->state_name);
    if (state != PC_NONE) return state;
    state = 0;
    for (uint32_t i = 0; i < awareness->state_count; i++) {
        if (awareness->states[i].threshold <= record->level) state = i;
    }
    return state;
}

static void adopt_profile(Memories *memories, uint32_t memory, const Awareness *awareness) {
    const uint32_t state = pc_state_to_adopt(awareness, &memories->records.at[memory]);
    change_state(memories, memory, state, awareness->states[state].name);
}

PC_INLINE bool follows_profile(const Memory *record, const Awareness *awareness) {
    return record->state < awareness->state_count && awareness->states[record->state].name == record->state_name;
}

static double rise_level(const Awareness *awareness, uint32_t state) {
    return state + 1 < awareness->state_count ? awareness->states[state + 1].threshold - LEVEL_EPSILON : HUGE_VAL;
}

/* A state ends only at the threshold of the one below it, so a level that hovers does not flicker. */
static double fall_level(const Awareness *awareness, uint32_t state) {
    return state > 0 ? awareness->states[state - 1].threshold + LEVEL_EPSILON : -HUGE_VAL;
}

static PC_NOINLINE void update_state(Memories *memories, uint32_t memory, const Awareness *awareness) {
    const Memory *record = &memories->records.at[memory];
    if (!follows_profile(record, awareness)) adopt_profile(memories, memory, awareness);
    int step = record->level >= rise_level(awareness, record->state) ? 1 : -1;
    while (step > 0 ? record->level >= rise_level(awareness, record->state)
                    : record->level <= fall_level(awareness, record->state)) {
        uint32_t state = record->state + (uint32_t)step;
        change_state(memories, memory, state, awareness->states[state].name);
    }
}

void pc_memory_perceive(Memories *memories, uint32_t memory, Sense sense, Vec3 position, double level) {
    Memory *record = &memories->records.at[memory];
    MemoryDetail *detail = &memories->details.at[memory];
    record->level = maximum(record->level, minimum(level, 1));
    record->age = 0;
    if (sense != SENSE_SIGHT) {
        detail->sense = sense;
        detail->position = position;
        detail->velocity = v3(0, 0, 0);
        detail->looked_at = NAN;
    }
    update_state(memories, memory, record->awareness);
}

static void erase_memory(Memories *memories, uint32_t memory) {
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

static void end_memory(Memories *memories, uint32_t memory) {
    Memory *record = &memories->records.at[memory];
    record->level = 0;
    update_state(memories, memory, record->awareness);
    erase_memory(memories, memory);
}

void pc_memories_erase(Memories *memories, const Agent *observer) {
    while (observer->first_memory != NO_MEMORY) erase_memory(memories, observer->first_memory);
}

bool pc_memories_forget(Memories *memories, Allocator *allocator, const Agent *observer, const Agent *target) {
    uint32_t memory = target ? pc_memory_find(memories, observer->index, target->index) : observer->first_memory;
    uint32_t first_change = memories->changes.count;
    if (memory == NO_MEMORY) return true;
    /* Each of its memories holds a reference to the observer. */
    size_t most = (target ? 1 : (size_t)observer->ref_count) * (observer->awareness->state_count + 1);
    if (!pc_memories_reserve(memories, allocator, 0, most)) return false;
    for (; memory != NO_MEMORY; memory = target ? NO_MEMORY : observer->first_memory) end_memory(memories, memory);
    pc_memories_sort_changes(memories, first_change);
    memories->were_forgotten = true;
    return true;
}

void pc_memories_follow_profile(Memories *memories, const Agent *observer) {
    uint32_t memory = observer->first_memory;
    if (memory == NO_MEMORY || memories->records.at[memory].awareness == observer->awareness) return;
    for (; memory != NO_MEMORY; memory = memories->details.at[memory].next)
        memories->records.at[memory].awareness = observer->awareness;
}

/* What an update asks of a profile for each memory, worked out once. */
typedef struct Thresholds {
    const Awareness *profile;
    double forget_time, hold_time;
    struct {
        double rise_at, fall_at;
        uint32_t name;
    } states[PC_MAX_STATES];
    uint32_t state_count;
} Thresholds;

static PC_NOINLINE void find_thresholds(const Awareness *awareness, Thresholds *thresholds) {
    thresholds->profile = awareness;
    thresholds->forget_time = awareness->forget_time - PC_TIME_EPSILON;
    thresholds->hold_time = awareness->hold_time;
    thresholds->state_count = awareness->state_count;
    for (uint32_t i = 0; i < awareness->state_count; i++) {
        thresholds->states[i].rise_at = rise_level(awareness, i);
        thresholds->states[i].fall_at = fall_level(awareness, i);
        thresholds->states[i].name = awareness->states[i].name;
    }
}

void pc_memories_pass_time(Memories *memories, double dt) {
    Memory *records = memories->records.at;
    Thresholds thresholds;
    PC_ZERO(thresholds);
    for (uint32_t memory = 1, count = memories->records.count; memory < count; memory++) {
        Memory *record = &records[memory];
        if (!record->in_use) continue;
        if (!thresholds.profile || record->awareness != thresholds.profile)
            find_thresholds(record->awareness, &thresholds);
        double age = record->age += dt;
        if (age >= thresholds.forget_time && !record->is_seen) {
            end_memory(memories, memory);
            continue;
        }
        record->is_seen = false;
        if (age > thresholds.hold_time) {
            double level = record->level -
                           minimum(age - thresholds.hold_time, dt) / maximum(record->awareness->drain_time, 1e-100);
            record->level = level > LEVEL_EPSILON ? level : 0;
        }
        uint32_t state = record->state;
        if (state >= thresholds.state_count || thresholds.states[state].name != record->state_name ||
            record->level >= thresholds.states[state].rise_at || record->level <= thresholds.states[state].fall_at) {
            update_state(memories, memory, record->awareness);
        }
    }
}

static bool change_precedes(const StateChange *a, const StateChange *b) {
    if (a->observer_number != b->observer_number) return a->observer_number < b->observer_number;
    return a->order != b->order ? a->order < b->order : a->step < b->step;
}

DEFINE_SORT(sort_changes, StateChange, change_precedes)

void pc_memories_sort_changes(Memories *memories, uint32_t first) {
    if (memories->changes.count > first) sort_changes(memories->changes.at + first, memories->changes.count - first);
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
