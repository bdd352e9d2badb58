/* A search nearest first goes in waves. In each, every observer that is not yet done takes its next few candidates by
 * distance, and the candidates of them all are looked at together. */
#include "sight/max_targets.h"

#include "sight/contact_sort.h"

#define SEARCHES_AT_ONCE 128
#define WAVE_GROWTH 4
#define FEWEST_FOR_TREE 32      /* wide searches in one update */
#define FEW_TARGETS_NEARBY 48   /* so few are quicker to list at once than in a growing circle */
#define FEWEST_FOR_ENCLOSURE 16 /* in a wave; a search that has come so far may well be from inside a solid */
#define WIDEST_GRID_SEARCH 6    /* cells; beyond that radius, the tree is quicker */

static SortItem by_eye_distance(const AgentTable *agents, uint32_t observer, uint32_t target, void *item) {
    return sort_item(eye_distance_squared(&agents->rows.at[observer], &agents->rows.at[target]), target, item);
}

/* Sets to 0 the strength of all but the nearest `most` of one observer's contacts. */
static bool mark_furthest(const SightPass *pass, Contact *contacts, uint32_t count, uint32_t most) {
    if (!ARRAY_RESERVE(pass->allocator, pass->scratch->by_distance, count)) return false;
    SortItem *heap = pass->scratch->by_distance.at;
    for (uint32_t i = 0; i < count; i++)
        heap[i] = by_eye_distance(pass->query.agents, contacts[i].observer, contacts[i].target, &contacts[i]);
    make_heap(heap, count);
    for (uint32_t kept = 0; kept < most; kept++) pop_heap(heap, count--);
    while (count-- > 0) ((Contact *)heap[count].item)->strength = 0;
    return true;
}

bool pc_keep_nearest(const SightPass *pass, uint32_t first) {
    ContactArray *next = &pass->scratch->next;
    const uint32_t count = next->count;
    next->count = first;
    for (uint32_t start = first, end = first + 1; start < count; start = end++) {
        uint32_t observer = next->at[start].observer, most = pass->query.agents->rows.at[observer].vision->max_targets;
        while (end < count && next->at[end].observer == observer) end++;
        if (end - start > most && !mark_furthest(pass, next->at + start, end - start, most)) return false;
        for (uint32_t i = start; i < end; i++) {
            next->at[next->count] = next->at[i];
            next->count += next->at[i].strength > 0;
        }
    }
    return true;
}

typedef struct NearestSearch {
    uint32_t observer;
    uint32_t missing; /* from its max_targets */
    uint32_t wave;    /* how many candidates to take next */
    bool has_taken_all;
    bool has_few_nearby; /* so the grid is quick at any radius */
    double radius;       /* to search for them; infinite once that finds all there are */
    SortItem last;       /* every candidate up to this one has been taken */
} NearestSearch;

static double limited_radius(const SightPass *pass, uint32_t observer, double radius) {
    const TargetGrid *grid = grid_of_row(&pass->scratch->broad_phase, observer);
    bool covers_grid = !grid->is_sorted || radius * grid->buckets.cells_per_unit > grid->buckets.stride;
    return covers_grid || radius >= pass->query.agents->rows.at[observer].vision->reach ? HUGE_VAL : radius;
}

static bool needs_tree(const SightPass *pass, const NearestSearch *search) {
    const TargetGrid *grid = grid_of_row(&pass->scratch->broad_phase, search->observer);
    double radius = minimum(search->radius, pass->query.agents->rows.at[search->observer].vision->reach);
    TargetTree *tree = &pass->scratch->trees[class_of_row(&pass->scratch->broad_phase, search->observer)->targets];
    if (!grid->is_sorted || search->has_few_nearby || radius * grid->buckets.cells_per_unit <= WIDEST_GRID_SEARCH)
        return false;
    return tree->is_built || ++tree->requests > FEWEST_FOR_TREE;
}

/* Adds the search's next wave to the candidates, from the tree of its set. */
static bool take_wave_from_tree(const SightPass *pass, NearestSearch *search) {
    SightScratch *scratch = pass->scratch;
    const ObserverClasses *classes = &scratch->broad_phase.classes;
    const uint8_t number = class_of_row(&scratch->broad_phase, search->observer)->targets;
    const TargetSet *set = &classes->sets[number];
    const AgentTable *agents = pass->query.agents;
    TargetTree *tree = &scratch->trees[number];
    uint32_t wanted = search->wave < set->count ? search->wave : set->count;
    if ((!tree->is_built &&
         !pc_build_target_tree(tree, pass->allocator, agents, classes->members.at + set->first, set->count)) ||
        !ARRAY_RESERVE(pass->allocator, scratch->by_distance, wanted) ||
        !candidates_reserve_more(&scratch->candidates, pass->allocator, wanted))
        return false;
    SortItem *nearest = scratch->by_distance.at;
    uint32_t count =
        pc_find_nearest_targets(tree, agents, &agents->rows.at[search->observer], search->last, wanted, nearest);
    for (uint32_t i = 0; i < count; i++) {
        candidates_put(&scratch->candidates, search->observer, (uint32_t)nearest[i].serial);
        if (sort_item_precedes(&search->last, &nearest[i])) search->last = nearest[i];
    }
    search->has_taken_all = count < search->wave;
    return true;
}

