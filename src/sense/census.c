#include "sense/census.h"

#include "simd/float.h"
#include "base/sort.h"

#define LARGEST_UNSORTED_GROUP 64
#define REACH_SAMPLES 15
#define LISTED_AT_ONCE 4
#define FEWEST_TO_SIEVE 8  /* observers */
#define SIEVED_AT_ONCE 256 /* ranks */
#define FINDS_AT_ONCE 256  /* enough to fill batches of lines, and few enough to stay in the cache */
#define CULL_SLACK 1e-5    /* relative, well above all rounding of floats in the cull */

void pc_census_free(Census *census, Allocator *allocator) {
    for (int i = 0; i < GROUP_COUNT; i++) {
        ARRAY_FREE(allocator, census->groups[i].coordinates);
        ARRAY_FREE(allocator, census->groups[i].ranks);
        ARRAY_FREE(allocator, census->groups[i].starts);
    }
    ARRAY_FREE(allocator, census->members);
    ARRAY_FREE(allocator, census->finds);
}

void pc_census_begin(Census *census, const Roster *roster, const Shift *shift) {
    const IndexArray *due = &shift->ranks;
    census->taken = 0;
    PC_ZERO(census->interests);
    if (due->count == 0) return;

    double reaches[REACH_SAMPLES];
    for (uint32_t i = 0; i < REACH_SAMPLES; i++) {
        const Vision *vision = roster->poses.at[due->at[(uint64_t)due->count * i / REACH_SAMPLES]].vision;
        reaches[i] = maximum(vision->reach, vision->all_round);
    }
    sort_numbers(reaches, REACH_SAMPLES);
    census->cell_size = minimum(reaches[REACH_SAMPLES / 2] / 1.5, PC_MAX_COORDINATE);
}

static void list_members(const Roster *roster, uint8_t group, IndexArray *members) {
    const uint8_t *first = roster->group_of.at, *end = first + roster->agents.count, *at = first;
    for (members->count = 0; members->count < roster->groups[group].members; at++) {
        if (*at != group) at = (const uint8_t *)memchr(at, group, (size_t)(end - at));
        ARRAY_PUT(*members, (uint32_t)(at - first));
    }
}

static void sort_into_buckets(GroupCensus *group, const Roster *roster, const IndexArray *members) {
    uint32_t *starts = group->starts.at;
    for (uint32_t i = 0; i < members->count; i++) {
        starts[bucket_of(&group->buckets, v3_xy(roster->poses.at[members->at[i]].eye))]++;
    }
    pc_counting_sort_accumulate(&group->starts);
    for (uint32_t i = members->count; i-- > 0;) {
        uint32_t bucket = bucket_of(&group->buckets, v3_xy(roster->poses.at[members->at[i]].eye));
        group->ranks.at[--starts[bucket]] = members->at[i];
    }
}

static bool take_census(Census *census, Allocator *allocator, const Roster *roster, unsigned index) {
    GroupCensus *group = &census->groups[index];
    uint32_t count = roster->groups[index].members;
    group->padded = count + PC_BLOCK;
    group->buckets = spatial_hash_for(count, census->cell_size);
    bool is_sorted = count > LARGEST_UNSORTED_GROUP;
    group->starts.count = 0;
    if (!ARRAY_RESERVE(allocator, census->members, count) || !ARRAY_RESERVE(allocator, group->ranks, group->padded) ||
        !ARRAY_RESERVE(allocator, group->coordinates, 3 * (size_t)group->padded) ||
        (is_sorted && !pc_counting_sort_begin(&group->starts, allocator, group->buckets.count))) {
        return false;
    }

    list_members(roster, (uint8_t)index, is_sorted ? &census->members : &group->ranks);
    if (is_sorted) sort_into_buckets(group, roster, &census->members);
    group->ranks.count = count;

    float *x = group->coordinates.at, *y = x + group->padded, *z = y + group->padded;
    group->origin = roster->poses.at[group->ranks.at[count / 2]].eye;
    double extent = 0, size = 0;
    group->is_plain = true;
    for (uint32_t i = 0; i < count; i++) {
        const Pose *pose = &roster->poses.at[group->ranks.at[i]];
        x[i] = (float)(pose->eye.x - group->origin.x);
        y[i] = (float)(pose->eye.y - group->origin.y);
        z[i] = (float)(pose->eye.z - group->origin.z);
        size = maximum(size, v3_max_abs(v3_sub(pose->eye, group->origin)));
        group->is_plain &= pose->plain;
        if (!pose->plain) extent = maximum(extent, agent_extent(roster->agents.at[group->ranks.at[i]]));
    }
    for (uint32_t i = count; i < group->padded; i++) {
        x[i] = y[i] = z[i] = 0;
        group->ranks.at[i] = 0;
    }
    /* An observer much further out than the group rounds by more, but then so little of its distance that CULL_SLACK
     * covers it. */
    group->margin = extent * (1 + CULL_SLACK) + 16 * PC_FLOAT_ROUNDING * size +
                    4 * PC_SURFACE_EPSILON * v3_max_abs(group->origin) + 1e-15;
    census->taken |= 1u << index;
    return true;
}

