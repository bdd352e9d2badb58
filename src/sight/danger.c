#include "sight/danger.h"

#include "sight/observer_classes.h"

void pc_danger_scratch_free(DangerScratch *scratch, Allocator *allocator) {
    ARRAY_FREE(allocator, scratch->observers);
    candidates_free(&scratch->candidates, allocator);
}

/* The list is kept between calls, so that agents with no vision cost nothing. False when memory runs out. */
static bool list_every_observer(DangerScratch *scratch, Allocator *allocator, const AgentTable *agents) {
    if (PC_FAST_PATHS && scratch->agents_version == agents->version) return true;
    scratch->agents_version = scratch->observers.count = 0;
    for (uint32_t row = 0; row < agents->rows.count; row++) {
        if (agent_is_observer(&agents->rows.at[row]) && !ARRAY_PUSH(allocator, scratch->observers, row)) return false;
    }
    scratch->agents_version = agents->version;
    return true;
}

/* Measured on the ground, with a margin that is well above any rounding. */
static bool may_be_in_reach(const Agent *observer, const Agent *target) {
    const Vec2 offset = v3_xy(v3_sub(target->eye, observer->eye));
    const double reach =
        (observer->vision->reach + target->extent) * (1 + 1e-9) + PC_SURFACE_EPSILON * v3_max_abs(target->eye);
    return !PC_FAST_PATHS || v2_dot(offset, offset) <= reach * reach;
}

bool pc_find_danger(const SightQuery *query, DangerScratch *scratch, const Agent *target, double *strength,
                    const Agent **observer) {
    Allocator *allocator = query->scene_scratch->allocator;
    Candidates *candidates = &scratch->candidates;
    *strength = 0;
    *observer = NULL;
    if (!agent_is_active(target) || target->visibility == 0) return true;
    candidates->count = 0;
    if (!list_every_observer(scratch, allocator, query->agents) ||
        !candidates_reserve_more(candidates, allocator, scratch->observers.count))
        return false;
    bool has_rules = false;
    for (uint32_t i = 0; i < scratch->observers.count; i++) {
        const Agent *watcher = &query->agents->rows.at[scratch->observers.at[i]];
        if (!may_be_in_reach(watcher, target) || watcher == target || !looks_for(watcher, target)) continue;
        candidates_put(candidates, scratch->observers.at[i], row_of(query->agents, target));
        has_rules |= watcher->vision->has_rule;
    }
    if (candidates->count == 0) return true;

    Contacts no_contacts;
    PC_ZERO(no_contacts);
    SightQuery unseen = *query;
    unseen.seen.contacts = &no_contacts;
    NarrowPhase *phase = query->narrow_phase;
    target_light_forget(&phase->light);
    if (!pc_look_at(&unseen, candidates->observers.at, candidates->targets.at, candidates->count, has_rules))
        return false;
    for (uint32_t i = 0; i < phase->looks.count; i++) {
        const Look *look = &phase->looks.at[i];
        const double seen_at = strength_after_rule(look->strength, pc_rule_factor(&unseen, look));
        if (seen_at <= look->observer->vision->min_strength || seen_at <= *strength) continue;
        *strength = seen_at;
        *observer = look->observer;
    }
    return true;
}
