#include "world/checksum.h"

#include "base/hash.h"
#include "world/level_checksum.h"

/* An obstacle that is gone may have been swept, so none that is removed counts. */
static uint64_t hash_ignored(const World *world, const ObstacleId *list) {
    const ObstaclePool *pool = &world->scene.pool;
    uint64_t sum = 0;
    for (; list && list->index != NO_INDEX; list++) {
        if (id_pool_has(&pool->ids, *list) && !obstacle_by_id(pool, *list)->removed)
            sum += hash_finish(hash_word(1, obstacle_by_id(pool, *list)->serial));
    }
    return sum;
}

static uint64_t hash_sight_points(const SightPoints *points) {
    uint64_t hash = 1;
    for (uint32_t i = 0; i < points->count; i++) hash = hash_vec(hash, sight_offsets(points)[i]);
    return hash_finish(hash);
}

/* In three chains that do not wait for each other, so that the processor can overlap them. */
PC_INLINE uint64_t hash_agent(const World *world, const Agent *agent) {
    uint64_t pose = hash_number(hash_vec(hash_word(1, agent->number), agent_position(agent)), agent->heading);
    uint64_t form = hash_number(hash_number(hash_vec(2, agent->forward), agent->pitch), agent->eye_height);
    uint64_t role = hash_number(hash_number(hash_number(3, agent->radius), agent->visibility), agent->period_start);
    const unsigned flags =
        agent->enabled | (agent->vision != NULL) << 1 | (agent->hearing != NULL) << 2 | (agent->awareness != NULL) << 3;
    role = hash_word(role, (uint64_t)agent->last_look << 32 | flags);
    role = hash_word(role, name_hash(&world->library->names, agent->layer));
    form = hash_word(form, name_hash(&world->teams, agent->team));
    pose = hash_word(pose, hash_ignored(world, ignored_by(&world->agents, agent)));
    if (agent->sight_points) pose = hash_word(pose, hash_sight_points(agent->sight_points));
    if (agent->body != NO_INDEX)
        form = hash_word(form, pc_hash_obstacle(world, obstacle_at(&world->scene.pool, agent->body)));
    return hash_finish(hash_word(hash_word(pose, form), role));
}

static uint64_t hash_agents(const World *world) {
    uint64_t sum = 0;
    for (uint32_t row = 0; row < world->agents.rows.count; row++) {
        const Agent *agent = &world->agents.rows.at[row];
        if (!agent->removed) sum += hash_agent(world, agent);
    }
    return sum;
}

static uint64_t hash_contacts(const World *world) {
    const Agent *rows = world->agents.rows.at;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < world->contacts.list.count; i++) {
        const Contact *contact = &world->contacts.list.at[i];
        uint64_t hash = hash_word(hash_word(1, rows[contact->observer].number), rows[contact->target].number);
        sum += hash_finish(hash_number(hash_word(hash, name_hash(&world->teams, contact->team)), contact->strength));
    }
    return sum;
}

static uint64_t hash_team_sightings(const World *world) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < world->team_sightings.count; i++) {
        const TeamSighting *sighting = &world->team_sightings.at[i];
        const uint64_t target = agent_at(&world->agents, sighting->target)->number;
        sum += hash_finish(hash_word(hash_word(1, target), name_hash(&world->teams, sighting->team)));
    }
    return sum;
}

static uint64_t hash_memories(const World *world) {
    const Memories *memories = &world->memories;
    uint64_t sum = 0;
    for (uint32_t memory = 1; memory < memories->records.count; memory++) {
        const Memory *record = &memories->records.at[memory];
        const MemoryDetail *detail = &memories->details.at[memory];
        if (!record->in_use) continue;
        uint64_t who = hash_word(hash_word(1, agent_at(&world->agents, detail->observer)->number), detail->order);
        who = hash_number(hash_number(who, record->level), record->age);
        who = hash_word(hash_word(who, name_hash(&world->library->names, record->state_name)), detail->sense);
        uint64_t where = hash_vec(hash_vec(2, detail->position), detail->velocity);
        where = hash_number(where, isnan(detail->looked_at) ? -1 : detail->looked_at);
        sum += hash_finish(hash_word(who, where));
    }
    return sum;
}

static uint64_t hash_unheard_noises(const World *world) {
    uint64_t hash = 1;
    for (uint32_t i = world->noises_heard; i < world->noises.count; i++) {
        const Noise *noise = &world->noises.at[i];
        hash = hash_number(hash_number(hash_vec(hash, noise->position), noise->range), noise->level);
        hash =
            hash_word(hash, noise->source.index != NO_INDEX ? agent_by_id(&world->agents, noise->source)->number : 0);
        const NoiseSource *gone = &noise->gone_source;
        if (gone->order == 0) continue;
        hash = hash_word(hash_word(hash, gone->order), name_hash(&world->teams, gone->team));
        hash = hash_word(hash, name_hash(&world->library->names, gone->layer));
    }
    return hash;
}

/* Their order is that of "reveal" and "hide" events. */
static uint64_t hash_team_ranks(const World *world) {
    uint64_t sum = 0;
    for (uint32_t team = 1; team < world->team_ranks.count; team++) {
        const uint32_t rank = world->team_ranks.at[team];
        if (rank > 0) sum += hash_finish(hash_word(name_hash(&world->teams, team), rank));
    }
    return sum;
}

static uint64_t hash_clock(const Clock *clock) {
    const uint64_t hash = hash_word(hash_number(1, clock->now), clock->updates);
    return hash_word(hash_word(hash, clock->last_unbudgeted), clock->phases_given);
}

bool pc_compute_checksum(World *world, uint64_t *checksum) {
    if (!pc_update_level_checksum(world)) return false;
    const uint64_t parts[] = {(uint64_t)world->scene.axes << 1 | world->agents.side_view,
                              hash_number(1, world->lights.ambient),
                              world->obstacle_sum.total,
                              world->light_sum.total,
                              hash_agents(world),
                              hash_team_ranks(world),
                              hash_clock(&world->clock),
                              hash_contacts(world),
                              hash_team_sightings(world),
                              hash_memories(world),
                              hash_unheard_noises(world)};
    uint64_t hash = 1;
    for (size_t i = 0; i < PC_COUNT(parts); i++) hash = hash_word(hash, parts[i]);
    *checksum = hash_finish(hash);
    return true;
}
