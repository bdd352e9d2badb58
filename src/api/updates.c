#include "api/api.h"

#include "record/recorder.h"
#include "world/update.h"
#include "world/validate.h"

Status pc_world_update(World *world, Context *context, const Callbacks *callbacks, const Labels *labels, double dt,
                       uint32_t budget) {
    PC_ASSERT(dt >= 0);
    PC_ASSERT(labels || !is_being_recorded(world));
    Status status =
        memory_status(is_being_recorded(world) ? pc_update_and_record(world, context, callbacks, labels, dt, budget)
                                               : pc_update_world(world, context, callbacks, NULL, dt, budget));
    pc_validate_world(world);
    return status;
}

void pc_world_enable_events(World *world) { world->wants_events = true; }

EventList pc_world_events(const World *world) {
    EventList events = {world->events.at, world->events.count};
    return events;
}

Noise pc_event_noise(const World *world, const Event *event) {
    PC_ASSERT(event->kind == EVENT_HEAR && event->as.hear.noise < world->noises_heard);
    return world->noises.at[event->as.hear.noise];
}

Arrival pc_event_arrival(const World *world, const Event *event) {
    PC_ASSERT(event->kind == EVENT_HEAR && event->as.hear.arrival < world->arrivals.count);
    return world->arrivals.at[event->as.hear.arrival];
}

static void release_heard_noises(World *world, const ReleaseCallbacks *callbacks) {
    Noise *noises = world->noises.at;
    const uint32_t heard = world->noises_heard;
    if (heard == 0) return;
    for (uint32_t i = 0; i < heard; i++) {
        if (noises[i].data != PC_NONE) callbacks->noise_data(callbacks->user, noises[i].data);
        noises[i].data = PC_NONE;
    }
    for (uint32_t i = 0; i < heard; i++) {
        if (noises[i].source.index != NO_INDEX) agent_by_id(&world->agents, noises[i].source)->ref_count--;
    }
    world->noises.count -= heard;
    memmove(noises, noises + heard, world->noises.count * sizeof *noises);
    world->noises_heard = 0;
}

void pc_world_release(World *world, const ReleaseCallbacks *callbacks) {
    IndexArray *pending = &world->pending_release;
    world->events.count = world->arrivals.count = 0;
    release_heard_noises(world, callbacks);
    for (uint32_t i = pending->count; i-- > 0;) {
        Agent *agent = agent_at(&world->agents, pending->at[i]);
        if (!pc_world_is_done_with(world, agent)) continue;
        callbacks->agent(callbacks->user, agent_id(&world->agents, agent));
        agent->is_released = true;
        pending->at[i] = pending->at[--pending->count];
    }
}

Status pc_world_add_noise(World *world, const Noise *noise) {
    Agent *source = noise->source.index != NO_INDEX ? agent_by_id(&world->agents, noise->source) : NULL;
    PC_ASSERT(!source || !source->removed);
    if (!ARRAY_PUSH(&world->allocator, world->noises, *noise)) return PC_NO_MEMORY;
    if (source) source->ref_count++;
    return PC_OK;
}

Status pc_agent_explain_noise(const World *world, Context *context, const Callbacks *callbacks, AgentId listener,
                              const Noise *noise, NoiseReport *report) {
    HearingQuery query = hearing_query(world, context, callbacks);
    return memory_status(pc_explain_noise(&query, agent_by_id(&world->agents, listener), noise, report));
}
