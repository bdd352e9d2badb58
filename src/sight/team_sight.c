/* A team needs one witness for each target. They are looked for in this order, and a target that has one is left alone:
 *
 *   1. the observers' own looks have found some;
 *   2. the witness from the last update usually still sees its target;
 *   3. every observer looks at the targets that are left, apart from those that its own look has settled.
 *
 * The game can tell when its rule or raycast is called. So an observer that calls one goes first, by age, and looks at
 * all of its targets. */
#include "sight/team_sight.h"

#include "base/sample_bounds.h"

#define FEWEST_PAIRS_AT_ONCE 192 /* with more, a target is more often looked at again before its witness is known */
#define OBSERVER_STRIDE 16       /* in order of age, between observers that search one after the other */
#define TARGETS_PER_OBSERVER 32  /* a team with more than this does not repay a grid of its own */
#define HAS_NOT_LOOKED (-1.0)

static bool uses_callbacks(const SightPass *pass, const Agent *observer) {
    return observer->vision->has_rule || pass->query.callbacks->raycast.cast;
}

static bool looks_for_team(const Agent *agent) { return agent_is_observer(agent) && agent->vision->team_sees_all; }

/* Lists the observers in `searching`, by the set that they search. Within a set, neighbours in age are kept apart: they
 * tend to stand together, and to see the same. The remaining rows get PC_NONE in `team_index_of`. */
static bool sort_observers_by_set(const SightPass *pass) {
    TeamScratch *teams = &pass->scratch->teams;
    const AgentTable *agents = pass->query.agents;
    if (!ARRAY_RESERVE(pass->allocator, teams->team_index_of, agents->rows.count) ||
        !ARRAY_RESERVE(pass->allocator, teams->searching, agents->rows.count) ||
        !counting_sort_begin(&teams->counts, pass->allocator, (size_t)MAX_TARGET_SETS * OBSERVER_STRIDE))
        return false;
    uint32_t *keys = teams->team_index_of.at, count = 0; /* that array is free until the teams are numbered */
    for (uint32_t row = 0; row < agents->rows.count; row++) {
        keys[row] = PC_NONE;
        if (!looks_for_team(&agents->rows.at[row])) continue;
        const uint32_t set = class_of_row(&pass->scratch->broad_phase, row)->targets;
        keys[row] = set * OBSERVER_STRIDE + count++ % OBSERVER_STRIDE;
        teams->counts.at[keys[row]]++;
    }
    counting_sort_accumulate(&teams->counts);
    for (uint32_t row = agents->rows.count; row-- > 0;) {
        if (keys[row] != PC_NONE) teams->searching.at[--teams->counts.at[keys[row]]] = row;
    }
    teams->searching.count = count;
    return true;
}

/* Copies `searching` into `observers`, by team. The order within a team is kept. */
static bool sort_observers_by_team(const SightPass *pass) {
    TeamScratch *teams = &pass->scratch->teams;
    const Agent *rows = pass->query.agents->rows.at;
    const uint32_t *by_set = teams->searching.at, count = teams->searching.count;
    uint32_t last_team = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (rows[by_set[i]].team > last_team) last_team = rows[by_set[i]].team;
    }
    if (!ARRAY_RESERVE(pass->allocator, teams->observers, pass->query.agents->rows.count) ||
        !counting_sort_begin(&teams->counts, pass->allocator, (size_t)last_team + 1))
        return false;
    for (uint32_t i = 0; i < count; i++) teams->counts.at[rows[by_set[i]].team]++;
    counting_sort_accumulate(&teams->counts);
    for (uint32_t i = count; i-- > 0;) teams->observers.at[--teams->counts.at[rows[by_set[i]].team]] = by_set[i];
    teams->observers.count = count;
    return true;
}

/* Fills `observers`, `starts` and `team_index_of`. */
static bool list_team_observers(const SightPass *pass) {
    TeamScratch *teams = &pass->scratch->teams;
    const Agent *rows = pass->query.agents->rows.at;
    teams->observers.count = teams->starts.count = 0;
    if (!sort_observers_by_set(pass) || !sort_observers_by_team(pass)) return false;
    for (uint32_t i = 0, team = PC_NONE; i < teams->observers.count; i++) {
        const uint32_t row = teams->observers.at[i];
        if (rows[row].team != team && !ARRAY_PUSH(pass->allocator, teams->starts, i)) return false;
        team = rows[row].team;
        teams->team_index_of.at[row] = teams->starts.count - 1;
    }
    return ARRAY_PUSH(pass->allocator, teams->starts, teams->observers.count);
}

