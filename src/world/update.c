#include "world/update.h"

#include "awareness/states.h"
#include "awareness/update.h"
#include "sight/pipeline.h"
#include "world/sight_events.h"

static void update_maxima(const World *world, ProfileMaxima *maxima) {
    ProfileMaxima fresh = {world->agents.version, world->library->profile_changes, false, 0, 0, 0};
    if (PC_FAST_PATHS && maxima->agents_version == fresh.agents_version &&
        maxima->profiles_version == fresh.profiles_version)
        return;
    for (uint32_t row = 0; row < world->agents.rows.count; row++) {
        const Agent *agent = &world->agents.rows.at[row];
        fresh.has_hearing |= agent->hearing != NULL;
        if (agent->hearing) fresh.sensitivity = maximum(fresh.sensitivity, agent->hearing->sensitivity);
        if (agent->hearing && agent->hearing->around.count > 0) fresh.sound_layers |= agent->hearing->layer_bits;
        if (agent->awareness && agent->awareness->state_count > fresh.states)
            fresh.states = agent->awareness->state_count;
    }
    *maxima = fresh;
}

static bool listen_to_noises(World *world, Context *context, const Callbacks *callbacks) {
    context->hearing.heard.count = 0;
    if (context->maxima.sound_layers && !pc_scene_log_layers(&world->scene, context->maxima.sound_layers)) return false;
    if (world->noises.count == world->noises_heard || !context->maxima.has_hearing) return true;
    context->hearing.keeps_corners = world->scene.edits != NULL; /* only a recording needs them */
    HearingQuery query = hearing_query(world, context, callbacks);
    return pc_proximity_prepare(&world->proximity, &world->allocator, &world->agents) &&
           pc_hear_noises(&query, &world->noises, world->noises_heard) &&
           (!world->wants_events ||
            ARRAY_RESERVE_MORE(&world->allocator, world->arrivals, context->hearing.heard.count));
}

static void queue_hear_events(World *world, const Perceived *perceived) {
    for (uint32_t i = 0; i < perceived->heard_count; i++) {
        Event event = {EVENT_HEAR, id_in_row(&world->agents, perceived->heard[i].listener), no_id(), {0}};
        event.as.hear.noise = perceived->heard[i].noise;
        event.as.hear.arrival = world->arrivals.count;
        ARRAY_PUT(world->arrivals, perceived->heard[i].arrival);
        ARRAY_PUT(world->events, event);
    }
}

/* The changes before `first_fresh` were waiting before the update, and keep their order. */
static void queue_state_events(World *world, uint32_t first_fresh) {
    const IdPool *ids = &world->agents.ids;
    pc_memories_sort_changes(&world->memories, first_fresh);
    for (uint32_t i = 0; i < world->memories.changes.count; i++) {
        const StateChange *change = &world->memories.changes.at[i];
        Event event = {EVENT_STATE, id_pool_at(ids, change->observer), id_pool_at(ids, change->target), {0}};
        event.as.state.new_name = change->new_name;
        event.as.state.old_name = change->old_name;
        ARRAY_PUT(world->events, event);
    }
}

bool pc_update_world(World *world, Context *context, const Callbacks *callbacks, const UpdateHooks *hooks, double dt,
                     uint32_t budget) {
    const double now = world->clock.now + dt;
    Memories *memories = &world->memories;
    SightPass sight = {sight_query(world, context, callbacks),
                       {&world->agents, {&world->contacts, NULL}, &context->allocator},
                       &world->team_counts,
                       &context->sight,
                       &context->allocator};
    update_maxima(world, &context->maxima);
    if (!pc_scene_flush(&world->scene) || !pc_lights_prepare(&world->lights, &world->allocator, &world->agents) ||
        !pc_update_sight(&sight, &world->clock, now, budget, world->library->profile_changes) ||
        !listen_to_noises(world, context, callbacks))
        return false;

    Perceived perceived = {&context->sight.next, &context->sight.due, &world->noises, context->hearing.heard.at,
                           context->hearing.heard.count};
    const bool has_awareness = context->maxima.states > 0 || memories->were_forgotten;
    size_t sight_events = 0, state_events = memories->changes.count;
    if (!pc_world_reserve_retired(world) || !pc_compare_contacts(world, context, &sight_events) ||
        (has_awareness &&
         !pc_awareness_reserve(memories, &world->allocator, &perceived, context->maxima.states, &state_events)) ||
        (world->wants_events &&
         !ARRAY_RESERVE_MORE(&world->allocator, world->events, sight_events + perceived.heard_count + state_events)))
        return false;

    /* Nothing from here on can fail. */
    if (hooks) hooks->before_commit(hooks->user);
    const uint32_t waiting_changes = memories->changes.count;
    pc_note_looks(&world->agents, &world->clock, now, budget, &context->sight.due);
    pc_commit_contacts(world, context);
    perceived.contacts = &world->contacts.list;
    if (has_awareness) pc_awareness_update(memories, &perceived, &world->contacts, now, dt);
    if (world->wants_events) {
        queue_hear_events(world, &perceived);
        queue_state_events(world, waiting_changes);
    }
    if (hooks) hooks->after_commit(hooks->user);
    memories->changes.count = 0;
    world->noises_heard = world->noises.count;
    pc_world_retire_removed(world);
    return true;
}
