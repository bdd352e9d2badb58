#include "awareness/update.h"

#include "awareness/states.h"

#define FEW_STATES 4      /* with no more, it is cheap to reserve as if every profile had the most */
#define PREFETCH_AHEAD 16 /* contacts */

/* A contact keeps the number of its memory from one update to the next, unless that has been forgotten meanwhile. */
static void drop_forgotten(const Memories *memories, const ContactArray *contacts) {
    const Agent *rows = memories->agents->rows.at;
    for (uint32_t i = 0; i < contacts->count; i++) {
        Contact *contact = &contacts->at[i];
        if (contact->memory == NO_MEMORY) continue;
        const MemoryDetail *detail = &memories->details.at[contact->memory];
        if (!memories->records.at[contact->memory].in_use || detail->observer != rows[contact->observer].index ||
            detail->target != rows[contact->target].index) {
            contact->memory = NO_MEMORY;
        }
    }
}

/* How many changes of state the update could bring, going by each observer's own states. That is slower than supposing
 * that all have the most, but then one boss with many states would multiply what a whole crowd reserves. */
static size_t count_possible_changes(const Memories *memories, const Perceived *perceived) {
    const Agent *rows = memories->agents->rows.at;
    size_t changes = 0;
    for (uint32_t memory = 1; memory < memories->records.count; memory++) {
        const Memory *record = &memories->records.at[memory];
        if (record->in_use) changes += record->awareness->state_count;
    }
    for (uint32_t i = 0; i < perceived->contacts->count; i++) {
        const Contact *contact = &perceived->contacts->at[i];
        const Awareness *awareness = rows[contact->observer].awareness;
        if (contact->memory == NO_MEMORY && awareness) changes += awareness->state_count;
    }
    for (uint32_t i = 0; i < perceived->heard_count; i++) {
        const Awareness *awareness = rows[perceived->heard[i].listener].awareness;
        if (awareness) changes += awareness->state_count;
    }
    return changes;
}

bool pc_awareness_reserve(Memories *memories, Allocator *allocator, const Perceived *perceived, uint32_t most_states,
                          size_t *changes) {
    const ContactArray *contacts = perceived->contacts;
    if (memories->were_forgotten) drop_forgotten(memories, contacts);
    size_t fresh = perceived->heard_count;
    for (uint32_t i = 0; i < contacts->count; i++) {
        if (contacts->at[i].memory == NO_MEMORY)
            fresh += memories->agents->rows.at[contacts->at[i].observer].awareness != NULL;
    }
    size_t more = most_states > FEW_STATES ? count_possible_changes(memories, perceived)
                                           : (memories->count + fresh + perceived->heard_count) * most_states;
    *changes = memories->changes.count + more;
    return pc_memories_reserve(memories, allocator, fresh, more);
}

/* `has_looked` is false for a sighting that is held over from an earlier look. That starts no memory, since the target
 * may by now be somewhere that the observer has never seen. */
PC_INLINE void remember_sighting(Memories *memories, Contact *contact, bool has_looked, double now, double dt) {
    Agent *rows = memories->agents->rows.at;
    if (contact->memory == NO_MEMORY) {
        Agent *observer = &rows[contact->observer], *target = &rows[contact->target];
        contact->memory = has_looked ? pc_memory_get_or_add(memories, observer, target)
                                     : pc_memory_find(memories, observer->index, target->index);
        if (contact->memory == NO_MEMORY) return;
        memories->details.at[contact->memory].looked_at = NAN;
    }
    memory_see(&memories->records.at[contact->memory], contact->strength, dt);
    if (!has_looked) return;
    MemoryDetail *detail = &memories->details.at[contact->memory];
    double elapsed = now - detail->looked_at;
    Vec3 position = agent_position(&rows[contact->target]);
    Vec3 move = v3_sub(position, detail->position);
    double fastest = memories->records.at[contact->memory].awareness->teleport_speed;
    bool has_jumped = fastest < HUGE_VAL && v3_length(move) > with_tolerance(fastest * elapsed);
    if (elapsed > 1e-100) detail->velocity = v3_scale(move, 1 / elapsed);
    if (isnan(elapsed) || has_jumped) detail->velocity = v3(0, 0, 0);
    detail->position = position;
    detail->looked_at = now;
    detail->sense = SENSE_SIGHT;
}

static void remember_sightings(Memories *memories, const Perceived *perceived, double now, double dt) {
    const ContactArray *contacts = perceived->contacts;
    const Agent *rows = memories->agents->rows.at;
    for (uint32_t i = 0, cursor = 0; i < contacts->count; i++) {
        Contact *contact = &contacts->at[i];
        if (!rows[contact->observer].awareness) {
            contact->memory = NO_MEMORY;
            continue;
        }
        if (i + PREFETCH_AHEAD < contacts->count) {
            const Contact *later = contact + PREFETCH_AHEAD;
            PC_PREFETCH(&memories->records.at[later->memory]);
            PC_PREFETCH(&memories->details.at[later->memory].position);
            PC_PREFETCH(&memories->details.at[later->memory].sense);
            PC_PREFETCH(&rows[later->target].eye);
        }
        remember_sighting(memories, contact, is_due(perceived->due, contact->observer, &cursor), now, dt);
    }
}

static void remember_noise(Memories *memories, const Contacts *contacts, const Noise *noise, uint32_t listener,
                           double strength) {
    const AgentTable *agents = memories->agents;
    Agent *source = noise->source.index != NO_INDEX ? agent_by_id(agents, noise->source) : NULL;
    uint32_t known = memories->count, memory = pc_memory_for_noise(memories, &agents->rows.at[listener], source,
                                                                   noise->gone_source.order, noise->position);
    /* A noise does not move the memory of a target in sight, unless no look has placed that memory yet. */
    bool is_placed = memories->count == known && memories->details.at[memory].sense != SENSE_HEARING;
    bool is_seen =
        is_placed && source && !source->removed && pc_contacts_have(contacts, listener, row_of(agents, source));
    pc_memory_perceive(memories, memory, is_seen ? SENSE_SIGHT : SENSE_HEARING, noise->position,
                       memories->records.at[memory].level + noise->level * strength);
}

void pc_awareness_update(Memories *memories, const Perceived *perceived, const Contacts *contacts, double now,
                         double dt) {
    memories->were_forgotten = false;
    remember_sightings(memories, perceived, now, dt);
    pc_memories_pass_time(memories, dt);
    for (uint32_t i = 0; i < perceived->heard_count; i++) {
        const HeardNoise *heard = &perceived->heard[i];
        if (memories->agents->rows.at[heard->listener].awareness)
            remember_noise(memories, contacts, &perceived->noises->at[heard->noise], heard->listener,
                           heard->arrival.strength);
    }
}
