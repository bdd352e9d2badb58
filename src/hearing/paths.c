/* Routes are extended in order of cost, which never falls along a path. Several are extended at once, so that their
 * legs can be tested as a batch. Most legs are blocked, so only floats judge a leg before that test. */
#include "hearing/paths.h"

#include "hearing/grazes.h"
#include "hearing/legs.h"
#include "hearing/outline.h"
#include "hearing/patches.h"
#include "hearing/stops.h"
#include "scene/line_tests.h"

#define LEGS_AT_ONCE 64u /* or more. Larger batches would hold many legs that a cheaper route makes useless */

typedef struct PathSearch {
    Sound *sound;
    Ear *ears;
    uint32_t ear_count;
    double reach;
    double limit;    /* no ear can gain by a path that costs more */
    bool has_gained; /* some ear has, since `limit` was found */
} PathSearch;

void pc_sound_scratch_free(SoundScratch *scratch, Allocator *allocator) {
    pc_patch_cache_free(&scratch->cache, allocator);
    ARRAY_FREE(allocator, scratch->obstacles);
    ARRAY_FREE(allocator, scratch->corner_table);
    ARRAY_FREE(allocator, scratch->spokes);
    ARRAY_FREE(allocator, scratch->patches);
    ARRAY_FREE(allocator, scratch->joins);
    ARRAY_FREE(allocator, scratch->disc_bends);
    ARRAY_FREE(allocator, scratch->stops);
    ARRAY_FREE(allocator, scratch->stop_sieve.blocks);
    ARRAY_FREE(allocator, scratch->stop_sieve.passed);
    ARRAY_FREE(allocator, scratch->ear_sieve.blocks);
    ARRAY_FREE(allocator, scratch->ear_sieve.passed);
    ARRAY_FREE(allocator, scratch->routes);
    ARRAY_FREE(allocator, scratch->queue);
    ARRAY_FREE(allocator, scratch->departures);
    ARRAY_FREE(allocator, scratch->legs);
    ARRAY_FREE(allocator, scratch->nearest);
    deallocate(allocator, scratch->lines, sizeof *scratch->lines);
    scratch->lines = NULL;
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
    double slack = sideways_slack(from->stop->bend, offset);
    return from->turn * v2_cross(from->heading, offset) >= -slack &&
           from->turn * v2_cross(offset, from->inward) >= -slack && grazes_corner(from->stop->bend, offset);
}

/* 1 if a direction from the corner is on this stop's side of a thin wall, -1 if it is on its twin's, otherwise 0. */
static int side_of_twin(const Sound *sound, const Stop *stop, Vec2 offset) {
    const double ahead = v2_dot(stop->facing, offset), slack = 4 * (sound->widest_step + 1e-6 * v2_max_abs(offset));
    return (ahead > slack) - (ahead < -slack);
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
    const Stop *stop = &scratch->stops.at[route->stop];
    if (route->share == 0 || route->length + stop->to_ears > search->limit * route->share) return false;
    for (uint32_t at = stop->first_route; at != PC_NONE; at = scratch->routes.at[at].next) {
        if (route_beats(&scratch->routes.at[at], route)) return false;
    }
    return true;
}

