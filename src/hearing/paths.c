/* Routes are extended in order of cost, which never falls along a path. A leg is traced only if it would be worth
 * having were it clear. */
#include "hearing/paths.h"

#include "hearing/bends.h"
#include "hearing/corners.h"
#include "hearing/legs.h"
#include "hearing/outline.h"

typedef struct PathSearch {
    Sound *sound;
    Ear *ears;
    uint32_t ear_count;
    double reach;
    double limit; /* no ear can gain by a path that costs more */
} PathSearch;

/* The end of a route, as the start of further legs. */
typedef struct Departure {
    uint32_t number;
    Route route;
    Bend bend;
    double inside_share; /* of the solids around the bend, which the route has paid for already */
    bool must_wrap;
    int turn; /* if it must: 1 or -1 for the side that the corner is on, or 0 if it may be either */
    Vec2 heading, inward;
} Departure;

void pc_sound_scratch_free(SoundScratch *scratch, Allocator *allocator) {
    ARRAY_FREE(allocator, scratch->outline.obstacles);
    ARRAY_FREE(allocator, scratch->outline.edges);
    ARRAY_FREE(allocator, scratch->outline.starts);
    ARRAY_FREE(allocator, scratch->outline.listed);
    ARRAY_FREE(allocator, scratch->outline.nearby);
    ARRAY_FREE(allocator, scratch->corners);
    ARRAY_FREE(allocator, scratch->corner_table);
    ARRAY_FREE(allocator, scratch->corner_sieve.blocks);
    ARRAY_FREE(allocator, scratch->corner_sieve.passed);
    ARRAY_FREE(allocator, scratch->ear_sieve.blocks);
    ARRAY_FREE(allocator, scratch->ear_sieve.passed);
    ARRAY_FREE(allocator, scratch->spokes);
    ARRAY_FREE(allocator, scratch->bends);
    ARRAY_FREE(allocator, scratch->routes);
    ARRAY_FREE(allocator, scratch->queue);
    ARRAY_FREE(allocator, scratch->join_crossings);
}

/* How far off a line something may be and still count as on it. Too much only costs a trace. */
static double sideways_slack(const Bend *bend, Vec2 offset) { return bend->step + 1e-6 * v2_max_abs(offset); }

/* Whether a line through the corner leaves both of its faces on one side. */
static bool grazes_corner(const Bend *bend, Vec2 offset) {
    double a = v2_cross(offset, bend->sides[0]), b = v2_cross(offset, bend->sides[1]);
    double slack = sideways_slack(bend, offset);
    return minimum(a, b) >= -slack || maximum(a, b) <= slack;
}

static bool may_leave_along(const Departure *from, Vec2 offset) {
    if (!from->must_wrap) return true;
    double slack = sideways_slack(&from->bend, offset);
    return from->turn * v2_cross(from->heading, offset) >= -slack &&
           from->turn * v2_cross(offset, from->inward) >= -slack && grazes_corner(&from->bend, offset);
}

/* Lengths that differ only by rounding are a tie, which the path with fewer turns wins. */
static bool is_no_worse(double length, uint32_t turns, double other_length, uint32_t other_turns) {
    return turns <= other_turns ? length <= with_tolerance(other_length) : with_tolerance(length) < other_length;
}

static bool route_beats(const Route *a, const Route *b) {
    return with_tolerance(a->share) >= b->share && is_no_worse(a->length, a->turns, b->length, b->turns) &&
           is_no_worse(a->longest, a->turns, b->longest, b->turns);
}

static double route_length(const Route *route, double rise) {
    return sqrt(route->first_squared + rise * rise) + route->rest;
}

static void measure_route(const Sound *sound, Route *route) {
    route->length = route_length(route, sound->least_rise);
    route->longest = sound->most_rise > sound->least_rise ? route_length(route, sound->most_rise) : route->length;
}

static bool route_is_worth_having(const PathSearch *search, const Route *route) {
    const SoundScratch *scratch = search->sound->scratch;
    const Bend *bend = &scratch->bends.at[route->bend];
    if (route->share == 0 || route->length + scratch->corners.at[route->corner].to_ears > search->limit * route->share)
        return false;
    for (uint32_t at = bend->first_route; at != PC_NONE; at = scratch->routes.at[at].next) {
        if (route_beats(&scratch->routes.at[at], route)) return false;
    }
    return true;
}

