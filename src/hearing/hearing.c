#include "hearing/hearing.h"

#include "hearing/legs.h"
#include "hearing/paths.h"
#include "scene/line_tests.h"
#include "scene/raycast.h"

void pc_hearing_scratch_free(HearingScratch *scratch, Allocator *allocator) {
    ARRAY_FREE(allocator, scratch->nearby);
    ARRAY_FREE(allocator, scratch->ears);
    pc_sound_scratch_free(&scratch->sound, allocator);
    ARRAY_FREE(allocator, scratch->path);
    ARRAY_FREE(allocator, scratch->corners);
    ARRAY_FREE(allocator, scratch->unsorted);
    ARRAY_FREE(allocator, scratch->starts);
    ARRAY_FREE(allocator, scratch->heard);
}

static const Agent *source_of_noise(const HearingQuery *query, const Noise *noise) {
    return noise->source.index != NO_INDEX ? agent_by_id(query->agents, noise->source) : NULL;
}

NoiseSource pc_noise_source(const AgentTable *agents, const Noise *noise) {
    if (noise->source.index == NO_INDEX) return noise->gone_source;
    const Agent *agent = agent_by_id(agents, noise->source);
    const NoiseSource source = {agent_order(agent), agent->team, agent->layer};
    return source;
}

/* NOISE_HEARD if nothing filters it out. */
static NoiseReason filter_noise(const Agent *listener, NoiseSource source) {
    if (!listener->hearing) return NOISE_NO_HEARING;
    if (!listener->enabled) return NOISE_LISTENER_DISABLED;
    if (source.order == 0) return NOISE_HEARD;
    if (source.order == agent_order(listener)) return NOISE_ITS_OWN;
    if (!listener->hearing->allies && source.team != NO_TEAM && source.team == listener->team) return NOISE_FROM_ALLY;
    return layers_have(&listener->hearing->targets, source.layer) ? NOISE_HEARD : NOISE_WRONG_LAYER;
}

/* NO_INDEX for a body that would muffle nothing anyway, so that its owner can share a search with others. */
static uint32_t body_to_ignore(const HearingQuery *query, const Hearing *hearing, const Agent *agent) {
    if (!agent || agent->body == NO_INDEX) return NO_INDEX;
    uint32_t layer = obstacle_at(&query->scene->pool, agent->body)->layer;
    return hearing_notices(hearing, layer) ? agent->body : NO_INDEX;
}

/* Its path is the straight line, as if that were clear. */
static Ear ear_of(const HearingQuery *query, const Noise *noise, const Agent *listener) {
    Ear ear = {listener->eye, listener->hearing, listener->eye, row_of(query->agents, listener), NO_INDEX, 0, 1,
               PC_NONE};
    ear.length = v3_length(v3_sub(listener->eye, noise->position));
    if (ear.hearing) ear.body = body_to_ignore(query, ear.hearing, listener);
    return ear;
}

static Sound sound_toward(const HearingQuery *query, const Noise *noise, const Ear *ear) {
    const IdPool *obstacles = &query->scene->pool.ids;
    uint32_t source_body = body_to_ignore(query, ear->hearing, source_of_noise(query, noise));
    Sound sound;
    PC_ZERO(sound);
    sound.scene = query->scene;
    sound.scene_scratch = query->scene_scratch;
    sound.scratch = &query->scratch->sound;
    sound.hearing = ear->hearing;
    sound.origin = noise->position;
    sound.level = ear->point.z;
    sound.bodies[0] = id_pool_at(obstacles, ear->body);
    sound.bodies[1] = id_pool_at(obstacles, source_body);
    return sound;
}

static double reach_of_ear(const Noise *noise, const Ear *ear) {
    return with_tolerance(noise_reach(noise, ear->hearing->sensitivity));
}

static bool ear_is_reached(const Noise *noise, const Ear *ear) {
    return ear->length <= reach_of_ear(noise, ear) * ear->share;
}