static bool keep_route(const PathSearch *search, Route route) {
    SoundScratch *scratch = search->sound->scratch;
    Allocator *allocator = sound_allocator(search->sound);
    if (!ARRAY_RESERVE_MORE(allocator, scratch->routes, 1) || !ARRAY_RESERVE_MORE(allocator, scratch->queue, 1))
        return false;
    uint32_t *first = &scratch->stops.at[route.stop].first_route;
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
    if (route.share == 1) sieve_set_longest(&scratch->stop_sieve, route.stop, route.longest);

    SortItem item = sort_item(path_cost(route.length, route.share), *first, NULL), *heap = scratch->queue.at;
    uint32_t at = scratch->queue.count++;
    for (; at > 0 && sort_item_precedes(&item, &heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = item;
    return true;
}

/* A leg from very far away has so much tolerance that its bend would seem to rest on a surface, and so pass through.
 * Then the part next to the bend is traced on its own as well. */
static bool recheck_beside_bend(Sound *sound, const Stop *stop, const Vec3 *other_end, double *share) {
    double longest = stop->bend->clearance / (4 * PC_SURFACE_EPSILON), beside = 1;
    if (*share == 0 || v3_max_abs(*other_end) <= longest) return true;
    Vec3 step = v3_sub(*other_end, stop->point);
    Vec3 end = v3_mul_add(stop->point, step, longest / 2 / v3_max_abs(step));
    if (!pc_leg_share(sound, &stop->point, &end, &beside)) return false;
    *share = minimum(*share, beside);
    return true;
}

/* The most that a leg can leave of a sound. `from` is NULL at the noise. */
static double best_leg_share(const Sound *sound, const Leg *leg, const Departure *from, bool is_clear) {
    if (is_clear || leg->may_graze) return 1;
    return from ? minimum(sound->hearing->largest_share / from->inside_share, 1) : sound->hearing->largest_share;
}

/* `from` is NULL at the noise. */
static bool follow_leg(Sound *sound, const Leg *leg, const Departure *from, bool is_clear, double *share) {
    const Stop *start = from ? from->stop : NULL, *end = leg->is_to_ear ? NULL : &sound->scratch->stops.at[leg->to];
    if (!(is_clear ? pc_clear_leg_share : pc_leg_share)(sound, leg->start, leg->end, share) ||
        (leg->may_graze && !pc_sidestep_leg(sound, leg, start, end, share)) ||
        (start && !recheck_beside_bend(sound, start, leg->end, share)) ||
        (end && !recheck_beside_bend(sound, end, leg->start, share)))
        return false;
    if (from && *share > 0 && *share < 1) *share = minimum(*share / from->inside_share, 1);
    return true;
}

/* `from` is NULL at the noise. A first leg that rises or falls may pass over what a level one would meet, so it may end
 * at any corner. */
static bool arrive_at_stop(const PathSearch *search, const Leg *leg, const Departure *from, bool is_clear) {
    Sound *sound = search->sound;
    const Stop *stop = &sound->scratch->stops.at[leg->to];
    const Vec2 offset = v2_sub(stop->corner, from ? from->stop->corner : v3_xy(sound->origin));
    if ((from && !may_leave_along(from, offset)) ||
        (stop->bend->wraps && (from || sound->most_rise == 0) && !grazes_corner(stop->bend, offset)))
        return true;
    Route route = {v2_dot(offset, offset), 0, 0, 0, 1, leg->to, PC_NONE, PC_NONE, 1, false};
    if (from) {
        route = sound->scratch->routes.at[from->route];
        route.stop = leg->to;
        route.is_beaten = false;
    }
    /* A step to another bend of the same corner is part of the same turn. */
    if (from && !v2_equal(stop->corner, from->stop->corner)) {
        route.rest += v2_length(offset);
        route.previous = from->route;
        route.turns++;
    }
    measure_route(sound, &route);
    const double share = route.share, best = best_leg_share(sound, leg, from, is_clear);
    double left = 1;
    route.share = share * best;
    if (!route_is_worth_having(search, &route)) return true;
    if (!follow_leg(sound, leg, from, is_clear, &left)) return false;
    route.share = share * left;
    return (left != best && !route_is_worth_having(search, &route)) || keep_route(search, route);
}

/* Of equal paths with as many turns, the last corner decides. So `heard_from` is the same whoever shares the search. */
static bool ear_would_gain(const PathSearch *search, const Ear *ear, const Departure *from, double length,
                           double share) {
    const SoundScratch *scratch = search->sound->scratch;
    if (share == 0 || length > search->reach * share) return false;
    const double cost = path_cost(length, share), known_cost = path_cost(ear->length, ear->share);
    const uint32_t turns = scratch->routes.at[from->route].turns;
    const uint32_t known_turns = ear->route == PC_NONE ? 0 : scratch->routes.at[ear->route].turns;
    if (!is_no_worse(known_cost, known_turns, cost, turns)) return true;
    if (turns != known_turns || cost > with_tolerance(known_cost)) return false;
    const Vec2 corner = from->stop->corner, known = route_corner(search->sound, ear->route);
    return corner.x != known.x ? corner.x < known.x : corner.y < known.y;
}

static bool arrive_at_ear(PathSearch *search, const Leg *leg, const Departure *from, bool is_clear) {
    Sound *sound = search->sound;
    Ear *ear = &search->ears[leg->to];
    const Route *route = &sound->scratch->routes.at[from->route];
    const Vec2 offset = v2_sub(v3_xy(ear->point), from->stop->corner);
    if (!may_leave_along(from, offset)) return true;
    const double length = route_length(route, ear->point.z - sound->origin.z) + v2_length(offset);
    const double best = best_leg_share(sound, leg, from, is_clear);
    double left = 1;
    if (!ear_would_gain(search, ear, from, length, route->share * best)) return true;
    if (!follow_leg(sound, leg, from, is_clear, &left)) return false;
    if (left != best && !ear_would_gain(search, ear, from, length, route->share * left)) return true;
    ear->length = length;
    ear->share = route->share * left;
    ear->route = from->route;
    sieve_set_longest(&sound->scratch->ear_sieve, leg->to, path_cost(length, ear->share));
    search->has_gained = true;
    return true;
}

static void lower_search_limit(PathSearch *search) {
    double worst = 0;
    for (const Ear *ear = search->ears; ear < search->ears + search->ear_count; ear++) {
        if (ear->share < 1 || ear->route != PC_NONE) worst = maximum(worst, path_cost(ear->length, ear->share));
        if (worst >= search->reach) break;
    }
    search->limit = minimum(worst, search->reach) * (1 + 1e-10); /* a tie may yet have fewer turns */
    search->has_gained = false;
}

/* `legs` are at most LINES_AT_ONCE. The limit on work never cuts off only some of a departure's ears, since their order
 * must not show. */
static bool follow_legs(PathSearch *search, const Leg *legs, uint32_t count) {
    Sound *sound = search->sound;
    SoundScratch *scratch = sound->scratch;
    LineBatch *lines = pc_begin_legs(scratch, sound_allocator(sound), sound->hearing);
    if (!lines) return false;
    for (const Leg *leg = legs; leg < legs + count; leg++)
        add_leg_line(lines, leg->start, leg->end, sound->bodies[0].index, sound->bodies[1].index);
    if (!pc_scene_test_lines(sound->scene, sound->scene_scratch, lines)) return false;

    const bool may_pass_through = sound->hearing->weakening.count > 0;
    LineIndex open[LINES_AT_ONCE];
    uint32_t open_count = 0;
    for (uint32_t line = 0; line < count; line++) {
        open[open_count] = (LineIndex)line;
        open_count += may_pass_through | legs[line].may_graze | !lines->blocked[line];
    }
    for (const LineIndex *line = open; line < open + open_count; line++) {
        const Leg *leg = &legs[*line];
        const Departure *from = leg->from != PC_NONE ? &scratch->departures.at[leg->from] : NULL;
        const bool is_clear = !lines->blocked[*line];
        if (from && leg->is_to_ear) {
            if (!arrive_at_ear(search, leg, from, is_clear)) return false;
        } else if (sound->work < PC_MAX_SOUND_WORK && !arrive_at_stop(search, leg, from, is_clear)) {
            return false;
        }
    }
    return true;
}

static bool follow_waiting_legs(PathSearch *search) {
    SoundScratch *scratch = search->sound->scratch;
    search->sound->work += (uint64_t)scratch->legs.count * WORK_PER_LEG;
    for (uint32_t first = 0; first < scratch->legs.count; first += LINES_AT_ONCE) {
        const uint32_t left = scratch->legs.count - first;
        if (!follow_legs(search, scratch->legs.at + first, left < LINES_AT_ONCE ? left : LINES_AT_ONCE)) return false;
    }
    scratch->legs.count = scratch->departures.count = 0;
    if (search->has_gained) lower_search_limit(search);
    return true;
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

/* Holds all that may_leave_along accepts: the wedge from the heading to the nearer face. */
static LegFan fan_of_departure(const PathSearch *search, const Departure *from, const Route *route) {
    LegFan fan = open_fan(search, from->stop->corner, route->length, route->share);
    if (!from->must_wrap) return fan;
    const Vec2 *sides = from->stop->bend->sides, face = sides[from->turn * v2_cross(sides[0], sides[1]) < 0];
    fan.normals[0] = v2_scale(v2(-from->heading.y, from->heading.x), from->turn);
    fan.normals[1] = v2_scale(v2(face.y, -face.x), from->turn);
    fan.slack *= 2;
    return fan;
}

/* Queues a leg to each of the first `count` stops that the fan may reach, apart from `skipped`. `leg` lacks its end. */
static bool leave_for_stops(const Sound *sound, const LegFan *fan, uint32_t count, uint32_t skipped, Leg leg) {
    SoundScratch *scratch = sound->scratch;
    const IndexArray *passed = &scratch->stop_sieve.passed;
    pc_sieve_legs(&scratch->stop_sieve, fan, count);
    if (!ARRAY_RESERVE_MORE(sound_allocator(sound), scratch->legs, passed->count)) return false;
    Leg *legs = scratch->legs.at;
    uint32_t queued = scratch->legs.count;
    for (uint32_t i = 0; i < passed->count; i++) {
        const Stop *stop = &scratch->stops.at[passed->at[i]];
        legs[queued] = leg;
        legs[queued].to = passed->at[i];
        legs[queued].end = &stop->point;
        queued += (&stop->point != leg.start) & (passed->at[i] != skipped) &
                  (side_of_twin(sound, stop, v2_sub(fan->from, stop->corner)) >= 0);
    }
    scratch->legs.count = queued;
    return true;
}

static bool leave_for_ears(const PathSearch *search, const LegFan *fan, uint32_t only_ear, Leg leg) {
    SoundScratch *scratch = search->sound->scratch;
    const IndexArray *passed = &scratch->ear_sieve.passed;
    pc_sieve_legs(&scratch->ear_sieve, fan, search->ear_count);
    if (!ARRAY_RESERVE_MORE(sound_allocator(search->sound), scratch->legs, passed->count)) return false;
    leg.is_to_ear = true;
    for (uint32_t i = 0; i < passed->count; i++) {
        leg.to = passed->at[i];
        leg.end = &search->ears[leg.to].level_point;
        if (only_ear == PC_NONE || only_ear == leg.to) ARRAY_PUT(scratch->legs, leg);
    }
    return true;
}

static bool leave_noise(const PathSearch *search) {
    Sound *sound = search->sound;
    LegFan fan = open_fan(search, v3_xy(sound->origin), 0, 1);
    const Leg leg = {&sound->origin, NULL, PC_NONE, 0, false, false};
    if (sound->most_rise > 0) fan.slack = SIEVE_ENDLESS;
    if (!leave_for_stops(sound, &fan, sound->scratch->stops.count, PC_NONE, leg)) return false;
    return (sound->is_taut && sound->most_rise == 0) || pc_mark_grazing_legs(sound, fan.from, 0);
}

static bool extend_route(const PathSearch *search, uint32_t number) {
    Sound *sound = search->sound;
    SoundScratch *scratch = sound->scratch;
    const Route *route = &scratch->routes.at[number];
    const Stop *stop = &scratch->stops.at[route->stop];
    const Bend *bend = stop->bend;
    Departure from = {number, stop, 1, false, 0, {0, 0}, v2_add(bend->sides[0], bend->sides[1])};
    if (route->is_beaten || route->length + stop->to_ears > search->limit * route->share) return true;
    if (route->share < 1 && !pc_leg_share(sound, &stop->point, &stop->point, &from.inside_share)) return false;

    const bool is_first = route->previous == PC_NONE;
    Vec2 arrival = v2_sub(stop->corner, is_first ? v3_xy(sound->origin) : route_corner(sound, route->previous));
    from.must_wrap = bend->wraps && (!is_first || sound->most_rise == 0);
    double aside = v2_cross(arrival, from.inward);
    if (fabs(aside) > 4 * sideways_slack(bend, arrival)) {
        from.turn = sign_of(aside);
        from.heading = v2_scale(arrival, 1 / v2_length(arrival));
    }
    sound->work += (sound->later_stops + search->ear_count) / PC_BLOCK;
    const uint32_t twin = route->stop + (uint32_t)bend->twin, first_leg = scratch->legs.count;
    Leg leg = {&stop->point, NULL, scratch->departures.count, twin, false, false};
    if (!ARRAY_PUSH(sound_allocator(sound), scratch->departures, from)) return false;

    /* A path around the end of a thin wall comes to one twin, and leaves from the other. */
    const int side = from.must_wrap ? side_of_twin(sound, stop, arrival) : 0;
    if (side < 0) {
        leg.end = &scratch->stops.at[twin].point;
        return ARRAY_PUSH(sound_allocator(sound), scratch->legs, leg);
    }
    LegFan fan = fan_of_departure(search, &from, route);
    if (bend->only_for_ear == PC_NONE &&
        !leave_for_stops(sound, &fan, sound->later_stops, side > 0 ? twin : PC_NONE, leg))
        return false;
    fan.share = route->share; /* an ear's `longest` is a cost */
    if (!leave_for_ears(search, &fan, bend->only_for_ear, leg)) return false;
    return sound->is_taut || pc_mark_grazing_legs(sound, stop->corner, first_leg);
}

static bool extend_cheapest_routes(const PathSearch *search) {
    SoundScratch *scratch = search->sound->scratch;
    while (scratch->legs.count < LEGS_AT_ONCE && scratch->queue.count > 0 &&
           scratch->queue.at[0].key <= search->limit && search->sound->work < PC_MAX_SOUND_WORK) {
        if (!extend_route(search, (uint32_t)pop_heap(scratch->queue.at, scratch->queue.count--).serial)) return false;
    }
    return true;
}

static bool fill_ear_sieve(const PathSearch *search) {
    const Sound *sound = search->sound;
    LegSieve *sieve = &sound->scratch->ear_sieve;
    if (!pc_sieve_begin(sieve, sound_allocator(sound), v3_xy(sound->origin), search->ear_count)) return false;
    for (Ear *ear = search->ears; ear < search->ears + search->ear_count; ear++) {
        ear->level_point = v2_at_height(v3_xy(ear->point), sound->level);
        sieve_add(sieve, v3_xy(ear->point), path_cost(ear->length, ear->share));
    }
    return true;
}

/* Leaves out the ears that are too high to share the search, and measures the rise to the rest. */
static bool choose_ears(PathSearch *search) {
    Sound *sound = search->sound;
    const Ear *ears = search->ears;
    double highest = sound->level;
    if (ears[search->ear_count - 1].point.z > highest && !pc_find_highest_alike(sound, search->limit, &highest))
        return false;
    while (ears[search->ear_count - 1].point.z > highest) search->ear_count--;
    sound->least_rise = HUGE_VAL;
    sound->most_rise = 0;
    for (uint32_t i = 0; i < search->ear_count; i++) {
        sound->least_rise = minimum(sound->least_rise, fabs(ears[i].point.z - sound->origin.z));
        sound->most_rise = maximum(sound->most_rise, fabs(ears[i].point.z - sound->origin.z));
    }
    return true;
}

bool pc_find_sound_paths(Sound *sound, Ear *ears, uint32_t *ear_count, double reach) {
    SoundScratch *scratch = sound->scratch;
    PathSearch search = {sound, ears, *ear_count, reach, reach, false};
    PC_ASSERT(*ear_count > 0 && ears->point.z == sound->level);
    if (sound->hearing->min_gap == 0) lower_search_limit(&search);
    if (!choose_ears(&search)) return false;
    const uint32_t count = *ear_count = search.ear_count;
    if (sound->hearing->min_gap == 0) lower_search_limit(&search);
    double bend_reach = search.limit;
    sound->work = 0;
    if (!pc_gather_patches(sound, &bend_reach)) return false;
    const uint64_t patch_work = sound->work;
    for (uint32_t i = 0; i < count && sound->has_joins; i++) {
        if (ears[i].share > 0 && !pc_leg_share(sound, &sound->origin, &ears[i].point, &ears[i].share)) return false;
    }
    sound->work = patch_work; /* straight lines are not part of the search */
    lower_search_limit(&search);
    if (search.limit == 0) return true;

    scratch->routes.count = scratch->queue.count = scratch->departures.count = scratch->legs.count = 0;
    if (!pc_list_stops(sound, ears, count, minimum(bend_reach, padded_reach(search.limit)), search.limit) ||
        !fill_ear_sieve(&search) || !leave_noise(&search))
        return false;
    while (scratch->legs.count > 0) {
        if (!follow_waiting_legs(&search) || !extend_cheapest_routes(&search)) return false;
    }
    return true;
}
