#include "sense/survey.h"

#include "sense/sift.h"

#define FEWEST_ON_TOUR 4096 /* observers */
#define TOUR_STEP 3         /* cells of the census */

typedef struct Survey {
    World *world;
    const Host *host;
    bool by_lines; /* only the world's opaque obstacles stand between agents, so one line can decide */
} Survey;

/* False when memory runs out. */
static bool find_strength(const Survey *survey, Candidate candidate, bool is_sifted, double *strength) {
    World *world = survey->world;
    const Agent *observer = world->roster.agents.at[candidate.observer],
                *target = world->roster.agents.at[candidate.target];
    Sighting sighting = {0, 0, NULL, PC_NONE};
    if (is_sifted) {
        sighting = plain_sighting(world, candidate);
    } else if (target->visibility > 0 && !pc_look_at(world, survey->host, observer, target, &sighting)) {
        return false;
    }
    *strength = sighting.strength;
    if (sighting.zone != PC_NONE && world->roster.poses.at[candidate.observer].vision->has_rule) {
        *strength *= survey->host->rule(survey->host->rays.context, observer, target, &sighting);
    }
    return true;
}

/* Appends a contact if the target is seen. There is room for it. */
PC_INLINE bool look_at_candidate(const Survey *survey, Candidate candidate, bool was_sifted) {
    World *world = survey->world;
    const Pose *observer = &world->roster.poses.at[candidate.observer];
    const Vision *vision = observer->vision;
    bool is_sifted = was_sifted && one_line_decides(observer, &world->roster.poses.at[candidate.target]);
    double strength = 0;
    if (!find_strength(survey, candidate, is_sifted, &strength)) return false;
    Contact contact = {candidate.observer, candidate.target, observer->team, NO_MEMORY, strength};
    world->contacts.next.at[world->contacts.next.count] = contact;
    world->contacts.next.count += strength > vision->min_strength;
    return true;
}

/* Its age is the target's rank. */
static SortItem ranked_by_distance(const World *world, uint32_t observer, uint32_t target, void *item) {
    Vec3 offset = v3_sub(world->roster.poses.at[target].eye, world->roster.poses.at[observer].eye);
    return sort_item(v3_dot(offset, offset), target, item);
}

static bool contact_precedes(const Contact *a, const Contact *b) { return a->target < b->target; }

DEFINE_SORT(sort_contacts, Contact, contact_precedes)

#define DISTANCE_BANDS 32

/* Puts the candidates in world->by_distance in bands from near to far, and where each band starts in world->bands.
 * Each item is its candidate. */
static bool sort_into_bands(World *world) {
    const CandidateArray *candidates = &world->candidates;
    if (!ARRAY_RESERVE(&world->allocator, world->by_distance, 2 * (size_t)candidates->count) ||
        !pc_counting_sort_begin(&world->bands, &world->allocator, DISTANCE_BANDS))
        return false;
    SortItem *sorted = world->by_distance.at, *unsorted = sorted + candidates->count;
    double furthest = 1e-300;
    for (uint32_t i = 0; i < candidates->count; i++) {
        unsorted[i] =
            ranked_by_distance(world, candidates->at[i].observer, candidates->at[i].target, &candidates->at[i]);
        furthest = maximum(furthest, unsorted[i].key);
    }
    double scale = (DISTANCE_BANDS - 1) / furthest;
    for (uint32_t i = 0; i < candidates->count; i++) world->bands.at[(int)(unsorted[i].key * scale)]++;
    pc_counting_sort_accumulate(&world->bands);
    for (uint32_t i = candidates->count; i-- > 0;)
        sorted[--world->bands.at[(int)(unsorted[i].key * scale)]] = unsorted[i];
    return true;
}

