#include "save/gather.h"

typedef struct Gatherer {
    const World *world;
    const ListedAgents *listed;
    Knowledge *knowledge;
    uint32_t *saved_names; /* by a name's number in the library: its place among the saved names, or 0 */
} Gatherer;

void pc_size_knowledge(const World *world, uint32_t list_length, Knowledge *knowledge) {
    PC_ZERO(*knowledge);
    knowledge->name_bytes.capacity = world->library->names.bytes.count + world->teams.bytes.count;
    knowledge->names.capacity = world->library->names.ends.count;
    knowledge->teams.capacity = world->teams_joined;
    knowledge->agents.capacity = list_length + world->memories.count + world->noises.count;
    knowledge->list.capacity = list_length;
    knowledge->sightings.capacity = world->contacts.list.count;
    knowledge->team_sightings.capacity = world->team_sightings.count + world->contacts.list.count;
    knowledge->memories.capacity = world->memories.count;
    knowledge->noises.capacity = world->noises.count;
    knowledge->changes.capacity = world->memories.changes.count + world->events.count;
}

static SavedName copy_name(Knowledge *knowledge, Name name) {
    SavedName saved = {name, 0};
    saved.name.bytes = knowledge->name_bytes.at + knowledge->name_bytes.count;
    for (size_t i = 0; i < name.length; i++) ARRAY_PUT(knowledge->name_bytes, name.bytes[i]);
    return saved;
}

/* Names are numbered as they are first used, so the text does not depend on what else the host has named. */
static uint32_t saved_name(const Gatherer *gatherer, uint32_t number) {
    Knowledge *knowledge = gatherer->knowledge;
    if (gatherer->saved_names[number] == 0) {
        ARRAY_PUT(knowledge->names, copy_name(knowledge, pc_name_of_number(&gatherer->world->library->names, number)));
        gatherer->saved_names[number] = knowledge->names.count;
    }
    return gatherer->saved_names[number];
}

static uint32_t saved_team(const World *world, uint32_t team) {
    return team != NO_TEAM ? world->team_ranks.at[team] : 0;
}

static void gather_teams(const World *world, Knowledge *knowledge) {
    knowledge->teams.count = world->teams_joined;
    for (uint32_t team = 1; team < world->team_ranks.count; team++) {
        const uint32_t rank = world->team_ranks.at[team];
        if (rank > 0) knowledge->teams.at[rank - 1].name = pc_name_of_number(&world->teams, team);
    }
    for (uint32_t i = 0; i < knowledge->teams.count; i++)
        knowledge->teams.at[i] = copy_name(knowledge, knowledge->teams.at[i].name);
}

static bool is_order_of_agent(uint64_t order) { return order > 0 && order < FIRST_ORDER_OF_PLACE; }

static void add_unlisted_agent(Knowledge *knowledge, uint64_t order) {
    const SavedAgent agent = {-HUGE_VAL, 0, 0, PC_NONE, order};
    if (is_order_of_agent(order)) ARRAY_PUT(knowledge->agents, agent);
}

/* Of two entries for the same agent, the listed one comes first. */
static bool saved_agent_precedes(const SavedAgent *a, const SavedAgent *b) {
    return a->order != b->order ? a->order < b->order : a->slot > b->slot;
}

DEFINE_SORT(sort_saved_agents, SavedAgent, saved_agent_precedes)

/* Adds the listed agents, and those that their memories and noises name. An agent may be added more than once. */
static void add_named_agents(const Gatherer *gatherer) {
    const World *world = gatherer->world;
    const ListedAgents *listed = gatherer->listed;
    const Memories *memories = &world->memories;
    Knowledge *knowledge = gatherer->knowledge;
    for (uint32_t row = 0; row < world->agents.rows.count; row++) {
        const Agent *agent = &world->agents.rows.at[row];
        if (listed->slots[row] == 0) continue;
        const SavedAgent saved = {agent->period_start, updates_since_look(agent, &world->clock), listed->slots[row],
                                  row, agent_order(agent)};
        ARRAY_PUT(knowledge->agents, saved);
        for (uint32_t at = agent->first_memory; at != NO_MEMORY; at = memories->details.at[at].next) {
            const MemoryDetail *detail = &memories->details.at[at];
            if (detail->target == NO_INDEX || !is_listed(world, listed, detail->target))
                add_unlisted_agent(knowledge, detail->order);
        }
    }
    for (uint32_t i = world->noises_heard; i < world->noises.count; i++) {
        if (is_listed_noise(world, listed, &world->noises.at[i]))
            add_unlisted_agent(knowledge, pc_noise_source(&world->agents, &world->noises.at[i]).order);
    }
}

