/* What agents with awareness remember of what they have perceived. */
#ifndef PERCEPTION_SENSE_MEMORY_H
#define PERCEPTION_SENSE_MEMORY_H

#include "base/pair_map.h"
#include "base/sort.h"
#include "sense/events.h"

typedef enum Sense { SENSE_SIGHT, SENSE_HEARING, SENSE_ALERT } Sense;

#define LEVEL_EPSILON 1e-9 /* ninety steps of a ninetieth must reach 1 */
#define NO_MEMORY 0        /* record 0 is never used */

/* What an update reads of every memory. */
typedef struct Memory {
    const Awareness *awareness; /* the observer's, which forgets all before it gives that up */
    double level, age;
    bool in_use;
    bool is_seen;        /* in the update under way */
    uint32_t state;      /* an index into the observer's states... */
    uint32_t state_name; /* ...unless this shows that its profile has changed */
} Memory;

typedef struct MemoryDetail {
    Agent *observer;
    Agent *target; /* NULL for a noise with no source */
    Vec3 position, velocity;
    double looked_at; /* the time of the look that gave the position, or NAN if sight has been broken since */
    uint64_t serial;
    uint32_t previous, next; /* among the observer's; `next` also links the free records */
    Sense sense;
} MemoryDetail;

typedef struct StateChange {
    Event event;
    uint64_t order; /* of its target, then of the changes to one memory */
    uint32_t step;
} StateChange;

typedef struct Memories {
    ARRAY(Memory) records;
    ARRAY(MemoryDetail) details; /* alongside */
    PairMap by_pair;             /* a target and an observer's handle */
    uint32_t free_record, count;
    bool were_forgotten; /* since the last update, so that a contact may name a record that has gone */
    uint64_t next_serial;
    ARRAY(StateChange) changes; /* waiting for an update to send them */
    uint32_t unaware;           /* the name of the lowest state */
} Memories;

void pc_memories_free(Memories *memories, Allocator *allocator);

/* Makes room for new memories and changes of state. False when memory runs out. */
bool pc_memories_reserve(Memories *memories, Allocator *allocator, size_t records, size_t changes);

uint32_t pc_memory_find(const Memories *memories, const Agent *observer, const Agent *target);

/* Finds or starts one. With no target it always starts one. */
uint32_t pc_memory_recall(Memories *memories, Agent *observer, Agent *target);

/* Notes a noise or an alert, which raises the memory to at least `level`. Needs room for a change a state, and one
 * more. */
void pc_memory_perceive(Memories *memories, uint32_t memory, Sense sense, Vec3 position, double level);

/* Raises the level for `dt` of sight. Call before pc_memories_pass_time. */
static inline void memory_see(Memory *record, double strength, double dt) {
    double fill_time = record->awareness->fill_time,
           level = fill_time > 0 ? record->level + strength * dt / fill_time : 1;
    record->level = level > 1 - LEVEL_EPSILON ? 1 : level;
    record->age = -dt;
    record->is_seen = true;
}

/* Call when an agent's awareness may have changed. */
void pc_memories_follow(Memories *memories, const Agent *observer);

/* Each needs that same room for every memory. */
void pc_memory_forget(Memories *memories, uint32_t memory);
void pc_memories_pass_time(Memories *memories, double dt);

/* The order of memories of one level: by the age of their targets, then those with none as they were made. */
uint64_t pc_memory_order(const Memories *memories, uint32_t memory);

/* Puts the changes from `first` on in order of observer and target. */
void pc_memories_sort_changes(Memories *memories, uint32_t first);

#endif