/* Whether the straight line may not be the answer. */
static bool ear_needs_search(const Ear *ear) {
    return ear->hearing->around.count > 0 && (ear->share < 1 || ear->hearing->min_gap > 0);
}

/* Before the rule. */
static double strength_at_ear(const Noise *noise, const Ear *ear) {
    if (ear->hearing->far_gain == 1 || ear->length == 0 || noise->range == HUGE_VAL) return 1;
    double spent = path_cost(ear->length, ear->share) / noise_reach(noise, ear->hearing->sensitivity);
    return 1 - (1 - ear->hearing->far_gain) * minimum(spent, 1);
}

/* `sound` is read only if the ear's path bends. */
static Arrival arrival_at_ear(const Sound *sound, const Noise *noise, const Ear *ear) {
    Arrival arrival = {ear->length, ear->length, strength_at_ear(noise, ear), noise->position};
    if (ear->route == PC_NONE) return arrival;
    arrival.distance = v3_length(v3_sub(ear->point, noise->position));
    arrival.heard_from = v2_at_height(route_corner(sound, ear->route), ear->point.z);
    return arrival;
}

static bool note_if_reached(const HearingQuery *query, const Sound *sound, const Noise *noise, uint32_t number,
                            const Ear *ear) {
    if (!ear_is_reached(noise, ear)) return true;
    HearingScratch *scratch = query->scratch;
    HeardNoise heard = {ear->row, number, arrival_at_ear(sound, noise, ear), scratch->corners.count, 0};
    for (uint32_t route = ear->route; scratch->keeps_corners && route != PC_NONE; heard.corner_count++) {
        const Vec3 corner = v2_at_height(route_corner(sound, route), ear->point.z);
        if (!ARRAY_PUSH(query->scene_scratch->allocator, scratch->corners, corner)) return false;
        route = scratch->sound.routes.at[route].previous;
    }
    return ARRAY_PUSH(query->scene_scratch->allocator, scratch->unsorted, heard);
}

static bool ear_precedes(const Ear *a, const Ear *b) { return a->point.z < b->point.z; }

DEFINE_SORT(sort_ears, Ear, ear_precedes)

static bool ears_are_level(const Ear *ears, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        if (ears[i].point.z != ears[0].point.z) return false;
    }
    return true;
}

static void swap_ears(Ear *ears, uint32_t a, uint32_t b) {
    if (a == b) return;
    Ear ear = ears[a];
    ears[a] = ears[b];
    ears[b] = ear;
}

/* Moves to the front the ears that hear as the first does, and counts them. */
static uint32_t gather_alike_ears(Ear *ears, uint32_t count) {
    uint32_t alike = 1;
    for (uint32_t i = 1; i < count; i++) {
        if (ears[0].body == ears[i].body && pc_hearings_share_paths(ears[0].hearing, ears[i].hearing))
            swap_ears(ears, i, alike++);
    }
    return alike;
}

static bool search_for_ears(const HearingQuery *query, const Noise *noise, uint32_t number) {
    Ear *ears = query->scratch->ears.at;
    for (uint32_t left = query->scratch->ears.count, alike = 0; left > 0;) {
        if (alike == 0) {
            alike = gather_alike_ears(ears, left);
            if (!ears_are_level(ears, alike)) sort_ears(ears, alike);
        }
        uint32_t count = alike;
        Sound sound = sound_toward(query, noise, ears);
        if (!pc_find_sound_paths(&sound, ears, &count, reach_of_ear(noise, ears))) return false;
        for (; count > 0; count--, alike--, left--) {
            if (!note_if_reached(query, &sound, noise, number, ears++)) return false;
        }
    }
    return true;
}

/* Sets the share of the straight line to each ear, or 0 if that is too little to be heard. The same layers muffle all
 * of them, and they are at most LINES_AT_ONCE. */