static bool keep_route(const PathSearch *search, Route route) {
    SoundScratch *scratch = search->sound->scratch;
    Allocator *allocator = sound_allocator(search->sound);
    if (!ARRAY_RESERVE_MORE(allocator, scratch->routes, 1) || !ARRAY_RESERVE_MORE(allocator, scratch->queue, 1))
        return false;
    uint32_t *first = &scratch->bends.at[route.bend].first_route;
    for (uint32_t *link = first; *link != PC_NONE;) {
        Route *old = &scratch->routes.at[*link];
        old->is_beaten = route_beats(&route, old);
        if (old->is_beaten) {
            *link = old->next;
        } else {
            link = &old->next;
        }
    }
    route.next = *first;
    *first = scratch->routes.count;
    ARRAY_PUT(scratch->routes, route);
    if (route.share == 1 && scratch->corners.at[route.corner].bend_count == 1)
        sieve_set_longest(&scratch->corner_sieve, route.corner, route.longest);

    SortItem item = sort_item(path_cost(route.length, route.share), *first, NULL), *heap = scratch->queue.at;
    uint32_t at = scratch->queue.count++;
    for (; at > 0 && sort_item_precedes(&item, &heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = item;
    return true;
}

/* A leg from very far away has so much tolerance that its bend would seem to rest on a surface, and so pass through.
 * Then the part next to the bend is traced on its own as well. */
static bool recheck_beside_bend(Sound *sound, const Bend *bend, const Vec3 *other_end, double *share) {
    double longest = bend->clearance / (4 * PC_SURFACE_EPSILON), beside = 1;
    if (*share == 0 || v3_max_abs(*other_end) <= longest) return true;
    Vec3 step = v3_sub(*other_end, bend->point);
    Vec3 end = v3_mul_add(bend->point, step, longest / 2 / v3_max_abs(step));
    if (!pc_leg_share(sound, &bend->point, &end, &beside)) return false;
    *share = minimum(*share, beside);
    return true;
}

/* Multiplies `share` by that of a leg. `from` is NULL at the noise, and `bend` is NULL at an ear. */
static bool follow_leg(Sound *sound, const Departure *from, const Vec3 *to, const Bend *bend, double *share) {
    const Vec3 *start = from ? &from->bend.point : &sound->origin;
    double leg = 1;
    if (!pc_leg_share(sound, start, to, &leg) || (from && !recheck_beside_bend(sound, &from->bend, to, &leg)) ||
        (bend && !recheck_beside_bend(sound, bend, start, &leg)))
        return false;
    *share *= from && leg > 0 ? minimum(leg / from->inside_share, 1) : leg;
    return true;
}

/* `route` is as it would be if its last leg were clear. */
static bool try_route(const PathSearch *search, const Departure *from, Route route) {
    if (!route_is_worth_having(search, &route)) return true;
    const Bend *bend = &search->sound->scratch->bends.at[route.bend];
    return follow_leg(search->sound, from, &bend->point, bend, &route.share) &&
           (!route_is_worth_having(search, &route) || keep_route(search, route));
}

/* `share` is that of the route that the legs extend. */
static LegFan open_fan(const PathSearch *search, Vec2 from, double length, double share) {
    LegFan fan;
    PC_ZERO(fan);
    fan.from = from;
    fan.slack = search->sound->widest_step;
    fan.length = length;
    fan.longest = search->limit * share;
    fan.share = 1;
    return fan;
}

/* Holds all that may_leave_along accepts. */
static LegFan fan_of_departure(const PathSearch *search, const Departure *from) {
    LegFan fan = open_fan(search, from->bend.corner, from->route.length, from->route.share);
    if (!from->must_wrap) return fan;
    memcpy(fan.sides, from->bend.sides, sizeof fan.sides);
    fan.normals[0] = v2_scale(v2(-from->heading.y, from->heading.x), from->turn);
    fan.normals[1] = v2_scale(v2(from->inward.y, -from->inward.x), from->turn);
    return fan;
}

/* Tries a leg to each bend of a corner. `from` is NULL at the noise. `route` lacks only its bend. */
static bool try_corner(const PathSearch *search, const Departure *from, Route route, Vec2 offset) {
    Sound *sound = search->sound;
    const SoundCorner *corner = &sound->scratch->corners.at[route.corner];
    if (corner->first_bend == PC_NONE && !pc_find_bends(sound, route.corner)) return false;
    sound->work += 4 * (uint64_t)corner->bend_count;
    for (route.bend = corner->first_bend; route.bend < corner->first_bend + corner->bend_count; route.bend++) {
        const Bend *bend = &sound->scratch->bends.at[route.bend];
        if ((from && bend->is_first_only) ||
            (bend->wraps && (from || sound->most_rise == 0) && !grazes_corner(bend, offset)))
            continue;
        if (!try_route(search, from, route)) return false;
    }
    return true;
}

/* A first leg that rises or falls may pass over what a level one would meet, so it may end at any corner. */
static bool leave_noise(const PathSearch *search) {
    const Sound *sound = search->sound;
    LegSieve *sieve = &sound->scratch->corner_sieve;
    LegFan fan = open_fan(search, v3_xy(sound->origin), 0, 1);
    if (sound->most_rise > 0) fan.slack = SIEVE_ENDLESS;
    pc_sieve_legs(sieve, &fan);
    for (uint32_t i = 0; i < sieve->passed.count && sound->work < PC_MAX_SOUND_WORK; i++) {
        uint32_t corner = sieve->passed.at[i];
        Vec2 offset = v2_sub(sound->scratch->corners.at[corner].at, fan.from);
        Route route = {v2_dot(offset, offset), 0, 0, 0, 1, corner, PC_NONE, PC_NONE, PC_NONE, 1, false};
        measure_route(sound, &route);
        if (!try_corner(search, NULL, route, offset)) return false;
    }
    return true;
}

static bool leave_for_bends(const PathSearch *search, const Departure *from, const LegFan *fan) {
    const Sound *sound = search->sound;
    LegSieve *sieve = &sound->scratch->corner_sieve;
    pc_sieve_legs(sieve, fan);
    for (uint32_t i = 0; i < sieve->passed.count && sound->work < PC_MAX_SOUND_WORK; i++) {
        Route route = from->route;
        route.corner = sieve->passed.at[i];
        Vec2 offset = v2_sub(sound->scratch->corners.at[route.corner].at, from->bend.corner);
        if (!may_leave_along(from, offset)) continue;
        /* A step to another bend of the same corner is part of the same turn. */
        if (route.corner != from->route.corner) {
            route.rest += v2_length(offset);
            measure_route(sound, &route);
            route.previous = from->number;
            route.turns++;
        }
        if (!try_corner(search, from, route, offset)) return false;
    }
    return true;
}

static bool ear_would_gain(const PathSearch *search, const Ear *ear, double length, double share, uint32_t turns) {
    if (share == 0 || length > search->reach * share) return false;
    uint32_t known_turns = ear->route == PC_NONE ? 0 : search->sound->scratch->routes.at[ear->route].turns;
    return !is_no_worse(path_cost(ear->length, ear->share), known_turns, path_cost(length, share), turns);
}

static void lower_search_limit(PathSearch *search) {
    double worst = 0;
    for (const Ear *ear = search->ears; ear < search->ears + search->ear_count; ear++) {
        if (ear->share < 1 || ear->route != PC_NONE) worst = maximum(worst, path_cost(ear->length, ear->share));
        if (worst >= search->reach) break;
    }
    search->limit = minimum(worst, search->reach) * (1 + 1e-10); /* a tie may yet have fewer turns */
}

static bool leave_for_ears(PathSearch *search, const Departure *from, LegFan fan) {
    LegSieve *sieve = &search->sound->scratch->ear_sieve;
    const uint32_t turns = from->route.turns, only_ear = from->bend.only_for_ear;
    bool has_gained = false;
    fan.share = from->route.share; /* an ear's `longest` is a cost */
    pc_sieve_legs(sieve, &fan);
    search->sound->work += sieve->passed.count;
    for (uint32_t i = 0; i < sieve->passed.count; i++) {
        const uint32_t number = sieve->passed.at[i];
        Ear *ear = &search->ears[number];
        Vec2 offset = v2_sub(v3_xy(ear->point), from->bend.corner);
        if ((only_ear != PC_NONE && only_ear != number) || !may_leave_along(from, offset)) continue;
        double length = route_length(&from->route, ear->point.z - search->sound->origin.z) + v2_length(offset);
        double share = from->route.share;
        Vec3 end = v2_at_height(v3_xy(ear->point), search->sound->level);
        if (!ear_would_gain(search, ear, length, share, turns)) continue;
        if (!follow_leg(search->sound, from, &end, NULL, &share)) return false;
        if (!ear_would_gain(search, ear, length, share, turns)) continue;
        ear->length = length;
        ear->share = share;
        ear->route = from->number;
        sieve_set_longest(sieve, number, path_cost(length, share));
        has_gained = true;
    }
    if (has_gained) lower_search_limit(search);
    return true;
}

static bool extend_route(PathSearch *search, uint32_t number) {
    Sound *sound = search->sound;
    Departure from;
    PC_ZERO(from);
    from.number = number;
    from.route = sound->scratch->routes.at[number];
    from.bend = sound->scratch->bends.at[from.route.bend];
    from.inside_share = 1;
    if (from.route.is_beaten ||
        from.route.length + sound->scratch->corners.at[from.route.corner].to_ears > search->limit * from.route.share)
        return true;
    if (from.route.share < 1 && !pc_leg_share(sound, &from.bend.point, &from.bend.point, &from.inside_share))
        return false;

    const bool is_first = from.route.previous == PC_NONE;
    Vec2 arrival = v2_sub(from.bend.corner, is_first ? v3_xy(sound->origin) : route_corner(sound, from.route.previous));
    from.must_wrap = from.bend.wraps && (!is_first || sound->most_rise == 0);
    from.inward = v2_add(from.bend.sides[0], from.bend.sides[1]);
    double aside = v2_cross(arrival, from.inward);
    if (fabs(aside) > 4 * sideways_slack(&from.bend, arrival)) {
        from.turn = sign_of(aside);
        from.heading = v2_scale(arrival, 1 / v2_length(arrival));
    }
    sound->work += (sound->scratch->corners.count + search->ear_count) / PC_BLOCK;
    LegFan fan = fan_of_departure(search, &from);
    return leave_for_ears(search, &from, fan) &&
           (from.bend.only_for_ear != PC_NONE || leave_for_bends(search, &from, &fan));
}

static bool fill_ear_sieve(const PathSearch *search) {
    const Sound *sound = search->sound;
    LegSieve *sieve = &sound->scratch->ear_sieve;
    if (!pc_sieve_begin(sieve, sound_allocator(sound), v3_xy(sound->origin), search->ear_count)) return false;
    for (const Ear *ear = search->ears; ear < search->ears + search->ear_count; ear++)
        sieve_add(sieve, v3_xy(ear->point), path_cost(ear->length, ear->share));
    return true;
}

/* Leaves out the ears that are too high to share the search, and measures the rise to the rest. */
static void choose_ears(PathSearch *search) {
    Sound *sound = search->sound;
    const Ear *ears = search->ears;
    if (ears[search->ear_count - 1].point.z > sound->level) {
        double highest = pc_outline_highest_alike(sound);
        while (ears[search->ear_count - 1].point.z > highest) search->ear_count--;
    }
    sound->least_rise = HUGE_VAL;
    sound->most_rise = 0;
    for (uint32_t i = 0; i < search->ear_count; i++) {
        sound->least_rise = minimum(sound->least_rise, fabs(ears[i].point.z - sound->origin.z));
        sound->most_rise = maximum(sound->most_rise, fabs(ears[i].point.z - sound->origin.z));
    }
}

bool pc_find_sound_paths(Sound *sound, Ear *ears, uint32_t *ear_count, double reach) {
    SoundScratch *scratch = sound->scratch;
    PathSearch search = {sound, ears, *ear_count, reach, reach};
    PC_ASSERT(*ear_count > 0 && ears->point.z == sound->level);
    if (sound->hearing->min_gap == 0) lower_search_limit(&search);
    if (!pc_outline_begin(sound, search.limit)) return false;
    choose_ears(&search);
    const uint32_t count = *ear_count = search.ear_count;
    if (sound->hearing->min_gap == 0) lower_search_limit(&search);
    if (!pc_outline_build(sound, search.limit)) return false;
    for (uint32_t i = 0; i < count && sound->has_joins; i++) {
        if (ears[i].share > 0 && !pc_leg_share(sound, &sound->origin, &ears[i].point, &ears[i].share)) return false;
    }
    lower_search_limit(&search);
    if (search.limit == 0) return true;

    scratch->routes.count = scratch->queue.count = 0;
    sound->work = 0;
    if (!fill_ear_sieve(&search) || !pc_list_corners(sound, ears, count, search.limit) || !leave_noise(&search))
        return false;
    while (scratch->queue.count > 0 && sound->work < PC_MAX_SOUND_WORK) {
        SortItem cheapest = pop_heap(scratch->queue.at, scratch->queue.count--);
        if (cheapest.key > search.limit) break;
        if (!extend_route(&search, (uint32_t)cheapest.serial)) return false;
    }
    return true;
}
