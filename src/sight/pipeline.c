#include "sight/pipeline.h"

#include "base/sample_bounds.h"
#include "sight/carry_over.h"
#include "sight/contact_sort.h"
#include "sight/max_targets.h"
#include "sight/team_sight.h"

#define CANDIDATES_AT_ONCE 1024  /* enough to fill batches of rays, and few enough to stay in the cache */
#define BY_AGE_CLASS MAX_CLASSES /* observers that look by age go together, whatever their own classes */

#define FEWEST_FOR_SPATIAL_ORDER 4096 /* due observers */
#define OBSERVERS_PER_SQUARE 16
#define CELLS_PER_SQUARE 3 /* of the target grid, along each side */

static uint32_t looking_class(const BroadPhase *phase, uint32_t row) {
    return class_of_row(phase, row)->order == BY_AGE ? BY_AGE_CLASS : phase->classes.class_of.at[row];
}

static bool split_by_class(const SightPass *pass) {
    SightScratch *scratch = pass->scratch;
    const IndexArray *due = &scratch->due.rows;
    if (!counting_sort_begin(&scratch->class_starts, pass->allocator, BY_AGE_CLASS + 1) ||
        !ARRAY_RESERVE(pass->allocator, scratch->by_class, due->count))
        return false;
    uint32_t *starts = scratch->class_starts.at;
    for (uint32_t i = 0; i < due->count; i++) starts[looking_class(&scratch->broad_phase, due->at[i])]++;
    counting_sort_accumulate(&scratch->class_starts);
    for (uint32_t i = due->count; i-- > 0;)
        scratch->by_class.at[--starts[looking_class(&scratch->broad_phase, due->at[i])]] = due->at[i];
    return true;
}

/* The cells of each grid suit a sample of the observers, so that no odd one decides them. */
static bool build_grids(const SightPass *pass) {
    SightScratch *scratch = pass->scratch;
    BroadPhase *phase = &scratch->broad_phase;
    const Agent *rows = pass->query.agents->rows.at;
    const uint32_t *starts = scratch->class_starts.at, due = scratch->due.rows.count;
    GridNeeds needs[MAX_TARGET_SETS];
    PC_ZERO(needs);
    for (uint32_t i = 0; i < NEED_SAMPLES && i < due; i++) {
        uint32_t row = scratch->due.rows.at[sample_index(i, due)];
        note_need(&needs[class_of_row(phase, row)->targets], rows[row].vision);
    }
    /* The sample may have missed a set. One observer shows which set its class needs, but those that look by age are of
     * many classes, so each of them is checked. */
    for (uint32_t number = 0; number <= BY_AGE_CLASS; number++) {
        for (uint32_t i = starts[number]; i < starts[number + 1] && (i == starts[number] || number == BY_AGE_CLASS);
             i++) {
            GridNeeds *own = &needs[class_of_row(phase, scratch->by_class.at[i])->targets];
            if (!own->is_needed) note_need(own, rows[scratch->by_class.at[i]].vision);
            own->wants_spacing |= class_of_row(phase, scratch->by_class.at[i])->order == NEAREST_FIRST;
        }
    }
    if (!pc_target_grids_reset(&phase->grids, pass->allocator, &phase->classes)) return false;
    for (uint32_t set = 0; set < MAX_TARGET_SETS; set++) {
        scratch->trees[set].is_built = false;
        scratch->trees[set].requests = 0;
        if (needs[set].is_needed && !pc_build_target_grid(&phase->grids, pass->allocator, pass->query.agents,
                                                          &phase->classes, set, &needs[set]))
            return false;
    }
    return true;
}

/* Sorts observers by where they stand. In a world too large for the processor's cache, neighbours then find each
 * other's walls and targets still there. NULL when memory runs out. */
static const uint32_t *in_spatial_order(const SightPass *pass, const uint32_t *observers, uint32_t count) {
    SightScratch *scratch = pass->scratch;
    const Agent *rows = pass->query.agents->rows.at;
    const TargetGrid *grid = grid_of_row(&scratch->broad_phase, observers[0]);
    if (!PC_FAST_PATHS || scratch->due.rows.count < FEWEST_FOR_SPATIAL_ORDER || !grid->is_sorted) return observers;
    SpatialHash squares =
        spatial_hash_for(count / OBSERVERS_PER_SQUARE, CELLS_PER_SQUARE / grid->buckets.cells_per_unit);
    if (!counting_sort_begin(&scratch->spatial_starts, pass->allocator, squares.count) ||
        !ARRAY_RESERVE(pass->allocator, scratch->spatial_order, count))
        return NULL;
    uint32_t *starts = scratch->spatial_starts.at;
    for (uint32_t i = 0; i < count; i++) starts[bucket_of(&squares, v3_xy(rows[observers[i]].eye))]++;
    counting_sort_accumulate(&scratch->spatial_starts);
    for (uint32_t i = count; i-- > 0;)
        scratch->spatial_order.at[--starts[bucket_of(&squares, v3_xy(rows[observers[i]].eye))]] = observers[i];
    return scratch->spatial_order.at;
}

