/* The agent really is moved, since a rule may read it and query the world around it. This may happen in the middle of
 * an update or another query, which counts on its indexes. So each move leaves them as ready as it found them, using
 * only memory that was set aside first. */
#include "api/api.h"

#include "sight/danger.h"
#include "world/context.h"

static void move_for_trial(World *world, AgentId agent, Vec3 position) {
    AgentDef def;
    def.position = position;
    world->proximity.moves_left++; /* so that this move is never the one that drops the grid */
    Status status = pc_agent_set(world, agent, AGENT_POSITION, &def);
    PC_ASSERT(status == PC_OK);
    (void)status;
}

static void reindex_after_trial_move(World *world) {
    pc_scene_flush_trial_move(&world->scene);
    /* No light has come or gone since they were prepared, so even a rebuild needs no more memory. */
    bool had_memory = pc_lights_prepare(&world->lights, &world->allocator, &world->agents);
    PC_ASSERT(had_memory);
    (void)had_memory;
}

Status pc_world_begin_trial_move(World *world, AgentId agent, Vec3 position, TrialMove *trial) {
    const Agent *moved = agent_by_id(&world->agents, agent);
    Scene *scene = &world->scene;
    PC_ASSERT(trial->agent.index == NO_INDEX && scene_is_flushed(scene));
    if (moved->removed) return PC_OK;
    if (moved->body != NO_INDEX) {
        if (!pc_scene_reserve_trial_move(scene)) return PC_NO_MEMORY;
        const Obstacle *body = obstacle_at(&scene->pool, moved->body);
        trial->body.position = obstacle_shape(body)->position;
        trial->body.heading = body->heading;
    }
    trial->agent = agent;
    trial->position = agent_position(moved);
    trial->scene_extent = scene->extent;
    trial->left_to_move = scene->left_to_move;
    scene->left_to_move = 0;
    move_for_trial(world, agent, position);
    reindex_after_trial_move(world);
    return PC_OK;
}

void pc_world_end_trial_move(World *world, const TrialMove *trial) {
    if (trial->agent.index == NO_INDEX) return;
    Scene *scene = &world->scene;
    move_for_trial(world, trial->agent, trial->position);
    const uint32_t body_index = agent_by_id(&world->agents, trial->agent)->body;
    if (body_index != NO_INDEX) {
        /* The game may have set the body's own pose since the agent last moved. */
        Obstacle *body = obstacle_at(&scene->pool, body_index);
        pc_scene_mark_dirty(scene, body);
        obstacle_shape(body)->position = trial->body.position;
        body->heading = trial->body.heading;
        pc_scene_update_transform(scene, body);
    }
    reindex_after_trial_move(world);
    scene->extent = trial->scene_extent;
    scene->left_to_move = trial->left_to_move;
}

Status pc_world_danger(const World *world, Context *context, const Callbacks *callbacks, AgentId target,
                       double *strength, AgentId *observer) {
    const SightQuery query = sight_query(world, context, callbacks);
    const Agent *found = NULL;
    if (!pc_find_danger(&query, &context->danger, agent_by_id(&world->agents, target), strength, &found))
        return PC_NO_MEMORY;
    *observer = found ? agent_id(&world->agents, found) : no_id();
    return PC_OK;
}