static bool follow_straight_lines(const HearingQuery *query, const Noise *noise, Ear *ears, uint32_t count) {
    const Agent *source = source_of_noise(query, noise);
    if (muffling_layers(ears->hearing).count == 0) return true;
    LineBatch *lines = pc_begin_legs(&query->scratch->sound, query->scene_scratch->allocator, ears->hearing);
    if (!lines) return false;
    for (const Ear *ear = ears; ear < ears + count; ear++)
        add_leg_line(lines, &noise->position, &ear->point, ear->body, body_to_ignore(query, ear->hearing, source));
    if (!pc_scene_test_lines(query->scene, query->scene_scratch, lines)) return false;
    for (uint32_t i = 0; i < count; i++) {
        Ear *ear = &ears[i];
        ear->share = !lines->blocked[i];
        if (ear->hearing->weakening.count == 0 || !lines->blocked[i] ||
            ear->length > reach_of_ear(noise, ear) * ear->hearing->largest_share)
            continue;
        Sound sound = sound_toward(query, noise, ear);
        if (!pc_leg_share(&sound, &noise->position, &ear->point, &ear->share)) return false;
    }
    return true;
}

/* Moves to the front the ears that the same layers muffle as the first, up to a batch of them, and counts them. */
static uint32_t gather_ears_for_batch(Ear *ears, uint32_t count) {
    const Layers layers = muffling_layers(ears->hearing);
    uint32_t alike = 1;
    for (uint32_t i = 1; i < count && i < LINES_AT_ONCE; i++) {
        const Layers others = muffling_layers(ears[i].hearing);
        if (layers_are_alike(&layers, &others)) swap_ears(ears, i, alike++);
    }
    return alike;
}

static bool list_ears_in_range(const HearingQuery *query, const Noise *noise) {
    HearingScratch *scratch = query->scratch;
    Allocator *allocator = query->scene_scratch->allocator;
    const NoiseSource source = pc_noise_source(query->agents, noise);
    ProximityQuery around = {noise->position, noise_reach(noise, query->highest_sensitivity), {NULL, 0, false}, true};
    if (!pc_proximity_find(query->proximity, query->agents, &around, allocator, &scratch->nearby) ||
        !ARRAY_RESERVE(allocator, scratch->ears, scratch->nearby.count))
        return false;
    scratch->ears.count = 0;
    for (uint32_t i = 0; i < scratch->nearby.count; i++) {
        const Agent *listener = (const Agent *)scratch->nearby.at[i].item;
        if (filter_noise(listener, source) != NOISE_HEARD) continue;
        Ear *ear = &scratch->ears.at[scratch->ears.count];
        *ear = ear_of(query, noise, listener);
        scratch->ears.count += ear_is_reached(noise, ear);
    }
    return true;
}

static bool find_listeners(const HearingQuery *query, const Noise *noise, uint32_t number) {
    HearingScratch *scratch = query->scratch;
    if (!list_ears_in_range(query, noise)) return false;
    Ear *ears = scratch->ears.at;
    const uint32_t count = scratch->ears.count;
    for (uint32_t first = 0, alike = 0; first < count; first += alike) {
        alike = gather_ears_for_batch(ears + first, count - first);
        if (!follow_straight_lines(query, noise, ears + first, alike)) return false;
    }
    scratch->ears.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        PC_ASSERT(ears[i].route == PC_NONE);
        if (ear_needs_search(&ears[i])) {
            ears[scratch->ears.count++] = ears[i];
        } else if (!note_if_reached(query, NULL, noise, number, &ears[i])) {
            return false;
        }
    }
    return search_for_ears(query, noise, number);
}

static double hearing_rule_factor(const HearingQuery *query, uint32_t row, const Noise *noise, const Arrival *arrival) {
    if (!query->agents->rows.at[row].hearing->has_rule) return 1;
    return query->rule(query->user, id_in_row(query->agents, row), noise, arrival);
}

/* Rules are called in the order of the events, since the game can tell. */
static void keep_audible_noises(const HearingQuery *query, const NoiseArray *noises, uint32_t count) {
    HearingScratch *scratch = query->scratch;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        HeardNoise *heard = &scratch->heard.at[i];
        heard->arrival.strength *=
            hearing_rule_factor(query, heard->listener, &noises->at[heard->noise], &heard->arrival);
        if (heard->arrival.strength == 0) continue;
        if (kept < i) scratch->heard.at[kept] = *heard;
        kept++;
    }
    scratch->heard.count = kept;
}

