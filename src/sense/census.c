#include "sense/census.h"

#include "base/lanes.h"
#include "base/sort.h"

#define LARGEST_UNSORTED_GROUP 64
#define REACH_SAMPLES 15
#define CULL_SLACK 1e-5 /* relative, well above all rounding of floats in the cull */

void pc_census_free(Census *census, Allocator *allocator) {
    for (int i = 0; i < GROUP_COUNT; i++) {
        ARRAY_FREE(allocator, census->groups[i].coordinates);
        ARRAY_FREE(allocator, census->groups[i].ranks);
        ARRAY_FREE(allocator, census->groups[i].starts);
    }
    ARRAY_FREE(allocator, census->members);
}

void pc_census_begin(Census *census, const Roster *roster, const IndexArray *due) {
    census->taken = 0;
    PC_ZERO(census->interests);
    if (due->count == 0) return;

    double reaches[REACH_SAMPLES];
    for (uint32_t i = 0; i < REACH_SAMPLES; i++) {
        const Vision *vision = roster->poses.at[due->at[(uint64_t)due->count * i / REACH_SAMPLES]].vision;
        reaches[i] = greater(vision->reach, vision->all_round);
    }
    sort_numbers(reaches, REACH_SAMPLES);
    census->cell_size = lesser(reaches[REACH_SAMPLES / 2] / 2, PC_MAX_COORDINATE);
}

static void list_members(const Roster *roster, uint8_t group, IndexArray *members) {
    const uint8_t *first = roster->group_of.at, *end = first + roster->agents.count, *at = first;
    for (members->count = 0; members->count < roster->groups[group].members; at++) {
        if (*at != group) at = (const uint8_t *)memchr(at, group, (size_t)(end - at));
        ARRAY_PUT(*members, (uint32_t)(at - first));
    }
}

/* A counting sort. Each bucket is filled from its end, which leaves `starts` at its start. */
static void sort_into_buckets(GroupCensus *group, const Roster *roster, const IndexArray *members) {
    uint32_t *starts = group->starts.at;
    memset(starts, 0, group->starts.count * sizeof *starts);
    for (uint32_t i = 0; i < members->count; i++) {
        starts[bucket_of(&group->buckets, v3_ground(roster->poses.at[members->at[i]].eye))]++;
    }
    for (uint32_t i = 1; i < group->starts.count; i++) starts[i] += starts[i - 1];
    for (uint32_t i = members->count; i-- > 0;) {
        uint32_t bucket = bucket_of(&group->buckets, v3_ground(roster->poses.at[members->at[i]].eye));
        group->ranks.at[--starts[bucket]] = members->at[i];
    }
}

static bool take_census(Census *census, Allocator *allocator, const Roster *roster, unsigned index) {
    GroupCensus *group = &census->groups[index];
    uint32_t count = roster->groups[index].members;
    group->padded = count + PC_BLOCK;
    group->buckets = buckets_for(count, census->cell_size);
    uint32_t starts = count > LARGEST_UNSORTED_GROUP ? group->buckets.count + 1 : 0;
    if (!ARRAY_RESERVE(allocator, census->members, count) || !ARRAY_RESERVE(allocator, group->ranks, count) ||
        !ARRAY_RESERVE(allocator, group->coordinates, 3 * (size_t)group->padded) ||
        !ARRAY_RESERVE(allocator, group->starts, starts)) {
        return false;
    }
    group->starts.count = starts;
    list_members(roster, (uint8_t)index, starts ? &census->members : &group->ranks);
    if (starts) sort_into_buckets(group, roster, &census->members);
    group->ranks.count = count;

    float *x = group->coordinates.at, *y = x + group->padded, *z = y + group->padded;
    group->origin = roster->poses.at[group->ranks.at[count / 2]].eye;
    double extent = 0, size = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Pose *pose = &roster->poses.at[group->ranks.at[i]];
        x[i] = (float)(pose->eye.x - group->origin.x);
        y[i] = (float)(pose->eye.y - group->origin.y);
        z[i] = (float)(pose->eye.z - group->origin.z);
        size = greater(size, v3_largest(v3_sub(pose->eye, group->origin)));
        if (!pose->plain) extent = greater(extent, agent_extent(roster->agents.at[group->ranks.at[i]]));
    }
    for (uint32_t i = count; i < group->padded; i++) x[i] = y[i] = z[i] = 0;
    /* An observer much further out than the group rounds by more, but then so little of its distance that CULL_SLACK
     * covers it. */
    group->margin = extent * (1 + CULL_SLACK) + 16 * PC_FLOAT_ROUNDING * size +
                    4 * PC_SURFACE_SLACK * v3_largest(group->origin) + 1e-15;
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

/* How far the vision reaches along an axis, given the part of `forward` along it and at least the part across it. */
static inline double reach_along(const Vision *vision, double along, double across) {
    double share = along >= vision->widest.cosine ? 1 : along * vision->widest.cosine + across * vision->widest.sine;
    return greater(lesser(vision->reach, 1e300) * (share + CULL_SLACK), vision->all_round * (1 + CULL_SLACK));
}

static inline Box2 bounds_of_sight(const Pose *observer, double margin) {
    const Vision *vision = observer->vision;
    Vec3 eye = observer->eye, forward = observer->forward;
    double across_x = fabs(forward.y) + fabs(forward.z), across_y = fabs(forward.x) + fabs(forward.z);
    Vec2 low = v2(eye.x - reach_along(vision, -forward.x, across_x), eye.y - reach_along(vision, -forward.y, across_y));
    Vec2 high = v2(eye.x + reach_along(vision, forward.x, across_x), eye.y + reach_along(vision, forward.y, across_y));
    return box2_grown(box2(low, high), margin);
}

static inline float squared_for_cull(double range, double margin) {
    double grown = lesser(range * (1 + CULL_SLACK) + margin, 1e18);
    return (float)(grown * grown);
}

#define KERNELS "sense/census.inc"
#include "base/kernels.inc"

static void drop_mixed_of_no_interest(const Roster *roster, const Pose *observer, IndexArray *candidates) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        const Agent *agent = roster->agents.at[candidates->at[i]];
        if (is_of_interest(observer->vision, observer->team, agent->layer, agent->team)) {
            candidates->at[kept++] = candidates->at[i];
        }
    }
    candidates->count = kept;
}

bool pc_census_find(Census *census, Allocator *allocator, const Roster *roster, const uint32_t **due,
                    const uint32_t *end, IndexArray *candidates) {
    const Pose *poses = roster->poses.at;
    uint32_t groups = groups_of_interest(census, roster, &poses[**due]);
    if (groups & (groups - 1)) end = *due + 1; /* each group must be tried for the same observer */
    candidates->count = 0;
    for (; groups; groups &= groups - 1) {
        unsigned index = lowest_bit(groups);
        if (!(census->taken >> index & 1) && !take_census(census, allocator, roster, index)) return false;
        BEST_KERNEL(cull_group)(&census->groups[index], poses, due, end, candidates);
        if (index == MIXED_GROUP) drop_mixed_of_no_interest(roster, &poses[**due], candidates);
    }
    return true;
}
