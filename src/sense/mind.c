#include "sense/mind.h"

#include "scene/raycast.h"

/* Reloading changes profiles unannounced, so these are found afresh in each update that needs them. */
typedef struct Extremes {
    double sensitivity;
    uint32_t states;
} Extremes;

static Extremes find_extremes(const Roster *roster) {
    Extremes most = {-1, 1};
    for (uint32_t rank = 0; rank < roster->agents.count; rank++) {
        const Agent *agent = roster->agents.at[rank];
        if (agent && agent->hearing) most.sensitivity = maximum(most.sensitivity, agent->hearing->sensitivity);
        if (agent && agent->awareness && agent->awareness->state_count > most.states)
            most.states = agent->awareness->state_count;
    }
    return most;
}

static bool muffle_range(Scene *scene, const Noise *noise, const Agent *listener, double *range) {
    const Hearing *hearing = listener->hearing;
    const Obstacle *bodies[] = {listener->body, noise->source ? noise->source->body : NULL};
    Filter filter = {{NULL, 0, false}, bodies, 2, ANY_OPACITY};
    Vec3 ear = agent_eye(listener);
    if (!pc_scene_find_crossings(scene, &noise->position, &ear, &filter)) return false;
    for (uint32_t i = 0; i < scene->crossings.count; i++) {
        Crossing crossing = scene->crossings.at[i];
        for (uint32_t j = 0; j < hearing->muffle_count; j++) {
            if (hearing->muffles[j].layer != crossing.obstacle->layer) continue;
            while (crossing.stretches-- > 0) *range *= hearing->muffles[j].share;
        }
    }
    return true;
}

/* Infinity times nothing is nothing here. */
static double scaled_range(double range, double factor) { return minimum(range, 1e150) * factor; }

static bool spread_noise(World *world, uint32_t index, double keenest) {
    const Noise *noise = &world->noises.all.at[index];
    Layers any = {NULL, 0, false};
    if (!pc_nearby_find(&world->nearby, &world->allocator, &world->roster, noise->position,
                        scaled_range(noise->range, keenest), &any, true))
        return false;
    for (uint32_t i = 0; i < world->nearby.found.count; i++) {
        Agent *listener = (Agent *)world->nearby.found.at[i].item;
        if (!listener->hearing || listener == noise->source) continue;
        Earful earful = {index, listener, v3_length(v3_sub(agent_eye(listener), noise->position))};
        double range = with_tolerance(scaled_range(noise->range, listener->hearing->sensitivity));
        if (earful.distance <= range && listener->hearing->muffle_count > 0 &&
            !muffle_range(&world->scene, noise, listener, &range))
            return false;
        if (earful.distance <= range && !ARRAY_PUSH(&world->allocator, world->noises.earfuls, earful)) return false;
    }
    return true;
}

static bool earful_precedes(const Earful *a, const Earful *b) {
    return a->listener != b->listener ? a->listener->number < b->listener->number : a->noise < b->noise;
}

DEFINE_SORT(sort_earfuls, Earful, earful_precedes)

/* A contact keeps its memory's index from one update to the next, unless that has been forgotten meanwhile. */
static void drop_forgotten(World *world) {
    const Memories *memories = &world->memories;
    Agent *const *agents = world->roster.agents.at;
    for (uint32_t i = 0; i < world->contacts.next.count; i++) {
        Contact *contact = &world->contacts.next.at[i];
        if (contact->memory == NO_MEMORY) continue;
        const MemoryDetail *detail = &memories->details.at[contact->memory];
        if (!memories->records.at[contact->memory].in_use || detail->observer != agents[contact->observer] ||
            detail->target != agents[contact->target]) {
            contact->memory = NO_MEMORY;
        }
    }
}

static bool is_idle(const World *world) {
    return world->roster.aware_count == 0 && world->memories.count == 0 && world->memories.changes.count == 0 &&
           !world->memories.were_forgotten && world->noises.all.count == world->noises.heard;
}

#define FEW_STATES 4

/* How many changes of state the update could bring, going by each observer's own states. Slower than supposing that all
 * have the most, but then one boss with many states would multiply what a whole crowd reserves. */
static size_t count_possible_changes(const World *world) {
    size_t changes = 0;
    for (uint32_t memory = 1; memory < world->memories.records.count; memory++) {
        const Memory *record = &world->memories.records.at[memory];
        if (record->in_use) changes += record->awareness->state_count;
    }
    for (uint32_t i = 0; i < world->contacts.next.count; i++) {
        const Contact *contact = &world->contacts.next.at[i];
        if (contact->memory == NO_MEMORY && world->roster.poses.at[contact->observer].aware)
            changes += world->roster.agents.at[contact->observer]->awareness->state_count;
    }
    for (uint32_t i = 0; i < world->noises.earfuls.count; i++) {
        const Awareness *awareness = world->noises.earfuls.at[i].listener->awareness;
        if (awareness) changes += awareness->state_count;
    }
    return changes;
}