/* An observer that went nearest first, and reached its limit, has looked as far as the furthest target that it kept. */
static bool measure_own_looks(const SightPass *pass) {
    SightScratch *scratch = pass->scratch;
    TeamScratch *teams = &scratch->teams;
    const Agent *rows = pass->query.agents->rows.at;
    if (!ARRAY_RESERVE(pass->allocator, teams->looked_within, pass->query.agents->rows.count)) return false;
    for (uint32_t i = 0; i < teams->observers.count; i++)
        teams->looked_within.at[teams->observers.at[i]] = HAS_NOT_LOOKED;
    const Contact *contacts = scratch->next.at;
    for (uint32_t i = 0, first = 0, end = 0; i < scratch->due.rows.count; i++, first = end) {
        const uint32_t row = scratch->due.rows.at[i];
        while (end < scratch->next.count && contacts[end].observer == row) end++;
        if (teams->team_index_of.at[row] == PC_NONE || !(PC_FAST_PATHS || uses_callbacks(pass, &rows[row]))) continue;
        bool has_stopped = class_of_row(&scratch->broad_phase, row)->order == NEAREST_FIRST &&
                           end - first >= rows[row].vision->max_targets;
        double within = has_stopped ? HAS_NOT_LOOKED : HUGE_VAL;
        for (uint32_t at = first; has_stopped && at < end; at++)
            within = maximum(within, eye_distance_squared(&rows[row], &rows[contacts[at].target]));
        teams->looked_within.at[row] = within;
    }
    return true;
}

static bool own_look_has_settled(const SightPass *pass, uint32_t observer, uint32_t target) {
    const Agent *rows = pass->query.agents->rows.at;
    return eye_distance_squared(&rows[observer], &rows[target]) < pass->scratch->teams.looked_within.at[observer] &&
           own_look_serves_team(pass, observer, target);
}

static bool own_look_has_settled_all(const SightPass *pass, uint32_t observer) {
    return pass->scratch->teams.looked_within.at[observer] == HUGE_VAL &&
           !has_lose_range(pass->query.agents->rows.at[observer].vision);
}

/* Drops the candidates from `first` on that the observer's own look has settled. With `witness_of`, it also drops those
 * whose target has a witness, or is hidden in a solid. */
static void drop_settled_pairs(const SightPass *pass, uint32_t first, const uint32_t *witness_of) {
    Candidates *candidates = &pass->scratch->candidates;
    const uint32_t count = candidates->count;
    candidates->count = first;
    for (uint32_t i = first; i < count; i++) {
        const uint32_t observer = candidates->observers.at[i], target = candidates->targets.at[i];
        if (witness_of && (witness_of[target] != PC_NONE ||
                           pc_is_hidden_in_solid(&pass->query, &pass->scratch->enclosures, observer, target)))
            continue;
        if (!own_look_has_settled(pass, observer, target)) candidates_put(candidates, observer, target);
    }
}

static GridNeeds needs_of_observers(const SightPass *pass, const uint32_t *observers, uint32_t count) {
    GridNeeds needs;
    PC_ZERO(needs);
    for (uint32_t i = 0; i < NEED_SAMPLES && i < count; i++)
        note_need(&needs, pass->query.agents->rows.at[observers[sample_index(i, count)]].vision);
    return needs;
}

/* The update has built only the grids that its due observers search. */
static bool build_shared_grid(const SightPass *pass, const uint32_t *observers, uint32_t count) {
    BroadPhase *phase = &pass->scratch->broad_phase;
    if (grid_of_row(phase, observers[0])->is_built) return true;
    const GridNeeds needs = needs_of_observers(pass, observers, count);
    return pc_build_target_grid(&phase->grids, pass->allocator, pass->query.agents, &phase->classes,
                                class_of_row(phase, observers[0])->targets, &needs);
}

static bool look_with_callbacks(const SightPass *pass) {
    SightScratch *scratch = pass->scratch;
    const AgentTable *agents = pass->query.agents;
    for (uint32_t row = 0; row < agents->rows.count; row++) {
        if (scratch->teams.team_index_of.at[row] == PC_NONE || own_look_has_settled_all(pass, row) ||
            !uses_callbacks(pass, &agents->rows.at[row]))
            continue;
        scratch->candidates.count = 0;
        if (!build_shared_grid(pass, &row, 1) ||
            !pc_find_candidates(&scratch->broad_phase, &pass->broad, &row, 1, HUGE_VAL, &scratch->candidates))
            return false;
        drop_settled_pairs(pass, 0, NULL);
        if (!pc_look_at_candidates_by_age(pass)) return false;
    }
    return true;
}