static uint32_t groups_of_interest(Census *census, const Roster *roster, const Pose *observer) {
    Interest *known =
        &census->interests[((uintptr_t)observer->vision / 64 + observer->team) % PC_COUNT(census->interests)];
    if (known->vision == observer->vision && known->team == observer->team) return known->groups;
    known->vision = observer->vision;
    known->team = observer->team;
    known->groups = 0;
    for (unsigned i = 0; i < GROUP_COUNT; i++) {
        const Group *group = &roster->groups[i];
        if (group->members == 0) continue;
        if (i == MIXED_GROUP || is_of_interest(observer->vision, observer->team, group->layer, group->team)) {
            known->groups |= 1u << i;
        }
    }
    return known->groups;
}

bool pc_census_is_crowded(Census *census, const Roster *roster, const Shift *shift) {
    const Pose *observer = &roster->poses.at[shift->ranks.at[shift->ranks.count / 2]];
    for (uint32_t groups = groups_of_interest(census, roster, observer); groups; groups &= groups - 1) {
        if (roster->groups[lowest_bit(groups)].members > LARGEST_UNSORTED_GROUP) return true;
    }
    return false;
}

/* How far the vision reaches along an axis, given the part of `forward` along it and at least the part across it. */
PC_INLINE double reach_along(const Vision *vision, double along, double across) {
    double share =
        along + CULL_SLACK >= vision->widest.cosine ? 1 : along * vision->widest.cosine + across * vision->widest.sine;
    return maximum(minimum(vision->reach, 1e300) * (share + CULL_SLACK), vision->all_round * (1 + CULL_SLACK));
}

PC_INLINE Box2 bounds_of_sight(const Roster *roster, uint32_t rank, double margin) {
    const Vision *vision = roster->poses.at[rank].vision;
    const Gazes *gazes = &roster->gazes.at[rank / PC_BLOCK];
    size_t lane = rank % PC_BLOCK;
    Vec3 eye = roster->poses.at[rank].eye,
         forward = v3(gazes->forward_x[lane], gazes->forward_y[lane], gazes->forward_z[lane]);
    double across_x = fabs(forward.y) + fabs(forward.z), across_y = fabs(forward.x) + fabs(forward.z);
    Vec2 low = v2(eye.x - reach_along(vision, -forward.x, across_x), eye.y - reach_along(vision, -forward.y, across_y));
    Vec2 high = v2(eye.x + reach_along(vision, forward.x, across_x), eye.y + reach_along(vision, forward.y, across_y));
    return box2_grown(box2(low, high), margin);
}

/* `sense` is 1 to lengthen it and -1 to shorten it, perhaps to less than nothing. */
static inline float squared_for_cull(double range, double margin, double sense) {
    double changed = clamped(range * (1 + sense * CULL_SLACK) + sense * margin, -1, 1e18);
    return (float)(changed * fabs(changed));
}

