/* As an update does, it first works out the new sightings in scratch memory and makes room for everything. Only then
 * does it change the world. */
#include "save/load.h"

#include "awareness/states.h"
#include "sight/contact_sort.h"

typedef struct Loader {
    World *world;
    Context *context;
    const ListedAgents *listed;
    Knowledge *knowledge;
} Loader;

/* NULL for none, and for an agent that is gone or not listed. */
static Agent *loaded_agent(const Loader *loader, uint32_t saved) {
    const uint32_t row = saved > 0 ? loader->knowledge->agents.at[saved - 1].row : PC_NONE;
    return row != PC_NONE ? &loader->world->agents.rows.at[row] : NULL;
}

static uint32_t loaded_name(const Loader *loader, uint32_t saved) {
    return loader->knowledge->names.at[saved - 1].number;
}

static uint32_t loaded_team(const Loader *loader, uint32_t saved) {
    return saved > 0 ? loader->knowledge->teams.at[saved - 1].number : NO_TEAM;
}

/* Sets the row and the order of each. One that is gone is ordered just after the agent before it in the save, so the
 * events of memories of it come in their old order. */
static void find_loaded_agents(const Loader *loader) {
    uint64_t order = 0;
    for (uint32_t i = 0; i < loader->knowledge->agents.count; i++) {
        SavedAgent *agent = &loader->knowledge->agents.at[i];
        agent->row = agent->slot > 0 ? listed_row(loader->world, loader->listed, agent->slot) : PC_NONE;
        order = agent->row != PC_NONE ? agent_order(loaded_agent(loader, i + 1)) : order_after_gone(order);
        agent->order = order;
    }
}

/* Leaves the world's next contacts in the context. */
static bool merge_contacts(const Loader *loader) {
    const World *world = loader->world;
    const Knowledge *knowledge = loader->knowledge;
    SightScratch *scratch = &loader->context->sight;
    Allocator *allocator = &loader->context->allocator;
    scratch->next.count = 0;
    if (!ARRAY_RESERVE(allocator, scratch->next, (size_t)world->contacts.list.count + knowledge->sightings.count))
        return false;
    for (uint32_t i = 0; i < world->contacts.list.count; i++) {
        const Contact *contact = &world->contacts.list.at[i];
        if (loader->listed->slots[contact->observer] == 0) ARRAY_PUT(scratch->next, *contact);
    }
    for (uint32_t i = 0; i < knowledge->sightings.count; i++) {
        const SavedSighting *saved = &knowledge->sightings.at[i];
        const Contact contact = {knowledge->agents.at[saved->observer - 1].row,
                                 knowledge->agents.at[saved->target - 1].row, loaded_team(loader, saved->team),
                                 NO_MEMORY, saved->strength};
        if (contact.observer != PC_NONE && contact.target != PC_NONE) ARRAY_PUT(scratch->next, contact);
    }
    return pc_sort_contacts(&scratch->next, 0, &scratch->spare, allocator, &world->agents);
}

static bool reserve_for_knowledge(const Loader *loader) {
    World *world = loader->world;
    const Knowledge *knowledge = loader->knowledge;
    Allocator *allocator = &world->allocator;
    const size_t team_sightings = (size_t)world->team_sightings.count + knowledge->team_sightings.count;
    return pc_contacts_reserve(&world->contacts, allocator, &world->agents, loader->context->sight.next.count) &&
           ARRAY_RESERVE(allocator, world->team_sightings, team_sightings) &&
           pc_pair_map_reserve(&world->team_counts, allocator,
                               (size_t)knowledge->sightings.count + knowledge->team_sightings.count) &&
           pc_memories_reserve(&world->memories, allocator, knowledge->memories.count, knowledge->changes.count) &&
           ARRAY_RESERVE_MORE(allocator, world->noises, knowledge->noises.count) &&
           ARRAY_RESERVE(&loader->context->allocator, loader->context->sorted, team_sightings + world->teams_joined);
}

/* The saved teams take their old order, and any others follow in theirs. */
static void load_team_order(const Loader *loader) {
    World *world = loader->world;
    uint32_t *ranks = world->team_ranks.at;
    SortItemArray *others = &loader->context->sorted;
    others->count = 0;
    for (uint32_t team = 1; team < world->team_ranks.count; team++) {
        if (ranks[team] > 0) ARRAY_PUT(*others, sort_item(0, (uint64_t)ranks[team] << 32 | team, NULL));
        ranks[team] = 0;
    }
    sort_items(others->at, others->count);
    world->teams_joined = 0;
    for (uint32_t i = 0; i < loader->knowledge->teams.count; i++) world_rank_team(world, loaded_team(loader, i + 1));
    for (uint32_t i = 0; i < others->count; i++) world_rank_team(world, (uint32_t)others->at[i].serial);
}

