#include "sense/world.h"

void pc_world_init(World *world, Allocator allocator, Axes axes) {
    PC_ZERO(*world);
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
    ARRAY_FREE(allocator, world->departed);
    ARRAY_FREE(allocator, world->events);
    ARRAY_FREE(allocator, world->due);
    ARRAY_FREE(allocator, world->candidates);
    ARRAY_FREE(allocator, world->lost);
    ARRAY_FREE(allocator, world->gained);
    pc_horizon_free(&world->horizon, allocator);
    for (int i = 0; i < 2; i++) {
        ARRAY_FREE(allocator, world->scratch[i].outline.corners);
        ARRAY_FREE(allocator, world->scratch[i].distances);
        ARRAY_FREE(allocator, world->scratch[i].site.obstacles);
        ARRAY_FREE(allocator, world->scratch[i].site.seams);
    }
    pc_world_init(world, *allocator, world->scene.axes);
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
    return agent->rank == PC_NONE && world->events.count == 0;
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

void pc_world_release_agents(World *world, void (*release)(void *context, const Agent *agent), void *context) {
    for (uint32_t i = world->departed.count; i-- > 0;) {
        const Agent *agent = world->departed.at[i];
        if (!is_forgotten(world, agent)) continue;
        world->departed.at[i] = world->departed.at[--world->departed.count];
        release(context, agent);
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
    pc_scene_unsettle(&world->scene, agent->body);
    shape->position = agent->position;
    agent->body->heading = agent->heading;
    pc_scene_place(&world->scene, agent->body);
}

void pc_world_agent_moved(World *world, const Agent *agent) {
    Pose *pose = &world->roster.poses.at[agent->rank];
    pose->eye = agent_eye(agent);
    pose->forward = agent->forward;
    nearby_follow(&world->nearby, agent);
    if (agent->body) carry_body(world, agent);
}

void pc_world_agent_changed(World *world, const Agent *agent) {
    pc_roster_refresh(&world->roster, agent);
    pc_world_agent_moved(world, agent);
}

void pc_agent_wear(Agent *agent, Obstacle *body) {
    if (agent->body) agent->body->wearer = NULL;
    agent->body = body;
    if (body) body->wearer = agent;
}
