#include "world/world.h"

#include "world/edits.h"
#include "world/snapshot.h"

void pc_world_init(World *world, Allocator allocator, const Library *library, Axes axes) {
    PC_ZERO(*world);
    world->allocator = allocator;
    world->library = library;
    world->lights.ambient = 1;
    world->memories.agents = &world->agents;
    world->memories.unaware = STATE_UNAWARE;
    pc_scene_init(&world->scene, &world->allocator, axes);
}

void pc_world_destroy(World *world) {
    Allocator *allocator = &world->allocator;
    while (world->snapshots) pc_snapshot_destroy(world, world->snapshots);
    pc_edits_free(world);
    running_sum_free(&world->obstacle_sum, allocator);
    running_sum_free(&world->light_sum, allocator);
    pc_name_table_free(&world->teams, allocator);
    ARRAY_FREE(allocator, world->team_ranks);
    pc_scene_free(&world->scene);
    pc_agent_table_free(&world->agents, allocator);
    while (world->groups) pc_group_destroy(&world->groups, allocator, world->groups);
    pc_proximity_free(&world->proximity, allocator);
    ARRAY_FREE(allocator, world->pending_release);
    pc_fog_caches_free(&world->fog_caches, allocator);
    pc_light_pool_free(&world->lights, allocator);
    pc_contacts_free(&world->contacts, allocator);
    ARRAY_FREE(allocator, world->team_sightings);
    ARRAY_FREE(allocator, world->team_counts.entries);
    pc_memories_free(&world->memories, allocator);
    ARRAY_FREE(allocator, world->noises);
    ARRAY_FREE(allocator, world->events);
    ARRAY_FREE(allocator, world->arrivals);
}

void pc_world_move_body(World *world, const Agent *agent) {
    Obstacle *body = obstacle_at(&world->scene.pool, agent->body);
    Shape *shape = obstacle_shape(body);
    const double heading = agent->in_side_view ? body->heading : agent->heading;
    if (v3_equal(shape->position, agent_position(agent)) && body->heading == heading) return;
    pc_scene_mark_dirty(&world->scene, body);
    shape->position = agent_position(agent);
    body->heading = heading;
    pc_scene_update_transform(&world->scene, body);
}

void pc_world_agent_changed(World *world, uint32_t row) {
    Agent *agent = &world->agents.rows.at[row];
    world->agents.version++;
    if (!agent_is_observer(agent)) agent->period_start = -HUGE_VAL;
    pc_memories_follow_profile(&world->memories, agent);
    proximity_follow(&world->proximity, &world->agents, row);
}

static void set_owner(World *world, Obstacle *body, uint32_t owner) {
    pc_scene_mark_dirty(&world->scene, body);
    running_sum_touch(&world->obstacle_sum, body->id.index);
    body->owner = owner;
    world->agents.body_count = owner != NO_INDEX ? world->agents.body_count + 1 : world->agents.body_count - 1;
}

void pc_world_set_body(World *world, Agent *agent, Obstacle *body) {
    PC_ASSERT(!body || body->owner == NO_INDEX || body->owner == agent->index);
    if (agent->body != NO_INDEX) set_owner(world, obstacle_at(&world->scene.pool, agent->body), NO_INDEX);
    agent->body = obstacle_id(body).index;
    if (body) set_owner(world, body, agent->index);
}

bool pc_world_is_done_with(const World *world, const Agent *agent) {
    /* Events and waiting changes of state hold no references, so any of them might name it. */
    return agent_row(&world->agents, agent->index) == PC_NONE && agent->ref_count == 0 && world->events.count == 0 &&
           world->memories.changes.count == 0;
}

/* Waits for a quarter of the rows to be holes, so that each removal pays a constant share. */
static void close_holes_if_many(World *world) {
    AgentTable *agents = &world->agents;
    if (agents->holes <= agents->rows.count / 4) return;
    uint32_t old_agents = 0;
    for (uint32_t row = 0; row < world->first_new_row; row++) old_agents += agents->rows.at[row].index != NO_INDEX;
    world->first_new_row = old_agents;
    pc_agent_table_renumber(agents);
    pc_contacts_renumber(&world->contacts, agents);
    pc_agent_table_close_holes(agents, world->scene.axes);
    world->proximity.is_built = false;
}

void pc_world_retire_if_new(World *world, uint32_t row) {
    if (row < world->first_new_row) return;
    pc_agent_table_retire(&world->agents, row);
    close_holes_if_many(world);
}

bool pc_world_reserve_retired(World *world) {
    size_t in_rows = 0;
    for (uint32_t i = 0; i < world->pending_release.count; i++)
        in_rows += agent_row(&world->agents, world->pending_release.at[i]) != PC_NONE;
    return ARRAY_RESERVE_MORE(&world->allocator, world->agents.retired, in_rows);
}

void pc_world_retire_removed(World *world) {
    for (uint32_t i = 0; i < world->pending_release.count; i++) {
        uint32_t row = agent_row(&world->agents, world->pending_release.at[i]);
        if (row != PC_NONE) pc_agent_table_retire(&world->agents, row);
    }
    world->first_new_row = world->agents.rows.count;
    close_holes_if_many(world);
}