static void gather_agents(const Gatherer *gatherer) {
    Knowledge *knowledge = gatherer->knowledge;
    SavedAgent *agents = knowledge->agents.at;
    add_named_agents(gatherer);
    sort_saved_agents(agents, knowledge->agents.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < knowledge->agents.count; i++) {
        if (count > 0 && agents[count - 1].order == agents[i].order) continue;
        agents[count++] = agents[i];
        if (agents[i].slot > 0) knowledge->list.at[agents[i].slot - 1] = count;
    }
    knowledge->agents.count = count;
    knowledge->list.count = gatherer->listed->count;
}

/* 0 if the order is not that of an agent. */
static uint32_t saved_agent_by_order(const Knowledge *knowledge, uint64_t order) {
    if (!is_order_of_agent(order)) return 0;
    uint32_t low = 0;
    for (uint32_t span = knowledge->agents.count; span > 1; span -= span / 2)
        low += knowledge->agents.at[low + span / 2].order <= order ? span / 2 : 0;
    PC_ASSERT(knowledge->agents.at[low].order == order);
    return low + 1;
}

/* 0 if the agent is none, or is not listed. `index` is that of its id. */
static uint32_t saved_listed_agent(const Gatherer *gatherer, uint32_t index) {
    if (index == NO_INDEX || !is_listed(gatherer->world, gatherer->listed, index)) return 0;
    return gatherer->knowledge->list.at[gatherer->listed->slots[agent_row(&gatherer->world->agents, index)] - 1];
}

static void gather_team_sighting(const Gatherer *gatherer, uint32_t team, uint32_t target) {
    const SavedTeamSighting saved = {saved_listed_agent(gatherer, target), saved_team(gatherer->world, team)};
    if (saved.target > 0) ARRAY_PUT(gatherer->knowledge->team_sightings, saved);
}

static bool saved_team_sighting_precedes(const SavedTeamSighting *a, const SavedTeamSighting *b) {
    return a->target != b->target ? a->target < b->target : a->team < b->team;
}

DEFINE_SORT(sort_saved_team_sightings, SavedTeamSighting, saved_team_sighting_precedes)

static void gather_sightings(const Gatherer *gatherer) {
    const World *world = gatherer->world;
    const Agent *rows = world->agents.rows.at;
    Knowledge *knowledge = gatherer->knowledge;
    for (uint32_t i = 0; i < world->contacts.list.count; i++) {
        const Contact *contact = &world->contacts.list.at[i];
        const SavedSighting saved = {saved_listed_agent(gatherer, rows[contact->observer].index),
                                     saved_listed_agent(gatherer, rows[contact->target].index),
                                     saved_team(world, contact->team), contact->strength};
        if (saved.observer > 0 && saved.target > 0) ARRAY_PUT(knowledge->sightings, saved);
        /* What a removed observer saw is left to its team, so that the next update still sends "hide". */
        if (rows[contact->observer].removed) gather_team_sighting(gatherer, contact->team, rows[contact->target].index);
    }
    for (uint32_t i = 0; i < world->team_sightings.count; i++)
        gather_team_sighting(gatherer, world->team_sightings.at[i].team, world->team_sightings.at[i].target);
    sort_saved_team_sightings(knowledge->team_sightings.at, knowledge->team_sightings.count);
}

