#include "sense/nearby.h"

#include "base/sample_bounds.h"

#define AGENTS_PER_CELL 2.0

void pc_nearby_free(Nearby *nearby, Allocator *allocator) {
    ARRAY_FREE(allocator, nearby->heads);
    ARRAY_FREE(allocator, nearby->links);
    ARRAY_FREE(allocator, nearby->found);
    nearby->built = false;
}

static void link_agent(Nearby *nearby, const Agent *agent) {
    NearbyLink *links = nearby->links.at, *link = &links[agent->rank];
    uint32_t bucket = agent_is_active(agent) ? bucket_of(&nearby->buckets, v3_xy(agent->position)) : PC_NONE;
    if (bucket == link->bucket) return;
    if (link->bucket != PC_NONE) {
        *(link->previous == PC_NONE ? &nearby->heads.at[link->bucket] : &links[link->previous].next) = link->next;
        if (link->next != PC_NONE) links[link->next].previous = link->previous;
    }
    link->bucket = bucket;
    if (bucket == PC_NONE) return;
    link->previous = PC_NONE;
    link->next = nearby->heads.at[bucket];
    if (link->next != PC_NONE) links[link->next].previous = agent->rank;
    nearby->heads.at[bucket] = agent->rank;
}

void pc_nearby_relink(Nearby *nearby, const Agent *agent) {
    if (agent->rank >= nearby->links.capacity || nearby->moves_left-- == 0) {
        nearby->built = false;
    } else {
        link_agent(nearby, agent);
    }
}

static double cell_size_for(const Roster *roster) {
    PointSample spread;
    spread.count = 0;
    for (uint32_t i = 0; i < SAMPLE_SIZE && i < roster->agents.count; i++) {
        const Agent *agent = roster->agents.at[sample_index(i, roster->agents.count)];
        if (agent) sample_add(&spread, v3_xy(agent->position));
    }
    return spread.count ? cell_side_for(sample_bounds(&spread), roster->agents.count / AGENTS_PER_CELL) : 1;
}

static bool build_nearby(Nearby *nearby, Allocator *allocator, const Roster *roster) {
    uint32_t count = roster->agents.count;
    nearby->buckets = spatial_hash_for(count / 2, cell_size_for(roster));
    if (!ARRAY_RESERVE(allocator, nearby->heads, nearby->buckets.count) ||
        !ARRAY_RESERVE(allocator, nearby->links, (size_t)count + 1)) {
        return false;
    }
    memset(nearby->heads.at, 0xff, nearby->buckets.count * sizeof(uint32_t));
    memset(nearby->links.at, 0xff, nearby->links.capacity * sizeof(NearbyLink));
    for (uint32_t rank = 0; rank < count; rank++) {
        if (roster->agents.at[rank]) link_agent(nearby, roster->agents.at[rank]);
    }
    nearby->moves_left = count / 2 + 16;
    nearby->built = true;
    return true;
}

bool pc_nearby_find(Nearby *nearby, Allocator *allocator, const Roster *roster, Vec3 centre, double radius,
                    const Layers *layers, bool on_ground) {
    if (!nearby->built && !build_nearby(nearby, allocator, roster)) return false;
    const SpatialHash *buckets = &nearby->buckets;
    radius = with_tolerance(radius);
    BucketRuns runs = buckets_under(buckets, box2_around(v3_xy(centre), with_tolerance(radius)));
    nearby->found.count = 0;
    for (uint32_t i = 0; i < runs.count * runs.length; i++) {
        uint32_t bucket = (runs.first + i / runs.length * buckets->stride + i % runs.length) & (buckets->count - 1);
        for (uint32_t rank = nearby->heads.at[bucket]; rank != PC_NONE; rank = nearby->links.at[rank].next) {
            Agent *agent = roster->agents.at[rank];
            Vec3 offset = v3_sub(agent->position, centre);
            if (on_ground) offset.z = 0;
            double squared = v3_dot(offset, offset);
            if (squared > radius * radius || !layers_have(layers, agent->layer)) continue;
            if (!ARRAY_PUSH(allocator, nearby->found, sort_item(squared, rank, agent))) return false;
        }
    }
    return true;
}
