/* What agents with awareness remember of what they have perceived. Agents are named here by the indexes of their ids,
 * and each memory holds a reference to its observer and its target. */
#ifndef PERCEPTION_AWARENESS_MEMORY_H
#define PERCEPTION_AWARENESS_MEMORY_H

#include "agent/agent_table.h"
#include "awareness/profile.h"
#include "base/pair_map.h"

#define NO_MEMORY 0 /* record 0 is never used */

/* The `order` of a memory of an agent is that agent's agent_order. Memories of places have orders from this one up. */
#define FIRST_ORDER_OF_PLACE ((uint64_t)1 << 63)

/* The part of a memory that every update reads. */
typedef struct Memory {
    const Awareness *awareness; /* the observer's profile. Never dangles: memories end before it is released */
    double level, age;
    bool in_use;
    bool is_seen;   /* in the update under way */
    uint32_t state; /* an index into the profile's states, unless `state_name` shows that the profile has changed */
    uint32_t state_name;
} Memory;

/* The rest of a memory. */
typedef struct MemoryDetail {
    Vec3 position, velocity;
    double looked_at; /* the time of the look that gave the position, or NAN if sight has been broken since */
    Sense sense;
    uint32_t observer;
    uint32_t target;         /* NO_INDEX for a noise with no source, or an agent that a loaded game no longer has */
    uint32_t previous, next; /* among the observer's; `next` also links the free records */
    uint64_t order;          /* sorts an observer's memories: agents by age, and then places as they were first heard */
} MemoryDetail;

/* A "state" event that waits for an update to send it. */
typedef struct StateChange {
    uint32_t observer, target, new_name, old_name;
    uint64_t observer_number, order; /* with `step`, what the changes of one update are sorted by */
    uint32_t step;
} StateChange;

typedef struct Memories {
    AgentTable *agents;
    uint32_t unaware; /* the name of the lowest state */
    ARRAY(Memory) records;
    ARRAY(MemoryDetail) details; /* at the same indexes as `records` */
    PairMap by_pair;             /* a target and an observer give their memory */
    uint32_t free_record, count;
    bool were_forgotten;      /* since the last update, so that a contact may name a record that has gone */
    uint64_t sourceless_made; /* how many memories of places there have ever been */
    ARRAY(StateChange) changes;
} Memories;

void pc_memories_free(Memories *memories, Allocator *allocator);

/* Makes room for new memories and changes of state. Perceiving, forgetting or passing time can each change the state of
 * a memory once for each state of its profile, and once more. False when memory runs out. */
bool pc_memories_reserve(Memories *memories, Allocator *allocator, size_t records, size_t changes);

/* Call after overwriting the records with earlier ones, as a restore does. */
void pc_memories_reindex(Memories *memories);

/* NO_MEMORY if there is none. */
uint32_t pc_memory_find(const Memories *memories, uint32_t observer, uint32_t target);

/* The observer has no memory of `target` yet. With no target, `order` is that of an agent that is gone, or else 0. */
uint32_t pc_memory_add(Memories *memories, Agent *observer, Agent *target, uint64_t order);

/* With no `target`, it always adds one. */
uint32_t pc_memory_get_or_add(Memories *memories, Agent *observer, Agent *target);

/* The memory that a noise adds to: that of its source, or with none the nearest memory of a place within merge_range.
 * Failing that, it adds one. `gone_order` is that of a source that is gone, or else 0. */
uint32_t pc_memory_for_noise(Memories *memories, Agent *listener, Agent *source, uint64_t gone_order, Vec3 position);

/* Drops a memory, with no change of state. */
void pc_memory_erase(Memories *memories, uint32_t memory);

/* The same for all the observer's memories. No contact may go on naming one. */
void pc_memories_erase(Memories *memories, const Agent *observer);

/* Call when an agent has been given another awareness. */
void pc_memories_follow_profile(Memories *memories, const Agent *observer);

MemoryCopy pc_memory_copy(const Memories *memories, uint32_t memory);

/* Asserts that the records agree with each agent's list, and with the map of pairs. */
void pc_memories_validate(const Memories *memories);

#endif
