#include "world/validate.h"

static void validate_bodies(const World *world) {
    const ObstaclePool *pool = &world->scene.pool;
    uint32_t owned = 0;
    for (uint32_t position = 0; position < pool->list.count; position++) {
        const Obstacle *obstacle = pool_obstacle(pool, position);
        if (obstacle->owner == NO_INDEX) continue;
        PC_ASSERT(!obstacle->removed && agent_at(&world->agents, obstacle->owner)->body == obstacle->id.index);
        owned++;
    }
    PC_ASSERT(owned == world->agents.body_count);
}

static void validate_contacts(const World *world) {
    uint64_t counted = 0;
    for (uint32_t i = 0; i < world->contacts.list.count; i++) {
        const Contact *contact = &world->contacts.list.at[i];
        const Agent *target = &world->agents.rows.at[contact->target];
        PC_ASSERT(contact->observer < world->first_new_row && contact->target < world->first_new_row);
        PC_ASSERT(pc_pair_map_get(&world->team_counts, target->index, contact->team) > 0);
        PC_ASSERT(contact->memory == NO_MEMORY || world->memories.were_forgotten ||
                  contact->memory ==
                      pc_memory_find(&world->memories, world->agents.rows.at[contact->observer].index, target->index));
    }
    for (uint32_t i = 0; i < world->team_sightings.count; i++) {
        const TeamSighting *sighting = &world->team_sightings.at[i];
        PC_ASSERT(agent_row(&world->agents, sighting->target) < world->first_new_row);
        PC_ASSERT(i == 0 ||
                  team_sighting_order(sighting - 1, &world->agents) < team_sighting_order(sighting, &world->agents));
        PC_ASSERT(pc_pair_map_get(&world->team_counts, sighting->target, sighting->team) > 0);
    }
    for (uint32_t i = 0; i < world->team_counts.entries.count; i++) counted += world->team_counts.entries.at[i].value;
    PC_ASSERT(counted == (uint64_t)world->contacts.list.count + world->team_sightings.count);
}

/* The agents' ref_counts must add up to the references that memories and noises hold. */
static void validate_references(const World *world) {
    const AgentTable *agents = &world->agents;
    uint64_t counted = 0, held = (uint64_t)world->memories.count + world->memories.by_pair.used;
    uint32_t pending = 0;
    for (uint32_t i = 0; i < agents->rows.count + agents->retired.count; i++) {
        const Agent *agent = i < agents->rows.count ? &agents->rows.at[i] : &agents->retired.at[i - agents->rows.count];
        if (agent->index == NO_INDEX) continue;
        counted += agent->ref_count;
        pending += agent->removed && !agent->is_released;
    }
    for (uint32_t i = 0; i < world->noises.count; i++) {
        AgentId source = world->noises.at[i].source;
        PC_ASSERT(source.index == NO_INDEX || agent_by_id(agents, source)->ref_count > 0);
        held += source.index != NO_INDEX;
    }
    for (uint32_t i = 0; i < world->events.count; i++)
        PC_ASSERT(!agent_by_id(agents, world->events.at[i].subject)->is_released);
    PC_ASSERT(counted == held);
    PC_ASSERT(pending == world->pending_release.count);
}

void pc_validate_world(const World *world) {
    if (!PC_CHECKED) return;
    pc_scene_validate(&world->scene);
    pc_agent_table_validate(&world->agents);
    pc_light_pool_validate(&world->lights);
    pc_contacts_validate(&world->contacts, &world->agents);
    pc_memories_validate(&world->memories);
    pc_groups_validate(world->groups);
    pc_history_validate(&world->history);
    validate_bodies(world);
    validate_contacts(world);
    validate_references(world);
    PC_ASSERT(world->first_new_row <= world->agents.rows.count && world->noises_heard <= world->noises.count);
}
