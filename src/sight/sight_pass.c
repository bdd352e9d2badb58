#include "sight/sight_pass.h"

void pc_sight_scratch_free(SightScratch *scratch, Allocator *allocator) {
    ARRAY_FREE(allocator, scratch->due.rows);
    ARRAY_FREE(allocator, scratch->grouped);
    ARRAY_FREE(allocator, scratch->group_starts);
    pc_broad_phase_free(&scratch->broad_phase, allocator);
    pc_narrow_phase_free(&scratch->narrow_phase, allocator);
    ARRAY_FREE(allocator, scratch->clearances);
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

    ContactArray *next = &scratch->next;
    if (!ARRAY_RESERVE_MORE(pass->allocator, *next, look_count)) return false;
    const AgentTable *agents = pass->query.agents;
    Contact *out = next->at + next->count;
    for (const Look *look = looks; look < looks + look_count; look++) {
        Contact contact = {row_of(agents, look->observer), row_of(agents, look->target), look->observer->team, 0,
                           look->strength};
        if (by_age) contact.strength = strength_after_rule(look->strength, pc_rule_factor(&pass->query, look));
        *out = contact;
        const Vision *vision = look->observer->vision;
        bool is_kept = vision->lose_strength < vision->min_strength && contact.strength <= vision->min_strength &&
                       pc_contacts_have(pass->query.contacts, contact.observer, contact.target);
        out += contact.strength > (is_kept ? vision->lose_strength : vision->min_strength);
    }
    next->count = (uint32_t)(out - next->at);
    return true;
}
