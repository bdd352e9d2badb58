/* The agents whose knowledge is being saved or loaded, and what counts as theirs. Saving and loading agree on that, so
 * loading a save into the world that it came from neither doubles nor loses anything. */
#ifndef PERCEPTION_SAVE_LISTED_AGENTS_H
#define PERCEPTION_SAVE_LISTED_AGENTS_H

#include "save/knowledge.h"
#include "world/context.h"

typedef struct ListedAgents {
    const AgentId *ids; /* none comes twice. One that is none, or has been removed, stands for an agent that is gone */
    uint32_t count;
    const uint32_t *slots;       /* by row: where it is in the list, from 1, or 0 */
    uint32_t first_unsent_event; /* the world's events before this one have reached a handler */
} ListedAgents;

/* PC_NONE for an agent that is gone. */
static inline uint32_t listed_row(const World *world, const ListedAgents *listed, uint32_t slot) {
    const AgentId id = listed->ids[slot - 1];
    const bool is_present = id_pool_has(&world->agents.ids, id) && !agent_by_id(&world->agents, id)->removed;
    return is_present ? agent_row(&world->agents, id.index) : PC_NONE;
}

/* Sets `slots`, which then lies in the context. False when memory runs out. */
static inline bool find_listed_slots(const World *world, Context *context, ListedAgents *listed) {
    if (!counting_sort_begin(&context->slots_by_row, &context->allocator, world->agents.rows.count)) return false;
    for (uint32_t slot = 1; slot <= listed->count; slot++) {
        const uint32_t row = listed_row(world, listed, slot);
        PC_ASSERT(row == PC_NONE || context->slots_by_row.at[row] == 0);
        if (row != PC_NONE) context->slots_by_row.at[row] = slot;
    }
    listed->slots = context->slots_by_row.at;
    return true;
}

/* `index` is that of an agent's id. */
static inline bool is_listed(const World *world, const ListedAgents *listed, uint32_t index) {
    const uint32_t row = agent_row(&world->agents, index);
    return row != PC_NONE && listed->slots[row] > 0;
}

/* Every noise is theirs, unless it comes from another agent that is still in the world. */
static inline bool is_listed_noise(const World *world, const ListedAgents *listed, const Noise *noise) {
    const uint32_t source = noise->source.index;
    return source == NO_INDEX || agent_at(&world->agents, source)->removed || is_listed(world, listed, source);
}

/* Whether the event at this place is a "state" event of theirs that a handler's error has held up. */
static inline bool is_listed_event(const World *world, const ListedAgents *listed, uint32_t place) {
    const Event *event = &world->events.at[place];
    return place >= listed->first_unsent_event && event->kind == EVENT_STATE &&
           is_listed(world, listed, event->subject.index);
}

#endif
