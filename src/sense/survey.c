#include "sense/survey.h"

#include "base/lanes.h"

/* The strength of a plain target to a plain observer, with nothing but opaque obstacles between: pc_look_at's answer,
 * from the packed poses alone. */
PC_INLINE double plain_strength(const World *world, uint32_t observer, uint32_t target, const Filter *filter) {
    const Pose *from = &world->roster.poses.at[observer], *to = &world->roster.poses.at[target];
    bool tracked = is_tracking(world, from->vision, observer, target);
    double gain = 0;
    if (vision_best_zone(from->vision, from->forward, v3_sub(to->eye, from->eye), tracked, &gain) == PC_NONE) return 0;
    return pc_scene_blocked(&world->scene, &from->eye, &to->eye, filter) ? 0 : gain;
}

static bool full_strength(World *world, const Host *host, uint32_t observer_rank, uint32_t target_rank,
                          double *strength) {
    const Agent *observer = world->roster.agents.at[observer_rank], *target = world->roster.agents.at[target_rank];
    Sighting sighting;
    *strength = 0;
    if (target->visibility == 0) return true;
    if (!pc_look_at(world, host, observer, target, &sighting)) return false;
    *strength = sighting.strength;
    if (sighting.zone != PC_NONE && observer->vision->has_rule) {
        *strength *= host->rule(host->rays.context, observer, target, &sighting);
    }
    return true;
}

/* One observer's look. */
typedef struct Turn {
    World *world;
    const Host *host;
    uint32_t observer;
    const Pose *pose;
    Filter filter;
    bool plain;
} Turn;

/* Appends a contact if the target is seen. There is room for it. */
PC_INLINE bool look_at_candidate(const Turn *turn, uint32_t target) {
    World *world = turn->world;
    Contact contact = {turn->observer, target, turn->pose->team, NO_MEMORY, 0};
    if (target == turn->observer) return true;
    if (turn->plain && world->roster.poses.at[target].plain) {
        contact.strength = plain_strength(world, turn->observer, target, &turn->filter);
    } else if (!full_strength(world, turn->host, turn->observer, target, &contact.strength)) {
        return false;
    }
    world->contacts.next.at[world->contacts.next.count] = contact;
    world->contacts.next.count += contact.strength > turn->pose->vision->min_strength;
    return true;
}

/* Its age is the target's rank. */
static Ranked ranked_by_distance(const Turn *turn, uint32_t target, Contact *contact) {
    Vec3 offset = v3_sub(turn->world->roster.poses.at[target].eye, turn->pose->eye);
    return ranked(v3_dot(offset, offset), target, contact);
}

static bool contact_precedes(const Contact *a, const Contact *b) { return a->target < b->target; }

DEFINE_SORT(sort_contacts, Contact, contact_precedes)

/* In a crowd, most candidates then need no line at all. */
static bool look_nearest_first(const Turn *turn) {
    World *world = turn->world;
    ContactArray *next = &world->contacts.next;
    uint32_t first = next->count, left = world->candidates.count;
    if (!ARRAY_RESERVE(&world->allocator, world->by_distance, left)) return false;
    for (uint32_t i = 0; i < left; i++)
        world->by_distance.at[i] = ranked_by_distance(turn, world->candidates.at[i], NULL);
    make_heap(world->by_distance.at, left);
    while (left > 0 && next->count - first < turn->pose->vision->max_targets) {
        if (!look_at_candidate(turn, (uint32_t)pop_heap(world->by_distance.at, left--).age)) return false;
    }
    sort_contacts(next->at + first, next->count - first);
    return true;
}

/* Of the contacts from `first` on. */
static bool keep_nearest(const Turn *turn, uint32_t first) {
    World *world = turn->world;
    ContactArray *next = &world->contacts.next;
    uint32_t count = next->count, left = count - first;
    if (!ARRAY_RESERVE(&world->allocator, world->by_distance, left)) return false;
    for (uint32_t i = first; i < count; i++)
        world->by_distance.at[i - first] = ranked_by_distance(turn, next->at[i].target, &next->at[i]);
    make_heap(world->by_distance.at, left);
    for (uint32_t kept = 0; kept < turn->pose->vision->max_targets; kept++) pop_heap(world->by_distance.at, left--);
    while (left-- > 0) ((Contact *)world->by_distance.at[left].item)->strength = 0;
    next->count = first;
    for (uint32_t i = first; i < count; i++) {
        if (next->at[i].strength > 0) ARRAY_PUT(*next, next->at[i]);
    }
    return true;
}

#define FEW_RANKS 16

