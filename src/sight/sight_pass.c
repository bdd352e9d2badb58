#include "sight/sight_pass.h"

static void free_team_scratch(TeamScratch *teams, Allocator *allocator) {
    ARRAY_FREE(allocator, teams->observers);
    ARRAY_FREE(allocator, teams->starts);
    ARRAY_FREE(allocator, teams->team_index_of);
    ARRAY_FREE(allocator, teams->looked_within);
    ARRAY_FREE(allocator, teams->found);
    ARRAY_FREE(allocator, teams->by_team);
    ARRAY_FREE(allocator, teams->counts);
    ARRAY_FREE(allocator, teams->witness_of);
    ARRAY_FREE(allocator, teams->seen);
    ARRAY_FREE(allocator, teams->searching);
    ARRAY_FREE(allocator, teams->witnesses);
    ARRAY_FREE(allocator, teams->old_witnesses);
    pc_broad_phase_free(&teams->unseen, allocator);
}

void pc_sight_scratch_free(SightScratch *scratch, Allocator *allocator) {
    free_team_scratch(&scratch->teams, allocator);
    ARRAY_FREE(allocator, scratch->due.rows);
    ARRAY_FREE(allocator, scratch->by_class);
    ARRAY_FREE(allocator, scratch->class_starts);
    pc_broad_phase_free(&scratch->broad_phase, allocator);
    pc_narrow_phase_free(&scratch->narrow_phase, allocator);
    ARRAY_FREE(allocator, scratch->clearances);
    pc_enclosures_free(&scratch->enclosures, allocator);
    ARRAY_FREE(allocator, scratch->spatial_order);
    ARRAY_FREE(allocator, scratch->spatial_starts);
    candidates_free(&scratch->candidates, allocator);
    candidates_free(&scratch->nearby, allocator);
    ARRAY_FREE(allocator, scratch->by_distance);
    ARRAY_FREE(allocator, scratch->next);
    ARRAY_FREE(allocator, scratch->spare);
    ARRAY_FREE(allocator, scratch->differences);
    for (int i = 0; i < MAX_TARGET_SETS; i++) pc_target_tree_free(&scratch->trees[i], allocator);
}

static bool look_precedes(const Look *a, const Look *b) { return a->target < b->target; }

DEFINE_SORT(sort_looks, Look, look_precedes)

bool pc_lose_range_is_alike(const SightPass *pass, uint32_t observer, uint32_t target) {
    const AgentTable *agents = pass->query.agents;
    const Agent *from = &agents->rows.at[observer], *to = &agents->rows.at[target];
    const double furthest = sqrt(squared_range_to(from->vision, v3_sub(to->eye, from->eye))) + to->extent +
                            PC_SURFACE_EPSILON * v3_max_abs(to->eye);
    const AlreadySeen by_team = {NULL, pass->team_counts};
    return furthest <= from->vision->zones[MAIN_ZONE].range ||
           pc_contacts_have(pass->query.seen.contacts, observer, target) ==
               is_already_seen(&by_team, agents, observer, target);
}

PC_INLINE bool is_strong_enough(const AlreadySeen *seen, const AgentTable *agents, const Vision *vision,
                                const Contact *contact) {
    bool uses_lose_strength = vision->lose_strength < vision->min_strength &&
                              contact->strength <= vision->min_strength &&
                              is_already_seen(seen, agents, contact->observer, contact->target);
    return contact->strength > (uses_lose_strength ? vision->lose_strength : vision->min_strength);
}

/* An observer's own look also counts for its team, so that no rule is asked the same thing twice. */
static PC_NOINLINE void note_look_for_team(const SightPass *pass, const Vision *vision, Contact contact) {
    const AlreadySeen by_team = {NULL, pass->team_counts};
    if (is_strong_enough(&by_team, pass->query.agents, vision, &contact) &&
        own_look_serves_team(pass, contact.observer, contact.target))
        ARRAY_PUT(pass->scratch->teams.found, contact);
}

bool pc_look_at_candidates(const SightPass *pass, uint32_t first, uint32_t count, bool by_age) {
    SightScratch *scratch = pass->scratch;
    if (count == 0) return true;
    PC_ASSERT(first + count <= scratch->candidates.count);
    if (!pc_look_at(&pass->query, scratch->candidates.observers.at + first, scratch->candidates.targets.at + first,
                    count, by_age))
        return false;
    Look *looks = scratch->narrow_phase.looks.at;
    const uint32_t look_count = scratch->narrow_phase.looks.count;
    if (look_count == 0) return true;
    for (uint32_t start = 0, end = 1; by_age && start < look_count; start = end++) {
        while (end < look_count && looks[end].observer == looks[start].observer) end++;
        sort_looks(looks + start, end - start);
    }

    const bool is_own = pass->query.seen.team_counts == NULL;
    const bool may_serve_teams = is_own && scratch->broad_phase.classes.has_team_sight;
    ContactArray *next = is_own ? &scratch->next : &scratch->teams.found;
    if (!ARRAY_RESERVE_MORE(pass->allocator, *next, look_count) ||
        (may_serve_teams && !ARRAY_RESERVE_MORE(pass->allocator, scratch->teams.found, look_count)))
        return false;
    const AgentTable *agents = pass->query.agents;
    Contact *out = next->at + next->count;
    for (const Look *look = looks; look < looks + look_count; look++) {
        Contact contact = {row_of(agents, look->observer), row_of(agents, look->target), look->observer->team, 0,
                           look->strength};
        if (by_age) contact.strength = strength_after_rule(look->strength, pc_rule_factor(&pass->query, look));
        *out = contact;
        const Vision *vision = look->observer->vision;
        out += is_strong_enough(&pass->query.seen, agents, vision, &contact);
        if (may_serve_teams && vision->team_sees_all) note_look_for_team(pass, vision, contact);
    }
    next->count = (uint32_t)(out - next->at);
    return true;
}

/* The game's raycast and its rules take turns, so each candidate is finished before the next is begun. */
static bool look_one_at_a_time(const SightPass *pass) {
    const Candidates *candidates = &pass->scratch->candidates;
    for (uint32_t start = 0, end = 1; start < candidates->count; start = end++) {
        while (end < candidates->count && candidates->observers.at[end] == candidates->observers.at[start]) end++;
        sort_indices(candidates->targets.at + start, end - start);
    }
    for (uint32_t i = 0; i < candidates->count; i++) {
        if (!pc_look_at_candidates(pass, i, 1, true)) return false;
    }
    return true;
}

bool pc_look_at_candidates_by_age(const SightPass *pass) {
    return pass->query.callbacks->raycast.cast ? look_one_at_a_time(pass)
                                               : pc_look_at_candidates(pass, 0, pass->scratch->candidates.count, true);
}