/* Appends a contact if the target is seen. There is room for it. */
static bool look_without_sifting(const Survey *survey, Candidate candidate) {
    World *world = survey->world;
    if (!candidate.is_faced || !survey->by_lines)
        return candidate.target == candidate.observer || look_at_candidate(survey, candidate, false);
    const Pose *observer = &world->roster.poses.at[candidate.observer];
    Filter filter = {observer->vision->blocked_by, NULL, 0, OPAQUE_ONLY};
    return pc_scene_blocked(&world->scene, &observer->eye, &world->roster.poses.at[candidate.target].eye, &filter) ||
           look_at_candidate(survey, candidate, true);
}

/* For one observer. In a crowd, most candidates then need no line at all, and no sorting. */
static bool look_nearest_first(const Survey *survey, uint32_t most) {
    World *world = survey->world;
    ContactArray *next = &world->contacts.next;
    uint32_t first = next->count;
    if (!sort_into_bands(world) || !ARRAY_RESERVE_MORE(&world->allocator, *next, (size_t)most + 1)) return false;
    for (uint32_t band = 0; band < DISTANCE_BANDS && next->count - first < most; band++) {
        SortItem *heap = world->by_distance.at + world->bands.at[band];
        uint32_t left = world->bands.at[band + 1] - world->bands.at[band];
        make_heap(heap, left);
        while (left > 0 && next->count - first < most) {
            if (!look_without_sifting(survey, *(const Candidate *)pop_heap(heap, left--).item)) return false;
        }
    }
    sort_contacts(next->at + first, next->count - first);
    return true;
}

/* Of one observer's contacts, which are those from `first` on. */
static bool keep_nearest(World *world, uint32_t first, uint32_t most) {
    ContactArray *next = &world->contacts.next;
    uint32_t count = next->count, left = count - first;
    if (left <= most) return true;
    if (!ARRAY_RESERVE(&world->allocator, world->by_distance, left)) return false;
    for (uint32_t i = first; i < count; i++)
        world->by_distance.at[i - first] =
            ranked_by_distance(world, next->at[i].observer, next->at[i].target, &next->at[i]);
    make_heap(world->by_distance.at, left);
    for (uint32_t kept = 0; kept < most; kept++) pop_heap(world->by_distance.at, left--);
    while (left-- > 0) ((Contact *)world->by_distance.at[left].item)->strength = 0;
    next->count = first;
    for (uint32_t i = first; i < count; i++) {
        if (next->at[i].strength > 0) ARRAY_PUT(*next, next->at[i]);
    }
    return true;
}

/* A place in the current contacts, and in the list of those who look. */
typedef struct Carrier {
    uint32_t contact, looker;
} Carrier;

/* Keeps the contacts of observers before `observer` that do not look, where both parties are still there. */
PC_INLINE bool carry_over(World *world, Carrier *at, uint32_t observer) {
    const ContactArray *current = &world->contacts.current;
    const IndexArray *lookers = &world->shift.ranks;
    const Pose *poses = world->roster.poses.at;
    for (; at->contact < current->count && current->at[at->contact].observer < observer; at->contact++) {
        Contact contact = current->at[at->contact];
        while (at->looker < lookers->count && lookers->at[at->looker] < contact.observer) at->looker++;
        bool looks = at->looker < lookers->count && lookers->at[at->looker] == contact.observer;
        if (looks || !poses[contact.observer].vision || !poses[contact.target].active) continue;
        contact.team = poses[contact.observer].team;
        if (!ARRAY_PUSH(&world->allocator, world->contacts.next, contact)) return false;
    }
    return true;
}

/* Makes contacts of the sifted candidates from `first` on, for as long as they need no further look and their observer
 * is not past `last`. There is room for them. Returns how many. */