static bool look_in_any_order(const SightPass *pass, const uint32_t *observers, uint32_t count) {
    SightScratch *scratch = pass->scratch;
    for (const uint32_t *end = observers + count; observers < end;) {
        for (scratch->candidates.count = 0; observers < end && scratch->candidates.count < CANDIDATES_AT_ONCE;) {
            uint32_t taken = pc_find_candidates_of_class(&scratch->broad_phase, &pass->broad, observers,
                                                         (uint32_t)(end - observers), &scratch->candidates);
            if (taken == 0) return false;
            observers += taken;
        }
        if (!pc_look_at_candidates(pass, 0, scratch->candidates.count, false)) return false;
    }
    return true;
}

static bool look_by_age(const SightPass *pass, const uint32_t *observers, uint32_t count) {
    SightScratch *scratch = pass->scratch;
    for (const uint32_t *end = observers + count; observers < end;) {
        const uint32_t first = scratch->next.count;
        scratch->candidates.count = 0;
        uint32_t taken = pc_find_candidates(&scratch->broad_phase, &pass->broad, observers, (uint32_t)(end - observers),
                                            HUGE_VAL, &scratch->candidates);
        if (taken == 0) return false;
        observers += taken;
        if (!pc_look_at_candidates_by_age(pass) || !pc_keep_nearest(pass, first)) return false;
    }
    return true;
}

static bool look_with_class(const SightPass *pass, const uint32_t *observers, uint32_t count) {
    LookOrder order = class_of_row(&pass->scratch->broad_phase, observers[0])->order;
    if (order == BY_AGE) return look_by_age(pass, observers, count);
    observers = in_spatial_order(pass, observers, count);
    if (!observers) return false;
    return order == NEAREST_FIRST ? pc_look_nearest_first(pass, observers, count)
                                  : look_in_any_order(pass, observers, count);
}

static bool classify_observers(const SightPass *pass) {
    SightScratch *scratch = pass->scratch;
    if (scratch->is_classified) return true;
    scratch->teams.is_listed = false;
    scratch->is_classified = pc_classify_observers(&scratch->broad_phase.classes, pass->allocator, pass->query.agents,
                                                   pass->query.callbacks->raycast.cast != NULL);
    return scratch->is_classified;
}

static bool look_with_due_observers(SightPass *pass) {
    SightScratch *scratch = pass->scratch;
    if (pass->query.agents->largest_radius > 0) {
        if (!ARRAY_RESERVE(pass->allocator, scratch->clearances, pass->query.agents->rows.count)) return false;
        pass->query.clearances = (uint8_t *)memset(scratch->clearances.at, 0, pass->query.agents->rows.count);
    }
    if (!scratch->is_split_by_class && !split_by_class(pass)) return false;
    scratch->is_split_by_class = true;
    if (!build_grids(pass)) return false;
    const uint32_t *starts = scratch->class_starts.at;
    for (uint32_t number = 0; number <= BY_AGE_CLASS; number++) {
        uint32_t count = starts[number + 1] - starts[number];
        if (count > 0 && !look_with_class(pass, scratch->by_class.at + starts[number], count)) return false;
    }
    return pc_sort_contacts(&scratch->next, 0, &scratch->spare, pass->allocator, pass->query.agents);
}

bool pc_update_sight(SightPass *pass, const Clock *clock, double now, uint32_t budget, uint64_t profiles_version) {
    SightScratch *scratch = pass->scratch;
    const AgentTable *agents = pass->query.agents;
    if (!PC_FAST_PATHS || scratch->agents_version != agents->version || scratch->profiles_version != profiles_version)
        scratch->is_classified = scratch->due.all_due = false;
    scratch->agents_version = agents->version;
    scratch->profiles_version = profiles_version;
    if (!pc_choose_observers(agents, clock, now, budget, pass->allocator, &scratch->due)) return false;
    scratch->is_split_by_class &= !scratch->due.is_fresh;
    scratch->next.count = scratch->enclosures.by_row.count = 0;
    target_light_forget(&scratch->narrow_phase.light);
    team_scratch_begin(&scratch->teams);
    if (agents->rows.count > 0 && !classify_observers(pass)) return false;
    const bool has_team_sight = agents->rows.count > 0 && scratch->broad_phase.classes.has_team_sight;
    if ((scratch->due.rows.count > 0 || has_team_sight) && !look_with_due_observers(pass)) return false;
    return (!has_team_sight || pc_look_for_teams(pass)) && pc_carry_over(pass);
}
