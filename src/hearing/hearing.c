#include "hearing/hearing.h"

void pc_hearing_scratch_free(HearingScratch *scratch, Allocator *allocator) {
    ARRAY_FREE(allocator, scratch->nearby);
    ARRAY_FREE(allocator, scratch->unsorted);
    ARRAY_FREE(allocator, scratch->starts);
    ARRAY_FREE(allocator, scratch->heard);
}

/* The range is capped, so that an infinite one times a factor of 0 is 0. */
static double scaled_range(double range, double factor) { return minimum(range, 1e150) * factor; }

/* Multiplies `range` by the listener's muffle for each stretch of a layer between the noise and its ear, oldest
 * obstacle first so that it always rounds alike. False when memory runs out. */
static bool muffle_range(const HearingQuery *query, const Noise *noise, const Agent *listener, double *range) {
    const Hearing *hearing = listener->hearing;
    const IdPool *obstacles = &query->scene->pool.ids;
    uint32_t source_body = noise->source.index != NO_INDEX ? agent_by_id(query->agents, noise->source)->body : NO_INDEX;
    const ObstacleId bodies[] = {id_pool_at(obstacles, listener->body), id_pool_at(obstacles, source_body)};
    Filter filter = {{NULL, 0, false}, bodies, 2, ANY_OPACITY, NULL};
    if (!pc_scene_find_layer_stretches(query->scene, query->scene_scratch, &noise->position, &listener->eye, &filter))
        return false;
    for (uint32_t i = 0; i < query->scene_scratch->crossings.count; i++) {
        uint32_t layer = query->scene_scratch->crossings.at[i].obstacle->layer;
        for (uint32_t j = 0; j < hearing->muffle_count; j++) {
            if (hearing->muffles[j].layer == layer) *range = scaled_range(*range, hearing->muffles[j].share);
        }
    }
    return true;
}

static bool find_listeners(const HearingQuery *query, const Noise *noise, uint32_t number) {
    HearingScratch *scratch = query->scratch;
    Allocator *allocator = query->scene_scratch->allocator;
    ProximityQuery around = {
        noise->position, scaled_range(noise->range, query->highest_sensitivity), {NULL, 0, false}, true};
    if (!pc_proximity_find(query->proximity, query->agents, &around, allocator, &scratch->nearby)) return false;
    for (uint32_t i = 0; i < scratch->nearby.count; i++) {
        const Agent *listener = (const Agent *)scratch->nearby.at[i].item;
        if (!listener->hearing || listener->index == noise->source.index) continue;
        HeardNoise heard = {row_of(query->agents, listener), number, v3_length(v3_sub(listener->eye, noise->position))};
        double range = with_tolerance(scaled_range(noise->range, listener->hearing->sensitivity));
        if (heard.distance <= range && listener->hearing->muffle_count > 0 &&
            !muffle_range(query, noise, listener, &range))
            return false;
        if (heard.distance <= range && !ARRAY_PUSH(allocator, scratch->unsorted, heard)) return false;
    }
    return true;
}

bool pc_hear_noises(const HearingQuery *query, const NoiseArray *noises, uint32_t first) {
    HearingScratch *scratch = query->scratch;
    Allocator *allocator = query->scene_scratch->allocator;
    scratch->unsorted.count = scratch->heard.count = 0;
    for (uint32_t i = first; i < noises->count; i++) {
        if (!find_listeners(query, &noises->at[i], i)) return false;
    }
    const uint32_t count = scratch->unsorted.count;
    if (count == 0) return true;
    if (!counting_sort_begin(&scratch->starts, allocator, query->agents->rows.count) ||
        !ARRAY_RESERVE(allocator, scratch->heard, count))
        return false;
    const HeardNoise *unsorted = scratch->unsorted.at;
    for (uint32_t i = 0; i < count; i++) scratch->starts.at[unsorted[i].listener]++;
    counting_sort_accumulate(&scratch->starts);
    for (uint32_t i = count; i-- > 0;) scratch->heard.at[--scratch->starts.at[unsorted[i].listener]] = unsorted[i];
    scratch->heard.count = count;
    return true;
}