/* The timers of agents that are not listed move with the clock, so that their turns and their sense of speed go on. */
static void load_clock(const Loader *loader) {
    World *world = loader->world;
    const Knowledge *knowledge = loader->knowledge;
    const Clock clock = {knowledge->now, knowledge->updates, knowledge->last_unbudgeted, knowledge->phases_given};
    const double shift = clock.now - world->clock.now;
    for (uint32_t row = 0; row < world->agents.rows.count; row++) {
        Agent *agent = &world->agents.rows.at[row];
        const bool is_own = loader->listed->slots[row] > 0;
        agent->period_start = is_own ? -HUGE_VAL : minimum(agent->period_start + shift, clock.now + PC_TIME_EPSILON);
        set_updates_since_look(agent, &clock, is_own ? 0 : updates_since_look(agent, &world->clock));
    }
    for (uint32_t memory = 1; memory < world->memories.records.count; memory++) {
        double *looked_at = &world->memories.details.at[memory].looked_at;
        if (!isnan(*looked_at)) *looked_at = minimum(*looked_at + shift, clock.now);
    }
    for (uint32_t i = 0; i < knowledge->agents.count; i++) {
        Agent *agent = loaded_agent(loader, i + 1);
        if (!agent) continue;
        if (agent_is_observer(agent)) agent->period_start = knowledge->agents.at[i].period_start;
        set_updates_since_look(agent, &clock, knowledge->agents.at[i].updates_since_look);
    }
    world->clock = clock;
}

static void load_memory(const Loader *loader, const SavedMemory *saved) {
    Memories *memories = &loader->world->memories;
    Agent *observer = loaded_agent(loader, saved->observer);
    if (!observer || !observer->awareness) return;
    const uint64_t order = saved->target > 0 ? loader->knowledge->agents.at[saved->target - 1].order : 0;
    const uint32_t memory = pc_memory_add(memories, observer, loaded_agent(loader, saved->target), order);
    Memory *record = &memories->records.at[memory];
    MemoryDetail *detail = &memories->details.at[memory];
    record->level = saved->level;
    record->age = saved->age;
    record->state_name = loaded_name(loader, saved->state);
    record->state = pc_state_to_adopt(observer->awareness, record);
    if (!saved->state_is_old) record->state_name = observer->awareness->states[record->state].name;
    detail->sense = (Sense)saved->sense;
    detail->looked_at = saved->looked_at;
    detail->position = saved->position;
    detail->velocity = saved->velocity;
}

static void load_memories(const Loader *loader) {
    World *world = loader->world;
    for (uint32_t row = 0; row < world->agents.rows.count; row++) {
        if (loader->listed->slots[row] > 0) pc_memories_erase(&world->memories, &world->agents.rows.at[row]);
    }
    for (uint32_t i = 0; i < loader->knowledge->memories.count; i++)
        load_memory(loader, &loader->knowledge->memories.at[i]);
}

static void count_listed_contacts(const Loader *loader, int change) {
    World *world = loader->world;
    for (uint32_t i = 0; i < world->contacts.list.count; i++) {
        const Contact *contact = &world->contacts.list.at[i];
        if (loader->listed->slots[contact->observer] > 0)
            pc_pair_map_add(&world->team_counts, world->agents.rows.at[contact->target].index, contact->team, change);
    }
}

/* Call once the memories are loaded. A contact that is not linked to its memory would count as a break in sight. */
static void load_contacts(const Loader *loader) {
    World *world = loader->world;
    const Agent *rows = world->agents.rows.at;
    count_listed_contacts(loader, -1);
    pc_contacts_replace(&world->contacts, &loader->context->sight.next, false);
    count_listed_contacts(loader, 1);
    for (uint32_t i = 0; i < world->contacts.list.count; i++) {
        Contact *contact = &world->contacts.list.at[i];
        if (loader->listed->slots[contact->observer] > 0)
            contact->memory =
                pc_memory_find(&world->memories, rows[contact->observer].index, rows[contact->target].index);
    }
    world->first_new_row = world->agents.rows.count;
    world->agents.version++; /* so that the next update checks each contact against its agents as they now are */
}