static uint32_t take_bare_candidates(World *world, uint32_t first, uint32_t last) {
    const Pose *poses = world->roster.poses.at;
    const Candidate *candidates = world->candidates.at + first;
    Contact *contacts = world->contacts.next.at + world->contacts.next.count;
    size_t taken = 0;
    for (size_t count = world->candidates.count - first; taken < count; taken++) {
        Candidate candidate = candidates[taken];
        const Pose *observer = &poses[candidate.observer];
        if (candidate.observer > last || !observer->vision->is_bare ||
            !one_line_decides(observer, &poses[candidate.target]))
            break;
        Contact contact = {candidate.observer, candidate.target, observer->team, NO_MEMORY, 1};
        contacts[taken] = contact;
    }
    world->contacts.next.count += (uint32_t)taken;
    return (uint32_t)taken;
}

/* The game's functions are called for every candidate, and in order of age. */
static bool look_at_candidates(const Survey *survey, Carrier *carrier) {
    World *world = survey->world;
    const CandidateArray *candidates = &world->candidates;
    ContactArray *next = &world->contacts.next;
    uint32_t observer = candidates->at[0].observer;
    const Vision *vision = world->roster.poses.at[observer].vision;
    if (!carry_over(world, carrier, observer)) return false;
    if (candidates->count > vision->max_targets && !vision->has_rule && !survey->host->rays.cast)
        return look_nearest_first(survey, vision->max_targets);

    uint32_t first = next->count;
    if (!pc_sift_candidates(world, survey->by_lines)) return false;
    for (uint32_t i = 0; i < candidates->count;) {
        Candidate candidate = candidates->at[i];
        if (!carry_over(world, carrier, candidate.observer) ||
            !ARRAY_RESERVE_MORE(&world->allocator, *next, candidates->count - i))
            return false;
        /* Until the next contact that may have to be carried over. */
        const ContactArray *current = &world->contacts.current;
        uint32_t last = carrier->contact < current->count ? current->at[carrier->contact].observer : PC_NONE;
        uint32_t taken = survey->by_lines ? take_bare_candidates(world, i, last) : 0;
        if (taken == 0 && !look_at_candidate(survey, candidate, survey->by_lines)) return false;
        i += taken > 0 ? taken : 1;
    }
    return keep_nearest(world, first, vision->max_targets);
}

/* `carrier` is past the current contacts if none are to be carried over on the way. */
static bool look_in_turn(const Survey *survey, const Shift *shift, Carrier *carrier) {
    World *world = survey->world;
    census_follow(&world->census, shift);
    while (!census_is_done(&world->census)) {
        if (!pc_census_find(&world->census, &world->allocator, &world->roster, &world->candidates)) return false;
        if (world->candidates.count > 0 && !look_at_candidates(survey, carrier)) return false;
    }
    return true;
}

/* Whether many look, each at something, and the game cannot tell in what order. */
static bool is_worth_a_tour(World *world, const Host *host) {
    const Shift *shift = &world->shift;
    if (shift->ranks.count < FEWEST_ON_TOUR || host->rays.cast ||
        !pc_census_is_crowded(&world->census, &world->roster, shift))
        return false;
    for (uint32_t i = 0; i < shift->squad_ends.count; i++) {
        if (squad_vision(shift, &world->roster, i)->has_rule) return false;
    }
    return true;
}

bool pc_survey(World *world, const Host *host) {
    Survey survey = {world, host, !host->rays.cast && world->scene.see_through_count == 0};
    Carrier carrier = {world->shift.is_routine ? world->contacts.current.count : 0, 0};
    pc_census_begin(&world->census, &world->roster, &world->shift);
    world->contacts.next.count = 0;
    if (!is_worth_a_tour(world, host))
        return look_in_turn(&survey, &world->shift, &carrier) && carry_over(world, &carrier, PC_NONE);

    Tour *tour = &world->tour;
    return carry_over(world, &carrier, PC_NONE) &&
           pc_tour_plan(tour, &world->allocator, &world->roster, &world->shift, TOUR_STEP * world->census.cell_size) &&
           look_in_turn(&survey, &tour->shift, &carrier) &&
           pc_tour_sort_contacts(tour, &world->allocator, &world->roster, &world->contacts.next);
}