static void gather_memory(const Gatherer *gatherer, uint32_t observer, uint32_t memory) {
    const Memory *record = &gatherer->world->memories.records.at[memory];
    const MemoryDetail *detail = &gatherer->world->memories.details.at[memory];
    const SavedMemory saved = {observer,
                               saved_agent_by_order(gatherer->knowledge, detail->order),
                               saved_name(gatherer, record->state_name),
                               detail->sense,
                               state_named(record->awareness, record->state_name) == PC_NONE,
                               record->level,
                               record->age,
                               detail->looked_at,
                               detail->position,
                               detail->velocity};
    ARRAY_PUT(gatherer->knowledge->memories, saved);
}

/* `sorted` has room for all the world's memories. */
static void gather_memories(const Gatherer *gatherer, SortItemArray *sorted) {
    MemoryDetail *details = gatherer->world->memories.details.at;
    const Knowledge *knowledge = gatherer->knowledge;
    for (uint32_t i = 0; i < knowledge->agents.count; i++) {
        if (knowledge->agents.at[i].row == PC_NONE) continue;
        const Agent *observer = &gatherer->world->agents.rows.at[knowledge->agents.at[i].row];
        sorted->count = 0;
        for (uint32_t at = observer->first_memory; at != NO_MEMORY; at = details[at].next)
            ARRAY_PUT(*sorted, sort_item(0, details[at].order, &details[at]));
        sort_items(sorted->at, sorted->count);
        for (uint32_t j = 0; j < sorted->count; j++)
            gather_memory(gatherer, i + 1, (uint32_t)((MemoryDetail *)sorted->at[j].item - details));
    }
}

static void gather_noises(const Gatherer *gatherer) {
    const World *world = gatherer->world;
    for (uint32_t i = world->noises_heard; i < world->noises.count; i++) {
        const Noise *noise = &world->noises.at[i];
        if (!is_listed_noise(world, gatherer->listed, noise)) continue;
        const NoiseSource source = pc_noise_source(&world->agents, noise);
        const SavedNoise saved = {saved_agent_by_order(gatherer->knowledge, source.order),
                                  saved_team(world, source.team),
                                  source.order > 0 ? saved_name(gatherer, source.layer) : 0,
                                  noise->position,
                                  noise->range,
                                  noise->level};
        ARRAY_PUT(gatherer->knowledge->noises, saved);
    }
}

static void gather_change(const Gatherer *gatherer, uint32_t observer, uint32_t target, uint32_t new_name,
                          uint32_t old_name) {
    SavedChange saved = {saved_listed_agent(gatherer, observer), saved_listed_agent(gatherer, target), 0, 0};
    if (saved.observer == 0) return;
    saved.new_state = saved_name(gatherer, new_name);
    saved.old_state = saved_name(gatherer, old_name);
    ARRAY_PUT(gatherer->knowledge->changes, saved);
}

static void gather_changes(const Gatherer *gatherer) {
    const World *world = gatherer->world;
    for (uint32_t i = 0; i < world->events.count; i++) {
        const Event *event = &world->events.at[i];
        if (!is_listed_event(world, gatherer->listed, i)) continue;
        gather_change(gatherer, event->subject.index, event->target.index, event->as.state.new_name,
                      event->as.state.old_name);
    }
    for (uint32_t i = 0; i < world->memories.changes.count; i++) {
        const StateChange *change = &world->memories.changes.at[i];
        gather_change(gatherer, change->observer, change->target, change->new_name, change->old_name);
    }
}

bool pc_gather_knowledge(const World *world, Context *context, const ListedAgents *listed, Knowledge *knowledge) {
    if (!counting_sort_begin(&context->saved_names, &context->allocator, world->library->names.ends.count) ||
        !ARRAY_RESERVE(&context->allocator, context->sorted, world->memories.count))
        return false;
    const Gatherer gatherer = {world, listed, knowledge, context->saved_names.at};
    knowledge->now = world->clock.now;
    knowledge->updates = world->clock.updates;
    knowledge->last_unbudgeted = world->clock.last_unbudgeted;
    knowledge->phases_given = world->clock.phases_given;
    gather_teams(world, knowledge);
    gather_agents(&gatherer);
    gather_sightings(&gatherer);
    gather_memories(&gatherer, &context->sorted);
    gather_noises(&gatherer);
    gather_changes(&gatherer);
    return true;
}
