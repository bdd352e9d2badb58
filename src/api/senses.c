#include "api/api.h"

#include "awareness/states.h"
#include "sight/explain.h"
#include "world/context.h"

/* PC_NONE for an agent that has been removed. */
static uint32_t row_if_present(const World *world, AgentId agent) {
    return agent_by_id(&world->agents, agent)->removed ? PC_NONE : agent_row(&world->agents, agent.index);
}

static Agent *optional_agent(const World *world, AgentId agent) {
    return agent.index != NO_INDEX ? agent_by_id(&world->agents, agent) : NULL;
}

bool pc_agent_sees(const World *world, AgentId observer, AgentId target) {
    uint32_t from = row_if_present(world, observer), to = row_if_present(world, target);
    return from != PC_NONE && to != PC_NONE && pc_contacts_have(&world->contacts, from, to);
}

/* False when memory runs out. */
static bool list_if_present(const World *world, Context *context, uint32_t row) {
    return world->agents.rows.at[row].removed ||
           ARRAY_PUSH(&context->allocator, context->ids, id_in_row(&world->agents, row));
}

static Status return_ids(const Context *context, IdList *list) {
    list->at = context->ids.at;
    list->count = context->ids.count;
    return PC_OK;
}

Status pc_agent_visible_targets(const World *world, Context *context, AgentId observer, IdList *targets) {
    const Contacts *contacts = &world->contacts;
    uint32_t row = row_if_present(world, observer);
    context->ids.count = 0;
    for (uint32_t at = first_contact(contacts, row); is_contact_of(contacts, at, row); at++) {
        if (!list_if_present(world, context, contacts->list.at[at].target)) return PC_NO_MEMORY;
    }
    return return_ids(context, targets);
}

Status pc_agent_seen_by(const World *world, Context *context, AgentId target, IdList *observers) {
    IndexArray rows = pc_contacts_watchers(&world->contacts, row_if_present(world, target));
    context->ids.count = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        if (!list_if_present(world, context, rows.at[i])) return PC_NO_MEMORY;
    }
    return return_ids(context, observers);
}

/* Having no team makes an agent one of NO_TEAM's observers, but not one of its members. */
bool pc_team_sees(const World *world, uint32_t team, AgentId target) {
    uint32_t row = row_if_present(world, target);
    bool seen = row != PC_NONE && team != NO_TEAM && world->agents.rows.at[row].team == team;
    seen = seen || (row != PC_NONE && team_sightings_have(&world->team_sightings, &world->agents, team, row));
    IndexArray rows = pc_contacts_watchers(&world->contacts, row);
    for (uint32_t i = 0; i < rows.count && !seen; i++) {
        const Agent *observer = &world->agents.rows.at[rows.at[i]];
        seen = observer->team == team && !observer->removed;
    }
    return seen;
}

Status pc_agent_can_see(const World *world, Context *context, const Callbacks *callbacks, AgentId observer,
                        AgentId target, Vec3 point, bool *can_see) {
    SightQuery query = sight_query(world, context, callbacks);
    return memory_status(
        pc_can_see(&query, agent_by_id(&world->agents, observer), optional_agent(world, target), &point, can_see));
}

Status pc_agent_explain(const World *world, Context *context, const Callbacks *callbacks, AgentId observer,
                        AgentId target, Explanation *explanation) {
    SightQuery query = sight_query(world, context, callbacks);
    return memory_status(
        pc_explain(&query, agent_by_id(&world->agents, observer), agent_by_id(&world->agents, target), explanation));
}

bool pc_agent_memory(const World *world, AgentId observer, AgentId target, MemoryCopy *memory) {
    uint32_t found = pc_memory_find(&world->memories, observer.index, target.index);
    if (found != NO_MEMORY) *memory = pc_memory_copy(&world->memories, found);
    return found != NO_MEMORY;
}

Status pc_agent_memories(const World *world, Context *context, AgentId observer, MemoryList *memories) {
    const Memories *all = &world->memories;
    context->sorted.count = 0;
    for (uint32_t at = agent_by_id(&world->agents, observer)->first_memory; at != NO_MEMORY;
         at = all->details.at[at].next) {
        SortItem item = sort_item(-all->records.at[at].level, all->details.at[at].order, &all->records.at[at]);
        if (!ARRAY_PUSH(&context->allocator, context->sorted, item)) return PC_NO_MEMORY;
    }
    const uint32_t count = context->sorted.count;
    if (!ARRAY_RESERVE(&context->allocator, context->memories, count)) return PC_NO_MEMORY;
    sort_items(context->sorted.at, count);
    for (uint32_t i = 0; i < count; i++)
        context->memories.at[i] =
            pc_memory_copy(all, (uint32_t)((const Memory *)context->sorted.at[i].item - all->records.at));
    memories->at = context->memories.at;
    memories->count = count;
    return PC_OK;
}

Status pc_agent_alert(World *world, AgentId observer, AgentId target, Vec3 position, double level) {
    Agent *alerted = agent_by_id(&world->agents, observer), *suspect = optional_agent(world, target);
    PC_ASSERT(!alerted->removed && !(suspect && suspect->removed));
    if (!alerted->awareness) return PC_NO_AWARENESS;
    if (!pc_memories_reserve(&world->memories, &world->allocator, 1, PC_MAX_STATES + 1)) return PC_NO_MEMORY;
    pc_memory_perceive(&world->memories, pc_memory_get_or_add(&world->memories, alerted, suspect), SENSE_ALERT,
                       position, level);
    return PC_OK;
}

Status pc_agent_forget(World *world, AgentId observer, AgentId target) {
    return memory_status(pc_memories_forget(&world->memories, &world->allocator, agent_by_id(&world->agents, observer),
                                            optional_agent(world, target)));
}
