#include "sense/world.h"

void pc_world_init(World *world, Allocator allocator, Axes axes, uint32_t unaware) {
    PC_ZERO(*world);
    world->memories.unaware = unaware;
    world->allocator = allocator;
    pc_scene_init(&world->scene, &world->allocator, axes);
}

void pc_world_free(World *world) {
    Allocator *allocator = &world->allocator;
    pc_scene_free(&world->scene);
    pc_roster_free(&world->roster, allocator);
    pc_nearby_free(&world->nearby, allocator);
    pc_contacts_free(&world->contacts, allocator);
    pc_census_free(&world->census, allocator);
    ARRAY_FREE(allocator, world->tally.entries);
    pc_memories_free(&world->memories, allocator);
    ARRAY_FREE(allocator, world->noises.all);
    ARRAY_FREE(allocator, world->noises.earfuls);
    ARRAY_FREE(allocator, world->by_distance);
    ARRAY_FREE(allocator, world->departed);
    ARRAY_FREE(allocator, world->events);
    pc_shift_free(&world->shift, allocator);
    pc_tour_free(&world->tour, allocator);
    ARRAY_FREE(allocator, world->candidates);
    ARRAY_FREE(allocator, world->sort_keys);
    ARRAY_FREE(allocator, world->lost);
    ARRAY_FREE(allocator, world->gained);
    ARRAY_FREE(allocator, world->bands);
    pc_envelope_free(&world->horizon, allocator);
    for (int i = 0; i < 2; i++) {
        ARRAY_FREE(allocator, world->scratch[i].outline.corners);
        pc_scan_free(&world->scratch[i].scan, allocator);
        pc_placement_scratch_free(&world->scratch[i].site, allocator);
    }
    pc_world_init(world, *allocator, world->scene.axes, world->memories.unaware);
}

bool pc_world_reserve(World *world) {
    return pc_roster_reserve(&world->roster, &world->allocator) &&
           ARRAY_RESERVE_MORE(&world->allocator, world->departed, 1);
}

/* Waits for a quarter of the roster to be holes, so that each removal pays a constant share. */
static void close_holes_if_many(World *world) {
    Roster *roster = &world->roster;
    if (roster->holes <= roster->agents.count / 4) return;
    uint32_t veterans = 0;
    for (uint32_t rank = 0; rank < world->newcomers_from; rank++) veterans += roster->agents.at[rank] != NULL;
    world->newcomers_from = veterans;
    pc_roster_renumber(roster);
    pc_contacts_renumber(&world->contacts, roster);
    pc_roster_close_holes(roster);
    world->nearby.built = false;
}

void pc_world_add_agent(World *world, Agent *agent) {
    pc_roster_add(&world->roster, agent, world->clock.updates);
    pc_world_agent_moved(world, agent);
}

static bool is_forgotten(const World *world, const Agent *agent) {
    return agent->rank == PC_NONE && agent->pins == 0 && world->events.count == 0 && world->memories.changes.count == 0;
}

bool pc_world_remove_agent(World *world, Agent *agent) {
    agent->removed = true;
    pc_agent_wear(agent, NULL);
    pc_world_agent_changed(world, agent);
    if (agent->rank >= world->newcomers_from) {
        pc_roster_vacate(&world->roster, agent);
        close_holes_if_many(world);
    }
    if (is_forgotten(world, agent)) return true;
    ARRAY_PUT(world->departed, agent);
    return false;
}

void pc_world_finish_removals(World *world) {
    for (uint32_t i = 0; i < world->departed.count; i++) {
        if (world->departed.at[i]->rank != PC_NONE) pc_roster_vacate(&world->roster, world->departed.at[i]);
    }
    world->newcomers_from = world->roster.agents.count;
    close_holes_if_many(world);
}

void pc_world_add_noise(World *world, Noise noise) {
    ARRAY_PUT(world->noises.all, noise);
    if (noise.source) noise.source->pins++;
}

bool pc_world_forget(World *world, Agent *observer, const Agent *target) {
    Memories *memories = &world->memories;
    uint32_t memory = target ? pc_memory_find(memories, observer, target) : observer->first_memory,
             first = memories->changes.count;
    if (memory == NO_MEMORY) return true;
    size_t most = (target ? 1 : (size_t)observer->pins) * (observer->awareness->state_count + 1);
    if (!pc_memories_reserve(memories, &world->allocator, 0, most)) return false;
    for (; memory != NO_MEMORY; memory = target ? NO_MEMORY : observer->first_memory)
        pc_memory_forget(memories, memory);
    pc_memories_sort_changes(memories, first);
    memories->were_forgotten = true;
    return true;
}

void pc_world_release(World *world, void (*release)(void *context, uint32_t handle), void *context) {
    Noises *noises = &world->noises;
    for (uint32_t i = 0; i < noises->all.count; i++) {
        Noise noise = noises->all.at[i];
        if (i >= noises->heard) noises->all.at[i - noises->heard] = noise;
        if (i < noises->heard && noise.source) noise.source->pins--;
        if (i < noises->heard && noise.data != PC_NONE) release(context, noise.data);
    }
    noises->all.count -= noises->heard;
    noises->heard = 0;

    for (uint32_t i = world->departed.count; i-- > 0;) {
        const Agent *agent = world->departed.at[i];
        if (!is_forgotten(world, agent)) continue;
        world->departed.at[i] = world->departed.at[--world->departed.count];
        release(context, agent->handle);
    }
}

void pc_world_remove_obstacle(World *world, Obstacle *obstacle) {
    Agent *wearer = obstacle->wearer;
    if (wearer) {
        pc_agent_wear(wearer, NULL);
        pc_world_agent_changed(world, wearer);
    }
    pc_scene_remove(&world->scene, obstacle);
}

static void carry_body(World *world, const Agent *agent) {
    Shape *shape = obstacle_shape(agent->body);
    if (v3_equal(shape->position, agent->position) && agent->body->heading == agent->heading) return;
    pc_scene_mark_dirty(&world->scene, agent->body);
    shape->position = agent->position;
    agent->body->heading = agent->heading;
    pc_scene_place(&world->scene, agent->body);
}

void pc_world_agent_moved(World *world, const Agent *agent) {
    roster_follow(&world->roster, agent);
    nearby_follow(&world->nearby, agent);
    if (agent->body) carry_body(world, agent);
}

void pc_world_agent_changed(World *world, const Agent *agent) {
    pc_roster_refresh(&world->roster, agent);
    pc_memories_follow(&world->memories, agent);
    pc_world_agent_moved(world, agent);
}

void pc_agent_wear(Agent *agent, Obstacle *body) {
    if (agent->body) agent->body->wearer = NULL;
    agent->body = body;
    if (body) body->wearer = agent;
}
