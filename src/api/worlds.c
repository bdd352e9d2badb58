#include "api/api.h"

#include "record/recorder.h"
#include "world/context.h"
#include "world/validate.h"

World *pc_world_new(Allocator allocator, const Library *library, Axes axes) {
    allocator.bytes = 0;
    World *world = (World *)allocate(&allocator, sizeof(World));
    if (world) pc_world_init(world, allocator, library, axes);
    return world;
}

Context *pc_context_new(Allocator allocator) {
    allocator.bytes = 0;
    Context *context = (Context *)allocate(&allocator, sizeof(Context));
    if (context) pc_context_init(context, allocator);
    return context;
}

void pc_world_free(World *world) {
    if (!world) return;
    pc_recorder_free(world);
    pc_world_destroy(world);
    Allocator allocator = world->allocator;
    deallocate(&allocator, world, sizeof *world);
    PC_ASSERT(allocator.bytes == 0);
}

void pc_context_free(Context *context) {
    if (!context) return;
    pc_context_destroy(context);
    Allocator allocator = context->allocator;
    deallocate(&allocator, context, sizeof *context);
    PC_ASSERT(allocator.bytes == 0);
}

size_t pc_world_bytes(const World *world) { return world->allocator.bytes; }
size_t pc_context_bytes(const Context *context) { return context->allocator.bytes; }

void pc_world_use_side_view(World *world) {
    PC_ASSERT(world->agents.agents_made == 0 && !axes_y_is_up(world->scene.axes));
    world->agents.side_view = true;
}

Status pc_world_intern_team(World *world, Name name, uint32_t *team) {
    IndexArray *ranks = &world->team_ranks;
    if (!ARRAY_RESERVE(&world->allocator, *ranks, (size_t)world->teams.ends.count + 2)) return PC_NO_MEMORY;
    Status status = pc_name_table_intern(&world->teams, &world->allocator, name, team);
    while (ranks->count <= world->teams.ends.count) ARRAY_PUT(*ranks, 0);
    return status;
}

Status pc_world_prepare(World *world, unsigned indexes) {
    return memory_status(
        (!(indexes & INDEX_OBSTACLES) || pc_scene_flush(&world->scene)) &&
        (!(indexes & INDEX_POSITIONS) || pc_proximity_prepare(&world->proximity, &world->allocator, &world->agents)) &&
        (!(indexes & INDEX_LIGHTS) || pc_lights_prepare(&world->lights, &world->allocator, &world->agents)) &&
        (!(indexes & INDEX_WATCHERS) ||
         pc_contacts_prepare_watchers(&world->contacts, &world->allocator, &world->agents)));
}

Status pc_world_agents(const World *world, Context *context, IdList *agents) {
    if (!ARRAY_RESERVE(&context->allocator, context->ids, world->agents.rows.count)) return PC_NO_MEMORY;
    agents->at = context->ids.at;
    agents->count = 0;
    for (uint32_t row = 0; row < world->agents.rows.count; row++) {
        if (!world->agents.rows.at[row].removed) context->ids.at[agents->count++] = id_in_row(&world->agents, row);
    }
    return PC_OK;
}

Status pc_world_obstacles(const World *world, Context *context, IdList *obstacles) {
    const ObstaclePool *pool = &world->scene.pool;
    if (!ARRAY_RESERVE(&context->allocator, context->sorted, pool->count) ||
        !ARRAY_RESERVE(&context->allocator, context->ids, pool->count))
        return PC_NO_MEMORY;
    for (uint32_t i = 0; i < pool->count; i++)
        context->sorted.at[i] = sort_item(0, pool_obstacle(pool, i)->serial, pool_obstacle(pool, i));
    sort_items(context->sorted.at, pool->count);
    for (uint32_t i = 0; i < pool->count; i++) context->ids.at[i] = ((const Obstacle *)context->sorted.at[i].item)->id;
    obstacles->at = context->ids.at;
    obstacles->count = pool->count;
    return PC_OK;
}

void pc_agent_mark(World *world, uint32_t index) {
    if (agent_row(&world->agents, index) == PC_NONE) agent_at(&world->agents, index)->is_marked = true;
}

void pc_obstacle_mark(World *world, uint32_t index) { pc_obstacle_pool_mark(&world->scene.pool, index); }

void pc_world_sweep(World *world) {
    pc_agent_table_sweep(&world->agents, &world->allocator);
    pc_obstacle_pool_sweep(&world->scene.pool, &world->allocator);
    pc_light_pool_sweep(&world->lights, &world->allocator);
}

bool pc_agent_exists(const World *world, AgentId agent) { return id_pool_has(&world->agents.ids, agent); }
bool pc_obstacle_exists(const World *world, ObstacleId obstacle) {
    return id_pool_has(&world->scene.pool.ids, obstacle);
}

uint32_t pc_next_agent_index(const World *world) { return id_pool_next(&world->agents.ids); }
uint32_t pc_next_obstacle_index(const World *world) { return id_pool_next(&world->scene.pool.ids); }

void pc_world_validate(const World *world) { pc_validate_world(world); }
uint64_t pc_world_update_count(const World *world) { return world->clock.updates; }
