#include "sense/memory.h"

#include "sense/schedule.h"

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

uint32_t pc_memory_find(const Memories *memories, const Agent *observer, const Agent *target) {
    return pc_pair_map_get(&memories->by_pair, target, observer->handle);
}

uint32_t pc_memory_recall(Memories *memories, Agent *observer, Agent *target) {
    uint32_t memory = target ? pc_memory_find(memories, observer, target) : NO_MEMORY;
    if (memory != NO_MEMORY) return memory;
    if (memories->records.count == 0) memories->records.count = 1;
    memory = memories->free_record != NO_MEMORY ? memories->free_record : memories->records.count++;
    MemoryDetail *details = memories->details.at;
    if (memory == memories->free_record) memories->free_record = details[memory].next;

    Memory record = {observer->awareness, 0, 0, true, false, 0, memories->unaware};
    MemoryDetail detail = {
        observer,   target, {0, 0, 0}, {0, 0, 0}, NAN, memories->next_serial++, NO_MEMORY, observer->first_memory,
        SENSE_SIGHT};
    memories->records.at[memory] = record;
    details[memory] = detail;
    details[observer->first_memory].previous = memory;
    observer->first_memory = memory;
    memories->count++;
    observer->pins++;
    if (!target) return memory;
    target->pins++;
    pc_pair_map_add(&memories->by_pair, target, observer->handle, (int32_t)memory);
    return memory;
}

uint64_t pc_memory_order(const Memories *memories, uint32_t memory) {
    const MemoryDetail *detail = &memories->details.at[memory];
    return detail->target ? detail->target->number : ((uint64_t)1 << 63) + detail->serial;
}

static void change_state(Memories *memories, uint32_t memory, uint32_t state, uint32_t name) {
    Memory *record = &memories->records.at[memory];
    StateChange change = {
        event_of(EVENT_STATE, memories->details.at[memory].observer, memories->details.at[memory].target, name),
        pc_memory_order(memories, memory), memories->changes.count};
    change.event.old_state = record->state_name;
    if (name != record->state_name) ARRAY_PUT(memories->changes, change);
    record->state = state;
    record->state_name = name;
}

/* After a change of profile, takes up the state of the same name, or else the one that the level has reached. */
static void adopt_profile(Memories *memories, uint32_t memory, const Awareness *awareness) {
    const Memory *record = &memories->records.at[memory];
    uint32_t state = 0;
    for (uint32_t i = 0; i < awareness->state_count; i++) {
        if (awareness->states[i].threshold <= record->level) state = i;
    }
    for (uint32_t i = 0; i < awareness->state_count; i++) {
        if (awareness->states[i].name == record->state_name) state = i;
    }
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

static PC_NOINLINE void settle_state(Memories *memories, uint32_t memory, const Awareness *awareness) {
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
    settle_state(memories, memory, record->awareness);
}

void pc_memory_forget(Memories *memories, uint32_t memory) {
    Memory *record = &memories->records.at[memory];
    MemoryDetail *details = memories->details.at, *detail = &details[memory];
    Agent *observer = detail->observer;
    record->level = 0;
    settle_state(memories, memory, record->awareness);

    *(detail->previous == NO_MEMORY ? &observer->first_memory : &details[detail->previous].next) = detail->next;
    details[detail->next].previous = detail->previous;
    detail->next = memories->free_record;
    memories->free_record = memory;
    memories->count--;
    record->in_use = false;
    observer->pins--;
    if (!detail->target) return;
    detail->target->pins--;
    pc_pair_map_add(&memories->by_pair, detail->target, observer->handle, -(int32_t)memory);
}

void pc_memories_follow(Memories *memories, const Agent *observer) {
    uint32_t memory = observer->first_memory;
    if (memory == NO_MEMORY || memories->records.at[memory].awareness == observer->awareness) return;
    for (; memory != NO_MEMORY; memory = memories->details.at[memory].next)
        memories->records.at[memory].awareness = observer->awareness;
}

/* What an update asks of a profile for each memory, worked out once. */
typedef struct Bounds {
    const Awareness *of;
    double forget_time, hold_time;
    struct {
        double rise_at, fall_at;
        uint32_t name;
    } states[PC_MAX_STATES];
    uint32_t state_count;
} Bounds;

static PC_NOINLINE void find_bounds(const Awareness *awareness, Bounds *bounds) {
    bounds->of = awareness;
    bounds->forget_time = awareness->forget_time - PC_TIME_EPSILON;
    bounds->hold_time = awareness->hold_time;
    bounds->state_count = awareness->state_count;
    for (uint32_t i = 0; i < awareness->state_count; i++) {
        bounds->states[i].rise_at = rise_level(awareness, i);
        bounds->states[i].fall_at = fall_level(awareness, i);
        bounds->states[i].name = awareness->states[i].name;
    }
}

void pc_memories_pass_time(Memories *memories, double dt) {
    Memory *records = memories->records.at;
    Bounds bounds;
    PC_ZERO(bounds);
    for (uint32_t memory = 1, count = memories->records.count; memory < count; memory++) {
        Memory *record = &records[memory];
        if (!record->in_use) continue;
        if (!bounds.of || record->awareness != bounds.of) find_bounds(record->awareness, &bounds);
        double age = record->age += dt;
        if (age >= bounds.forget_time && !record->is_seen) {
            pc_memory_forget(memories, memory);
            continue;
        }
        record->is_seen = false;
        if (age > bounds.hold_time) {
            double level =
                record->level - minimum(age - bounds.hold_time, dt) / maximum(record->awareness->drain_time, 1e-100);
            record->level = level > LEVEL_EPSILON ? level : 0;
        }
        uint32_t state = record->state;
        if (state >= bounds.state_count || bounds.states[state].name != record->state_name ||
            record->level >= bounds.states[state].rise_at || record->level <= bounds.states[state].fall_at) {
            settle_state(memories, memory, record->awareness);
        }
    }
}

static bool change_precedes(const StateChange *a, const StateChange *b) {
    if (a->event.subject != b->event.subject) return a->event.subject->number < b->event.subject->number;
    return a->order != b->order ? a->order < b->order : a->step < b->step;
}

DEFINE_SORT(sort_changes, StateChange, change_precedes)

void pc_memories_sort_changes(Memories *memories, uint32_t first) {
    if (memories->changes.count > first) sort_changes(memories->changes.at + first, memories->changes.count - first);
}