bool pc_minds_prepare(World *world, size_t *events) {
    Noises *noises = &world->noises;
    *events = noises->earfuls.count = 0;
    if (is_idle(world)) return true;
    Extremes most = find_extremes(&world->roster);
    for (uint32_t i = noises->heard; i < noises->all.count && most.sensitivity >= 0; i++) {
        if (!spread_noise(world, i, most.sensitivity)) return false;
    }
    sort_earfuls(noises->earfuls.at, noises->earfuls.count);

    if (world->memories.were_forgotten) drop_forgotten(world);
    size_t fresh = noises->earfuls.count;
    for (uint32_t i = 0; i < world->contacts.next.count; i++) {
        const Contact *contact = &world->contacts.next.at[i];
        fresh += world->roster.poses.at[contact->observer].aware & (contact->memory == NO_MEMORY);
    }
    size_t changes = most.states > FEW_STATES ? count_possible_changes(world)
                                              : (world->memories.count + fresh + noises->earfuls.count) * most.states;
    *events = noises->earfuls.count + world->memories.changes.count + changes;
    return pc_memories_reserve(&world->memories, &world->allocator, fresh, changes);
}

/* `has_looked` is false for a sighting held over from an earlier look. */
static void remember_sighting(World *world, Contact *contact, bool has_looked, double dt) {
    Memories *memories = &world->memories;
    if (contact->memory == NO_MEMORY) {
        uint32_t known = memories->count;
        contact->memory = pc_memory_recall(memories, world->roster.agents.at[contact->observer],
                                           world->roster.agents.at[contact->target]);
        has_looked |= memories->count > known; /* a new memory needs some position */
        memories->details.at[contact->memory].looked_at = NAN;
    }
    memory_see(&memories->records.at[contact->memory], contact->strength, dt);
    MemoryDetail *detail = &memories->details.at[contact->memory];
    if (!has_looked) return;
    double elapsed = world->clock.now - detail->looked_at;
    Vec3 position = world->roster.agents.at[contact->target]->position;
    if (elapsed > 1e-100) detail->velocity = v3_scale(v3_sub(position, detail->position), 1 / elapsed);
    if (isnan(elapsed)) detail->velocity = v3(0, 0, 0);
    detail->position = position;
    detail->looked_at = world->clock.now;
    detail->sense = SENSE_SIGHT;
}

#define PREFETCH_AHEAD 16

static void remember_sightings(World *world, double dt) {
    const IndexArray *due = &world->shift.ranks;
    ContactArray *contacts = &world->contacts.current;
    for (uint32_t i = 0, next_due = 0; i < contacts->count; i++) {
        Contact *contact = &contacts->at[i];
        if (!world->roster.poses.at[contact->observer].aware) {
            contact->memory = NO_MEMORY;
            continue;
        }
        if (i + PREFETCH_AHEAD < contacts->count) {
            const Contact *later = contact + PREFETCH_AHEAD;
            PC_PREFETCH(&world->memories.records.at[later->memory]);
            PC_PREFETCH(&world->memories.details.at[later->memory].position);
            PC_PREFETCH(&world->memories.details.at[later->memory].sense);
            PC_PREFETCH(&world->roster.agents.at[later->target]->position);
        }
        while (!world->shift.is_routine && next_due < due->count && due->at[next_due] < contact->observer) next_due++;
        remember_sighting(world, contact,
                          world->shift.is_routine || (next_due < due->count && due->at[next_due] == contact->observer),
                          dt);
    }
}

static void remember_noise(World *world, const Earful *earful) {
    const Noise *noise = &world->noises.all.at[earful->noise];
    const Agent *source = noise->source;
    uint32_t memory = pc_memory_recall(&world->memories, earful->listener, noise->source);
    bool is_seen =
        source && !source->removed && pc_contacts_have(&world->contacts, earful->listener->rank, source->rank);
    pc_memory_perceive(&world->memories, memory, is_seen ? SENSE_SIGHT : SENSE_HEARING, noise->position,
                       world->memories.records.at[memory].level + noise->level);
}

void pc_minds_commit(World *world, double dt) {
    if (is_idle(world)) return;
    Memories *memories = &world->memories;
    uint32_t waiting = memories->changes.count;
    memories->were_forgotten = false;
    remember_sightings(world, dt);
    pc_memories_pass_time(memories, dt);
    for (uint32_t i = 0; i < world->noises.earfuls.count; i++) {
        const Earful *earful = &world->noises.earfuls.at[i];
        Event event = event_of(EVENT_HEAR, earful->listener, NULL, earful->noise);
        event.distance = earful->distance;
        if (world->wants_events) ARRAY_PUT(world->events, event);
        if (earful->listener->awareness) remember_noise(world, earful);
    }
    world->noises.heard = world->noises.all.count;
    if (world->wants_events) pc_memories_sort_changes(memories, waiting);
    for (uint32_t i = 0; i < memories->changes.count && world->wants_events; i++)
        ARRAY_PUT(world->events, memories->changes.at[i].event);
    memories->changes.count = 0;
}