/* A few distinct ranks are placed by counting those below each, which has no branch to mispredict. */
PC_INLINE void put_in_order(uint32_t *ranks, uint32_t count) {
    if (count > FEW_RANKS) sort_indices(ranks, count);
    if (count < 2 || count > FEW_RANKS) return;
    float keys[FEW_RANKS]; /* exact, as ranks are under 2^24 */
    for (unsigned lane = 0; lane < FEW_RANKS; lane += NARROW_WIDTH) narrow_store(keys + lane, narrow_all(1e9f));
    for (uint32_t i = 0; i < count; i++) keys[i] = (float)(int32_t)ranks[i];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t not_above = 0;
        for (unsigned lane = 0; lane < FEW_RANKS; lane += NARROW_WIDTH)
            not_above |= narrow_at_most(narrow_load(keys + lane), narrow_all(keys[i])) << lane;
        ranks[count_bits(not_above) - 1] = (uint32_t)keys[i];
    }
}

/* Whether all that matters of each candidate is whether it is in the one cone, with a clear line to its eye. */
PC_INLINE bool is_bare_look(const Turn *turn, const IndexArray *candidates) {
    bool bare = turn->plain && turn->pose->vision->is_bare;
    for (uint32_t i = 0; i < candidates->count; i++) bare &= turn->world->roster.poses.at[candidates->at[i]].plain;
    return bare;
}

/* What look_at_candidate would find, a stage at a time so that no branch hangs on an answer, and only the seen are
 * sorted. */
PC_INLINE void look_barely(const Turn *turn, IndexArray *candidates) {
    World *world = turn->world;
    const Pose *poses = world->roster.poses.at, *observer = turn->pose;
    const Zone *cone = &observer->vision->zones[MAIN_ZONE];
    uint32_t *ranks = candidates->at, in_cone = 0, seen = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        uint32_t target = ranks[in_cone] = ranks[i];
        Vec3 offset = v3_sub(poses[target].eye, observer->eye);
        uint32_t is_faced = cone_holds(cone->cone, observer->forward, offset);
        in_cone += is_faced & (v3_dot(offset, offset) <= cone->range_squared) & (target != turn->observer);
    }
    for (uint32_t i = 0; i < in_cone; i++) {
        uint32_t target = ranks[seen] = ranks[i];
        seen += !pc_scene_blocked(&world->scene, &observer->eye, &poses[target].eye, &turn->filter);
    }
    put_in_order(ranks, seen);
    for (uint32_t i = 0; i < seen; i++) {
        Contact contact = {turn->observer, ranks[i], observer->team, NO_MEMORY, 1};
        ARRAY_PUT(world->contacts.next, contact);
    }
}

static bool look_at_candidates(World *world, const Host *host, uint32_t observer) {
    const Pose *pose = &world->roster.poses.at[observer];
    const Vision *vision = pose->vision;
    IndexArray *candidates = &world->candidates;
    ContactArray *next = &world->contacts.next;
    if (!ARRAY_RESERVE_MORE(&world->allocator, *next, candidates->count)) return false;

    /* The game's functions are called for every candidate, and in order of age. */
    bool calls_game = vision->has_rule || host->rays.cast;
    Turn turn = {world,
                 host,
                 observer,
                 pose,
                 {vision->blocked_by, NULL, 0, COVER_OPAQUE},
                 pose->plain && !calls_game && world->scene.see_through_count == 0};
    if (candidates->count > vision->max_targets && !calls_game) return look_nearest_first(&turn);

    if (is_bare_look(&turn, candidates)) {
        look_barely(&turn, candidates);
        return true;
    }
    uint32_t first = next->count;
    put_in_order(candidates->at, candidates->count);
    for (uint32_t i = 0; i < candidates->count; i++) {
        if (!look_at_candidate(&turn, candidates->at[i])) return false;
    }
    return next->count - first <= vision->max_targets || keep_nearest(&turn, first);
}

/* A place in the current contacts, and in the list of those who look. */
typedef struct Carrier {
    uint32_t contact, looker;
} Carrier;

/* Keeps the contacts of observers before `observer` that do not look, where both parties are still there. */
static bool carry_over(World *world, Carrier *at, uint32_t observer) {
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

bool pc_survey(World *world, const Host *host) {
    const Roster *roster = &world->roster;
    const Shift *shift = &world->shift;
    Carrier carrier = {0, 0};
    if (!ARRAY_RESERVE(&world->allocator, world->candidates, roster->agents.count)) return false;
    pc_census_begin(&world->census, roster, &shift->ranks);
    world->contacts.next.count = 0;

    for (uint32_t i = 0; i < shift->ranks.count; i++) {
        const uint32_t *due = &shift->ranks.at[i];
        if (!pc_census_find(&world->census, &world->allocator, roster, &due, shift->ranks.at + shift->ranks.count,
                            &world->candidates))
            return false;
        i = (uint32_t)(due - shift->ranks.at);
        if (world->candidates.count == 0) continue;
        if ((!shift->is_routine && !carry_over(world, &carrier, *due)) || !look_at_candidates(world, host, *due))
            return false;
    }
    return shift->is_routine || carry_over(world, &carrier, PC_NONE);
}