/* A bit for each lane of the block from `first` on that comes before `end`. */
PC_INLINE uint32_t lanes_before(uint32_t first, uint32_t end) {
    return (1u << (end - first < PC_BLOCK ? end - first : PC_BLOCK)) - 1;
}

#define KERNELS "sense/census.inc"
#include "simd/instantiate.inc"

/* Writes LISTED_AT_ONCE candidates whether or not a find has so many, which spares a branch for each. */
static bool list_candidates(const Census *census, Allocator *allocator, CandidateArray *candidates) {
    if (!ARRAY_RESERVE(allocator, *candidates, ((size_t)census->finds.count + 1) * PC_BLOCK)) return false;
    Candidate *at = candidates->at;
    size_t count = 0;
    for (size_t i = 0, finds = census->finds.count; i < finds; i++) {
        const Find find = census->finds.at[i];
        uint32_t lanes = find.lanes;
        do {
            PC_UNROLL
            for (int listed = 0; listed < LISTED_AT_ONCE; listed++, lanes &= lanes - 1) {
                at[count].observer = find.observer;
                at[count].target = find.ranks[lowest_bit(lanes | 1u << (PC_BLOCK - 1))];
                at[count].is_faced = find.are_faced;
                count += lanes != 0;
            }
        } while (lanes);
    }
    candidates->count = (uint32_t)count;
    return true;
}

static void drop_those_of_no_interest(const Roster *roster, CandidateArray *candidates) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        const Pose *observer = &roster->poses.at[candidates->at[i].observer];
        const Agent *agent = roster->agents.at[candidates->at[i].target];
        candidates->at[kept] = candidates->at[i];
        kept += is_of_interest(observer->vision, observer->team, agent->layer, agent->team);
    }
    candidates->count = kept;
}

static const Pose *next_observer(const Census *census, const Roster *roster) {
    return &roster->poses.at[census->shift->ranks.at[census->observers_done]];
}

/* Adds the finds of the next observer, and perhaps of more of its squad. */
static bool find_for_next(Census *census, Allocator *allocator, const Roster *roster) {
    const Pose *observer = next_observer(census, roster);
    const uint32_t *ranks = census->shift->ranks.at, *first = ranks + census->observers_done;
    const uint32_t squad_end = census->shift->squad_ends.at[census->squads_done], *end = ranks + squad_end;
    uint32_t groups = groups_of_interest(census, roster, observer);
    /* With several groups, so that an observer's finds stay together. */
    if ((groups & (groups - 1)) || observer->vision->max_targets != PC_NONE) end = first + 1;
    for (; groups; groups &= groups - 1) {
        unsigned index = lowest_bit(groups);
        if (!(census->taken >> index & 1) && !take_census(census, allocator, roster, index)) return false;
        const GroupCensus *group = &census->groups[index];
        /* A find a block, and one more for each run of buckets. */
        size_t most = (size_t)group->padded / PC_BLOCK * (group->starts.count == 0 ? SIEVED_AT_ONCE : 1) +
                      2 * (size_t)group->buckets.stride;
        if (!ARRAY_RESERVE_MORE(allocator, census->finds, FINDS_AT_ONCE + most)) return false;
        end = BEST_KERNEL(cull_group)(census, group, roster, first, end);
    }
    census->observers_done = (uint32_t)(end - ranks);
    census->squads_done += census->observers_done == squad_end;
    return true;
}

static bool may_look_together(const Vision *a, const Vision *b) {
    return a->max_targets == PC_NONE && b->max_targets == PC_NONE && layers_are_alike(&a->blocked_by, &b->blocked_by);
}

bool pc_census_find(Census *census, Allocator *allocator, const Roster *roster, CandidateArray *candidates) {
    const Vision *first = next_observer(census, roster)->vision;
    census->finds.count = 0;
    do {
        if (!find_for_next(census, allocator, roster)) return false;
    } while (!census_is_done(census) && census->finds.count < FINDS_AT_ONCE &&
             may_look_together(first, next_observer(census, roster)->vision));
    if (!list_candidates(census, allocator, candidates)) return false;
    if (census->taken >> MIXED_GROUP & 1) drop_those_of_no_interest(roster, candidates);
    return true;
}