static NearestSearch start_search(const SightPass *pass, uint32_t observer) {
    const TargetGrid *grid = grid_of_row(&pass->scratch->broad_phase, observer);
    uint32_t most = pass->query.agents->rows.at[observer].vision->max_targets;
    most = most < PC_MAX_AGENTS ? most : PC_MAX_AGENTS;
    const uint32_t nearby = pc_count_targets_near(&pass->scratch->broad_phase.grids, grid,
                                                  &pass->query.agents->rows.at[observer], FEW_TARGETS_NEARBY);
    const double radius =
        nearby < FEW_TARGETS_NEARBY ? HUGE_VAL : limited_radius(pass, observer, grid->spacing * sqrt(most + 1.0));
    NearestSearch search = {
        observer, most, most + most / 2, nearby == 0, nearby < FEW_TARGETS_NEARBY, radius, sort_item(-1, 0, NULL)};
    return search;
}

/* Lists in `by_distance` the candidates within the search's radius that it has not yet taken. */
static bool list_untaken(const SightPass *pass, const NearestSearch *search) {
    SightScratch *scratch = pass->scratch;
    scratch->nearby.count = 0;
    if (!pc_find_candidates(&scratch->broad_phase, &pass->broad, &search->observer, 1, search->radius,
                            &scratch->nearby) ||
        !ARRAY_RESERVE(pass->allocator, scratch->by_distance, scratch->nearby.count))
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < scratch->nearby.count; i++) {
        SortItem item = by_eye_distance(pass->query.agents, search->observer, scratch->nearby.targets.at[i], NULL);
        scratch->by_distance.at[count] = item;
        count += sort_item_precedes(&search->last, &item) & (item.key <= search->radius * search->radius);
    }
    scratch->by_distance.count = count;
    return true;
}

/* Adds the search's next wave to the candidates. */
static bool take_wave(const SightPass *pass, NearestSearch *search) {
    SightScratch *scratch = pass->scratch;
    if (search->wave >= FEWEST_FOR_ENCLOSURE && search->last.key >= 0 &&
        pc_is_blinded_by_solid(&pass->query, &scratch->enclosures, search->observer)) {
        search->has_taken_all = true;
        return true;
    }
    for (;;) {
        if (needs_tree(pass, search)) return take_wave_from_tree(pass, search);
        if (!list_untaken(pass, search)) return false;
        if (scratch->by_distance.count >= search->missing || search->radius == HUGE_VAL) break;
        search->radius = limited_radius(pass, search->observer, 2 * search->radius);
    }
    SortItem *items = scratch->by_distance.at;
    uint32_t count = scratch->by_distance.count;
    if (!candidates_reserve_more(&scratch->candidates, pass->allocator, count < search->wave ? count : search->wave))
        return false;
    if (count <= search->wave) {
        for (uint32_t i = 0; i < count; i++)
            candidates_put(&scratch->candidates, search->observer, (uint32_t)items[i].serial);
        search->last = sort_item(search->radius * search->radius, UINT64_MAX, NULL);
        search->has_taken_all = search->radius == HUGE_VAL;
        search->radius = limited_radius(pass, search->observer, 2 * search->radius);
    } else {
        make_heap(items, count);
        for (uint32_t i = 0; i < search->wave; i++) {
            search->last = pop_heap(items, count--);
            candidates_put(&scratch->candidates, search->observer, (uint32_t)search->last.serial);
        }
    }
    return true;
}

/* Counts the contacts that a wave added from `first` on, and drops the searches that are done. Returns how many are
 * left. */
static uint32_t finish_wave(const ContactArray *next, uint32_t first, NearestSearch *searches, uint32_t count) {
    uint32_t open = 0;
    for (uint32_t i = 0; i < count; i++) {
        NearestSearch search = searches[i];
        for (; first < next->count && next->at[first].observer == search.observer; first++)
            search.missing -= search.missing > 0;
        if (search.wave < PC_MAX_AGENTS) search.wave *= WAVE_GROWTH;
        searches[open] = search;
        open += search.missing > 0 && !search.has_taken_all;
    }
    return open;
}

bool pc_look_nearest_first(const SightPass *pass, const uint32_t *observers, uint32_t count) {
    SightScratch *scratch = pass->scratch;
    NearestSearch searches[SEARCHES_AT_ONCE];
    for (const uint32_t *end = observers + count; observers < end;) {
        const uint32_t first = scratch->next.count;
        uint32_t open = 0;
        for (; observers < end && open < SEARCHES_AT_ONCE; observers++) {
            searches[open] = start_search(pass, *observers);
            open += searches[open].missing > 0 && !searches[open].has_taken_all;
        }
        while (open > 0) {
            const uint32_t first_of_wave = scratch->next.count;
            scratch->candidates.count = 0;
            for (uint32_t i = 0; i < open; i++) {
                if (!take_wave(pass, &searches[i])) return false;
            }
            if (!pc_look_at_candidates(pass, 0, scratch->candidates.count, false)) return false;
            open = finish_wave(&scratch->next, first_of_wave, searches, open);
        }
        if (!pc_sort_contacts(&scratch->next, first, &scratch->spare, pass->allocator, pass->query.agents) ||
            !pc_keep_nearest(pass, first))
            return false;
    }
    return true;
}
