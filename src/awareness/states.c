#include "awareness/states.h"

#include "base/sort.h"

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

static void end_memory(Memories *memories, uint32_t memory) {
    Memory *record = &memories->records.at[memory];
    record->level = 0;
    update_state(memories, memory, record->awareness);
    pc_memory_erase(memories, memory);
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