/* Moves `found` into `by_team`, where `counts` gives the start of each team's share. */
static bool sort_finds_by_team(const SightPass *pass) {
    TeamScratch *teams = &pass->scratch->teams;
    const Contact *found = teams->found.at;
    if (!counting_sort_begin(&teams->counts, pass->allocator, teams->starts.count) ||
        !ARRAY_RESERVE(pass->allocator, teams->by_team, teams->found.count))
        return false;
    for (uint32_t i = 0; i < teams->found.count; i++) teams->counts.at[teams->team_index_of.at[found[i].observer]]++;
    counting_sort_accumulate(&teams->counts);
    for (uint32_t i = teams->found.count; i-- > 0;)
        teams->by_team.at[--teams->counts.at[teams->team_index_of.at[found[i].observer]]] = found[i];
    return true;
}

static void note_witness(TeamScratch *teams, const Contact *contact) {
    if (teams->witness_of.at[contact->target] != PC_NONE) return;
    teams->witness_of.at[contact->target] = contact->observer;
    ARRAY_PUT(teams->seen, contact->target);
}

/* Looks at the candidates, and empties them. */
static bool find_witnesses(const SightPass *pass) {
    TeamScratch *teams = &pass->scratch->teams;
    teams->found.count = 0;
    if (!pc_look_at_candidates(pass, 0, pass->scratch->candidates.count, false)) return false;
    for (uint32_t i = 0; i < teams->found.count; i++) note_witness(teams, &teams->found.at[i]);
    pass->scratch->candidates.count = 0;
    return true;
}

/* An old witness is only a guess: rows may have been renumbered since, and any field may have changed. */
static bool may_still_see(const SightPass *pass, const Contact *old) {
    const AgentTable *agents = pass->query.agents;
    const TeamScratch *teams = &pass->scratch->teams;
    if (old->observer >= agents->rows.count || old->target >= agents->rows.count) return false;
    const Agent *observer = &agents->rows.at[old->observer], *target = &agents->rows.at[old->target];
    return teams->witness_of.at[old->target] == PC_NONE && teams->team_index_of.at[old->observer] != PC_NONE &&
           observer->team == old->team && !uses_callbacks(pass, observer) && agent_is_active(target) &&
           target->visibility > 0 && looks_for(observer, target);
}

/* `next` moves through the old witnesses from team to team. */
static bool ask_old_witnesses(const SightPass *pass, uint32_t team, uint32_t *next) {
    const ContactArray *old = &pass->scratch->teams.old_witnesses;
    Candidates *candidates = &pass->scratch->candidates;
    for (; *next < old->count && old->at[*next].team <= team; ++*next) {
        const Contact *witness = &old->at[*next];
        if (witness->team != team || !may_still_see(pass, witness)) continue;
        if (!candidates_reserve_more(candidates, pass->allocator, 1)) return false;
        candidates_put(candidates, witness->observer, witness->target);
    }
    drop_settled_pairs(pass, 0, NULL);
    return find_witnesses(pass);
}

/* Fills the team's own broad phase with those of `targets` that have no witness. `targets` may be that broad phase's
 * own members. */
static bool index_unseen_targets(const SightPass *pass, const uint32_t *targets, uint32_t count,
                                 const GridNeeds *needs) {
    TeamScratch *teams = &pass->scratch->teams;
    ObserverClasses *classes = &teams->unseen.classes;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = classes->members.at[kept] = targets[i];
        kept += teams->witness_of.at[row] == PC_NONE;
    }
    classes->sets[0].count = classes->members.count = kept;
    return pc_target_grids_reset(&teams->unseen.grids, pass->allocator, classes) &&
           pc_build_target_grid(&teams->unseen.grids, pass->allocator, pass->query.agents, classes, 0, needs);
}

/* The observers are of one team, and search one set of targets. */
static bool search_set(const SightPass *pass, const uint32_t *observers, uint32_t count) {
    SightScratch *scratch = pass->scratch;
    TeamScratch *teams = &scratch->teams;
    const ObserverClasses *all = &scratch->broad_phase.classes;
    const TargetSet *set = &all->sets[class_of_row(&scratch->broad_phase, observers[0])->targets];
    if (set->count == 0) return true;
    const bool has_own_grid = PC_FAST_PATHS && count >= set->count / TARGETS_PER_OBSERVER;
    const GridNeeds needs = needs_of_observers(pass, observers, count);
    IndexArray *unseen = &teams->unseen.classes.members;
    if (has_own_grid ? !ARRAY_RESERVE(pass->allocator, *unseen, set->count) ||
                           !index_unseen_targets(pass, all->members.at + set->first, set->count, &needs)
                     : !build_shared_grid(pass, observers, count))
        return false;
    BroadPhase *phase = has_own_grid ? &teams->unseen : &scratch->broad_phase;
    uint32_t seen_before = teams->seen.count;
    for (const uint32_t *end = observers + count; observers < end && (!has_own_grid || unseen->count > 0);) {
        const uint32_t first = scratch->candidates.count;
        const uint32_t taken = pc_find_candidates(phase, &pass->broad, observers, (uint32_t)(end - observers), HUGE_VAL,
                                                  &scratch->candidates);
        if (taken == 0) return false;
        observers += taken;
        drop_settled_pairs(pass, first, PC_FAST_PATHS ? teams->witness_of.at : NULL);
        if (scratch->candidates.count < FEWEST_PAIRS_AT_ONCE && observers < end) continue;
        if (!find_witnesses(pass)) return false;
        if (!has_own_grid || teams->seen.count - seen_before <= unseen->count / 2) continue;
        seen_before = teams->seen.count;
        if (!index_unseen_targets(pass, unseen->at, unseen->count, &needs)) return false;
    }
    return true;
}

