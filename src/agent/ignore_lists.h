/* The obstacles that each agent looks through. Few agents have any, so the lists lie here and not in their rows. */
#ifndef PERCEPTION_AGENT_IGNORE_LISTS_H
#define PERCEPTION_AGENT_IGNORE_LISTS_H

#include "base/id_pool.h"

/* All zeros is no lists. */
typedef struct IgnoreLists {
    /* Each list ends with an entry whose index is NO_INDEX, and whose generation is the index of its agent. A list that
     * has been replaced stays here until its room is needed. An id may name an obstacle that is gone. */
    IdArray ids;
    IndexArray starts; /* by the index of an agent: 1 more than where its list begins, or 0 if it has none */
    uint32_t count;    /* of the agents that have a list */
} IgnoreLists;

/* NULL if the agent has none. It is valid until the next call of pc_ignore_lists_reserve. */
static inline const ObstacleId *ignore_list_of(const IgnoreLists *lists, uint32_t agent) {
    return agent < lists->starts.count && lists->starts.at[agent] > 0 ? &lists->ids.at[lists->starts.at[agent] - 1]
                                                                      : NULL;
}

/* `list` may be NULL. */
static inline uint32_t ignore_list_length(const ObstacleId *list) {
    uint32_t length = 0;
    while (list && list[length].index != NO_INDEX) length++;
    return length;
}

void pc_ignore_lists_free(IgnoreLists *lists, Allocator *allocator);

/* Makes room to give an agent a list of this length. False when memory runs out. */
bool pc_ignore_lists_reserve(IgnoreLists *lists, Allocator *allocator, uint32_t agent, uint32_t length);

/* A length of 0 takes the agent's list away, and needs no room. */
void pc_ignore_lists_set(IgnoreLists *lists, uint32_t agent, const ObstacleId *ids, uint32_t length);

/* Asserts that each list is where its start says, and belongs to an agent of this pool. */
void pc_ignore_lists_validate(const IgnoreLists *lists, const IdPool *agents);

#endif