/* Those of the listed targets are replaced. */
static void load_team_sightings(const Loader *loader) {
    World *world = loader->world;
    SortItemArray *sorted = &loader->context->sorted;
    sorted->count = 0;
    for (uint32_t i = 0; i < world->team_sightings.count; i++) {
        const TeamSighting *old = &world->team_sightings.at[i];
        pc_pair_map_add(&world->team_counts, old->target, old->team, -1);
        if (!is_listed(world, loader->listed, old->target))
            ARRAY_PUT(*sorted, sort_item(0, team_sighting_order(old, &world->agents), NULL));
    }
    for (uint32_t i = 0; i < loader->knowledge->team_sightings.count; i++) {
        const SavedTeamSighting *saved = &loader->knowledge->team_sightings.at[i];
        const uint32_t row = loader->knowledge->agents.at[saved->target - 1].row;
        if (row != PC_NONE) ARRAY_PUT(*sorted, sort_item(0, team_order(loaded_team(loader, saved->team), row), NULL));
    }
    sort_items(sorted->at, sorted->count);
    world->team_sightings.count = 0;
    for (uint32_t i = 0; i < sorted->count; i++) {
        const uint64_t order = sorted->at[i].serial;
        if (i > 0 && order == sorted->at[i - 1].serial) continue;
        const TeamSighting sighting = {(uint32_t)(order >> 32), world->agents.rows.at[(uint32_t)order].index};
        ARRAY_PUT(world->team_sightings, sighting);
        pc_pair_map_add(&world->team_counts, sighting.target, sighting.team, 1);
    }
}

static void drop_listed_noises(const Loader *loader, NoiseDataRelease *release, void *user) {
    World *world = loader->world;
    uint32_t kept = world->noises_heard;
    for (uint32_t i = kept; i < world->noises.count; i++) {
        const Noise noise = world->noises.at[i];
        if (!is_listed_noise(world, loader->listed, &noise)) {
            world->noises.at[kept++] = noise;
            continue;
        }
        if (noise.data != PC_NONE) release(user, noise.data);
        if (noise.source.index != NO_INDEX) agent_by_id(&world->agents, noise.source)->ref_count--;
    }
    world->noises.count = kept;
}

static void load_noise(const Loader *loader, const SavedNoise *saved) {
    Agent *source = loaded_agent(loader, saved->source);
    Noise noise = default_noise();
    noise.position = saved->position;
    noise.range = saved->range;
    noise.level = saved->level;
    if (source) {
        noise.source = agent_id(&loader->world->agents, source);
        source->ref_count++;
    } else if (saved->source > 0) {
        noise.gone_source.order = loader->knowledge->agents.at[saved->source - 1].order;
        noise.gone_source.team = loaded_team(loader, saved->source_team);
        noise.gone_source.layer = loaded_name(loader, saved->source_layer);
    }
    ARRAY_PUT(loader->world->noises, noise);
}

static void drop_listed_changes(const Loader *loader) {
    World *world = loader->world;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->events.count; i++) {
        if (!is_listed_event(world, loader->listed, i)) world->events.at[kept++] = world->events.at[i];
    }
    world->events.count = kept;
    kept = 0;
    for (uint32_t i = 0; i < world->memories.changes.count; i++) {
        const StateChange *change = &world->memories.changes.at[i];
        if (!is_listed(world, loader->listed, change->observer)) world->memories.changes.at[kept++] = *change;
    }
    world->memories.changes.count = kept;
}

/* A change that waits is never sorted again, so it needs no order. */
static void load_change(const Loader *loader, const SavedChange *saved) {
    const Agent *observer = loaded_agent(loader, saved->observer), *target = loaded_agent(loader, saved->target);
    if (!observer) return;
    StateChange change;
    PC_ZERO(change);
    change.observer = observer->index;
    change.target = target ? target->index : NO_INDEX;
    change.new_name = loaded_name(loader, saved->new_state);
    change.old_name = loaded_name(loader, saved->old_state);
    ARRAY_PUT(loader->world->memories.changes, change);
}

bool pc_load_knowledge(World *world, Context *context, const ListedAgents *listed, Knowledge *knowledge,
                       NoiseDataRelease *release, void *user) {
    PC_ASSERT(listed->count == knowledge->list.count);
    const Loader loader = {world, context, listed, knowledge};
    find_loaded_agents(&loader);
    if (!merge_contacts(&loader) || !reserve_for_knowledge(&loader)) return false;

    /* Nothing from here on can fail. */
    load_team_order(&loader);
    load_clock(&loader);
    load_memories(&loader);
    load_contacts(&loader);
    load_team_sightings(&loader);
    drop_listed_noises(&loader, release, user);
    for (uint32_t i = 0; i < knowledge->noises.count; i++) load_noise(&loader, &knowledge->noises.at[i]);
    drop_listed_changes(&loader);
    for (uint32_t i = 0; i < knowledge->changes.count; i++) load_change(&loader, &knowledge->changes.at[i]);
    return true;
}