static bool search_with_team(const SightPass *pass, const uint32_t *observers, uint32_t count) {
    const BroadPhase *phase = &pass->scratch->broad_phase;
    IndexArray *searching = &pass->scratch->teams.searching;
    searching->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = observers[i];
        if (!own_look_has_settled_all(pass, row) && !uses_callbacks(pass, &pass->query.agents->rows.at[row]))
            ARRAY_PUT(*searching, row);
        if (i + 1 < count && class_of_row(phase, observers[i + 1])->targets == class_of_row(phase, row)->targets)
            continue;
        if (searching->count > 0 && !search_set(pass, searching->at, searching->count)) return false;
        searching->count = 0;
    }
    return true;
}

/* Appends the team's witnesses to the result, by the age of their targets, and makes ready for the next team. */
static bool finish_team(const SightPass *pass, uint32_t team) {
    TeamScratch *teams = &pass->scratch->teams;
    uint32_t *seen = teams->seen.at, *witness_of = teams->witness_of.at;
    const uint32_t count = teams->seen.count;
    if (!ARRAY_RESERVE_MORE(pass->allocator, teams->witnesses, count)) return false;
    if (count < pass->query.agents->rows.count / 32) {
        sort_indices(seen, count);
    } else {
        for (uint32_t row = 0, listed = 0; listed < count; row++) {
            seen[listed] = row;
            listed += witness_of[row] != PC_NONE;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const Contact witness = {witness_of[seen[i]], seen[i], team, 0, 0};
        ARRAY_PUT(teams->witnesses, witness);
        witness_of[seen[i]] = PC_NONE;
    }
    teams->seen.count = 0;
    return true;
}

static bool prepare_team_scratch(const SightPass *pass) {
    TeamScratch *teams = &pass->scratch->teams;
    ObserverClasses *classes = &teams->unseen.classes;
    const uint32_t rows = pass->query.agents->rows.count;
    if ((!teams->is_listed && !list_team_observers(pass)) || !ARRAY_RESERVE(pass->allocator, teams->witness_of, rows) ||
        !ARRAY_RESERVE(pass->allocator, teams->seen, rows) || !ARRAY_RESERVE(pass->allocator, classes->class_of, rows))
        return false;
    teams->is_listed = true;
    teams->seen.count = 0;
    memset(teams->witness_of.at, 0xff, rows * sizeof(uint32_t));
    memset(classes->class_of.at, 0, rows); /* one class, which searches the first set */
    classes->has_wide_sets = pass->scratch->broad_phase.classes.has_wide_sets;
    return measure_own_looks(pass);
}

bool pc_look_for_teams(const SightPass *own_pass) {
    SightScratch *scratch = own_pass->scratch;
    TeamScratch *teams = &scratch->teams;
    SightPass team_pass = *own_pass;
    const SightPass *pass = &team_pass;
    team_pass.query.seen.team_counts = team_pass.broad.seen.team_counts = own_pass->team_counts;
    if (!prepare_team_scratch(pass) || !look_with_callbacks(pass) || !sort_finds_by_team(pass)) return false;
    scratch->candidates.count = 0;
    for (uint32_t team_index = 0, next_old = 0; team_index + 1 < teams->starts.count; team_index++) {
        const uint32_t *observers = teams->observers.at + teams->starts.at[team_index];
        const uint32_t team = pass->query.agents->rows.at[observers[0]].team;
        for (uint32_t i = teams->counts.at[team_index]; i < teams->counts.at[team_index + 1]; i++)
            note_witness(teams, &teams->by_team.at[i]);
        if ((PC_FAST_PATHS && !ask_old_witnesses(pass, team, &next_old)) ||
            !search_with_team(pass, observers, teams->starts.at[team_index + 1] - teams->starts.at[team_index]) ||
            !finish_team(pass, team))
            return false;
    }
    /* The two arrays take turns, so both grow now, and the next update need not allocate. */
    return ARRAY_RESERVE(pass->allocator, teams->old_witnesses, teams->witnesses.count);
}