bool pc_hear_noises(const HearingQuery *query, const NoiseArray *noises, uint32_t first) {
    HearingScratch *scratch = query->scratch;
    Allocator *allocator = query->scene_scratch->allocator;
    scratch->unsorted.count = scratch->heard.count = scratch->corners.count = 0;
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
    keep_audible_noises(query, noises, count);
    return true;
}

/* `sound` is read only if the ear's path bends. */
static bool report_noise_path(const HearingQuery *query, const Sound *sound, const Noise *noise, const Ear *ear,
                              NoiseReport *report) {
    HearingScratch *scratch = query->scratch;
    const Route *routes = scratch->sound.routes.at;
    uint32_t count = 2 + (ear->route != PC_NONE ? routes[ear->route].turns : 0);
    if (!ARRAY_RESERVE(query->scene_scratch->allocator, scratch->path, count)) return false;
    report->path = scratch->path.at;
    report->path_count = count;
    scratch->path.at[--count] = ear->point;
    for (uint32_t route = ear->route; route != PC_NONE; route = routes[route].previous)
        scratch->path.at[--count] = v2_at_height(route_corner(sound, route), ear->point.z);
    PC_ASSERT(count == 1);
    scratch->path.at[0] = noise->position;
    return true;
}

/* If the straight line crosses only a join, that is the obstacle whose muffle the join has. */
static bool find_muffling_obstacle(Sound *sound, const Ear *ear, ObstacleId *found) {
    Filter filter = sound_filter(sound, muffling_layers(ear->hearing));
    const Obstacle *obstacle = pc_scene_blocker(sound->scene, &sound->origin, &ear->point, &filter);
    double share = 1;
    if (!obstacle && !pc_leg_share(sound, &sound->origin, &ear->point, &share)) return false;
    *found = obstacle_id(obstacle ? obstacle : sound->joined);
    return true;
}

bool pc_explain_noise(const HearingQuery *query, const Agent *listener, const Noise *noise, NoiseReport *report) {
    const Ear straight = ear_of(query, noise, listener);
    const Arrival unheard = {straight.length, straight.length, 0, noise->position};
    PC_ZERO(*report);
    report->arrival = unheard;
    report->obstacle = no_id();
    report->reason = filter_noise(listener, pc_noise_source(query->agents, noise));
    if (!report_noise_path(query, NULL, noise, &straight, report)) return false;
    if (report->reason != NOISE_HEARD) return true;

    report->reach = noise->range == HUGE_VAL && listener->hearing->sensitivity > 0
                        ? HUGE_VAL
                        : noise_reach(noise, listener->hearing->sensitivity);
    report->reason = NOISE_OUT_OF_RANGE;
    if (!ear_is_reached(noise, &straight) || strength_at_ear(noise, &straight) == 0) return true;

    Ear ear = straight;
    uint32_t count = 1;
    Sound sound = sound_toward(query, noise, &ear);
    if (!follow_straight_lines(query, noise, &ear, 1) ||
        (ear_needs_search(&ear) && !pc_find_sound_paths(&sound, &ear, &count, reach_of_ear(noise, &ear))))
        return false;
    report->reason = NOISE_MUFFLED;
    if (!ear_is_reached(noise, &ear) || strength_at_ear(noise, &ear) == 0)
        return find_muffling_obstacle(&sound, &ear, &report->obstacle);

    if (!report_noise_path(query, &sound, noise, &ear, report)) return false;
    report->arrival = arrival_at_ear(&sound, noise, &ear);
    report->share = ear.share;
    report->rule_factor = hearing_rule_factor(query, ear.row, noise, &report->arrival);
    report->arrival.strength *= report->rule_factor;
    report->reason = report->arrival.strength > 0 ? NOISE_HEARD : NOISE_RULE;
    return true;
}
