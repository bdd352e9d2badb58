/* Two stages, each one flat loop. The first turns observers into runs of targets, from the buckets under what each
 * could see. The second tests every block of every run against the observer's cones. */
#include "sight/broad_phase.h"

#include "simd/float.h"

#define OBSERVERS_PER_CALL 128
#define TARGETS_PER_CALL 4096 /* in the runs of one call, unless a single observer has more */
#define FEWEST_TO_SIEVE 8     /* observers */
#define ROWS_PER_SIEVE 256

void pc_broad_phase_free(BroadPhase *phase, Allocator *allocator) {
    pc_observer_classes_free(&phase->classes, allocator);
    pc_target_grids_free(&phase->grids, allocator);
    ARRAY_FREE(allocator, phase->observers);
    ARRAY_FREE(allocator, phase->runs);
}

/* The runs being listed for one call. */
typedef struct RunList {
    TargetRun *at;
    size_t count, targets;
} RunList;

/* Writes the run whether or not it is empty, which spares a branch. */
PC_INLINE void add_run(RunList *runs, uint32_t observer, uint32_t first, uint32_t end) {
    TargetRun run = {observer, first, end};
    runs->at[runs->count] = run;
    runs->count += first < end;
    runs->targets += end - first;
}

PC_INLINE void prepare_observer(CullObserver *observer, const Agent *agent, uint32_t row, const TargetGrid *grid,
                                double max_distance) {
    Vec3 eye = v3_sub(agent->eye, grid->origin);
    observer->x = (float)eye.x;
    observer->y = (float)eye.y;
    observer->z = (float)eye.z;
    observer->forward_x = (float)agent->forward.x;
    observer->forward_y = (float)agent->forward.y;
    observer->forward_z = (float)agent->forward.z;
    /* A target much further out than the observer rounds by more, but by so small a share of its distance that the cull
     * cones allow for it. */
    observer->margin =
        (float)(16 * PC_FLOAT_ROUNDING * v3_max_abs(eye) + 4 * PC_SURFACE_EPSILON * v3_max_abs(grid->origin) + 1e-15);
    observer->max_distance = (float)minimum(max_distance * (1 + 1e-5), 1e18) + observer->margin;
    observer->row = row;
    observer->allies = agent->vision->allies || agent->team == NO_TEAM ? PC_NONE : agent->team;
    observer->vision = agent->vision;
}

/* An agent is prefetched eight turns ahead, and its vision four, in case each agent has its own vision. */
PC_INLINE void prefetch_observers(const Agent *rows, const uint32_t *next, uint32_t count) {
    if (count > 8) PC_PREFETCH(&rows[next[8]].vision);
    if (count <= 4) return;
    const Vision *vision = rows[next[4]].vision;
    PC_PREFETCH(&vision->allies);
    PC_PREFETCH(&vision->cull_cones);
    PC_PREFETCH(&vision->extents[0]);
    PC_PREFETCH(&vision->extents[CULL_DIRECTIONS]);
}

/* How far from the eye a target's eye may be along an axis, given the part of `forward` along it. */
PC_INLINE double search_extent(const CullObserver *observer, const TargetGrid *grid, float along) {
    double extent = observer->vision->extents[(int)((along + 1) * (CULL_DIRECTIONS / 2.0f))];
    return minimum(extent + grid->largest_extent + observer->margin, observer->max_distance);
}

PC_INLINE void add_runs_in_sight(RunList *runs, const TargetGrids *grids, const TargetGrid *grid, uint32_t number,
                                 const CullObserver *observer, Vec3 eye) {
    Box2 area = box2(v2(eye.x - search_extent(observer, grid, -observer->forward_x),
                        eye.y - search_extent(observer, grid, -observer->forward_y)),
                     v2(eye.x + search_extent(observer, grid, observer->forward_x),
                        eye.y + search_extent(observer, grid, observer->forward_y)));
    BucketRuns buckets = buckets_under(&grid->buckets, area);
    const uint32_t *starts = grids->bucket_starts.at + grid->starts, bucket_count = grid->buckets.count;
    for (; buckets.count > 0;
         buckets.count--, buckets.first = (buckets.first + grid->buckets.stride) & (bucket_count - 1)) {
        uint32_t end = buckets.first + buckets.length;
        if (end > bucket_count) {
            add_run(runs, number, starts[0], starts[end - bucket_count]);
            end = bucket_count;
        }
        add_run(runs, number, starts[buckets.first], starts[end]);
    }
    add_run(runs, number, grid->oversized, grid->end);
}

/* Returns those of the `lanes` of `targets` that are already seen. */
static PC_NOINLINE uint32_t already_seen_targets(const BroadQuery *query, uint32_t observer, const uint32_t *targets,
                                                 uint32_t lanes) {
    uint32_t seen = 0;
    for (; lanes; lanes &= lanes - 1)
        seen |= (uint32_t)is_already_seen(&query->seen, query->agents, observer, targets[lowest_bit(lanes)])
                << lowest_bit(lanes);
    return seen;
}

#define KERNELS "sight/broad_phase.inc"
#include "simd/instantiate.inc"

static void drop_unwanted_layers(const AgentTable *agents, Candidates *candidates, uint32_t first) {
    uint32_t count = candidates->count;
    candidates->count = first;
    for (uint32_t i = first; i < count; i++) {
        uint32_t observer = candidates->observers.at[i], target = candidates->targets.at[i];
        if (looks_for(&agents->rows.at[observer], &agents->rows.at[target]))
            candidates_put(candidates, observer, target);
    }
}

/* The second stage. False when memory runs out. */
static bool cull_listed_runs(BroadPhase *phase, const BroadQuery *query, const RunList *runs, Candidates *candidates) {
    uint32_t first = candidates->count;
    if (runs->count == 0) return true;
    if (!candidates_reserve_more(candidates, query->allocator, runs->targets + PC_BLOCK)) return false;
    PC_ASSERT(runs->count < phase->runs.capacity);
    runs->at[runs->count] = runs->at[0]; /* for the kernel to read past the last */
    BEST_KERNEL(cull_runs)(phase, runs->count, query, candidates);
    if (phase->classes.has_wide_sets) drop_unwanted_layers(query->agents, candidates, first);
    return true;
}

uint32_t pc_find_candidates(BroadPhase *phase, const BroadQuery *query, const uint32_t *observers, uint32_t count,
                            double max_distance, Candidates *candidates) {
    PC_ASSERT(count > 0);
    count = count < OBSERVERS_PER_CALL ? count : OBSERVERS_PER_CALL;
    if (!ARRAY_RESERVE(query->allocator, phase->observers, count)) return 0;
    RunList runs = {NULL, 0, 0};
    uint32_t taken = 0;
    for (; taken < count && runs.targets < TARGETS_PER_CALL; taken++) {
        const Agent *agent = &query->agents->rows.at[observers[taken]];
        const TargetGrid *grid = grid_of_row(phase, observers[taken]);
        PC_ASSERT(grid->is_built);
        prefetch_observers(query->agents->rows.at, observers + taken, count - taken);
        if (!ARRAY_RESERVE(query->allocator, phase->runs, runs.count + 2 * (size_t)grid->buckets.stride + 2)) return 0;
        runs.at = phase->runs.at;
        prepare_observer(&phase->observers.at[taken], agent, observers[taken], grid, max_distance);
        if (PC_FAST_PATHS && grid->is_sorted) {
            add_runs_in_sight(&runs, &phase->grids, grid, taken, &phase->observers.at[taken], agent->eye);
        } else {
            add_run(&runs, taken, grid->first, grid->end);
        }
    }
    return cull_listed_runs(phase, query, &runs, candidates) ? taken : 0;
}

/* The sieve goes through whole blocks of rows. This keeps those of its `hits` that are among the observers, turns them
 * from offsets into rows, and returns how many there are. */
static uint32_t keep_observers(uint32_t *hits, size_t hit_count, uint32_t first_row, const uint32_t *observers,
                               uint32_t count) {
    bool is_observer[ROWS_PER_SIEVE] = {false};
    if (observers[count - 1] - observers[0] == count - 1) {
        memset(is_observer + (observers[0] - first_row), true, count);
    } else {
        for (uint32_t i = 0; i < count; i++) is_observer[observers[i] - first_row] = true;
    }
    uint32_t kept = 0;
    for (size_t i = 0; i < hit_count; i++) {
        uint32_t hit = hits[i];
        hits[kept] = first_row + hit;
        kept += is_observer[hit];
    }
    return kept;
}

/* Most observers of a few targets see none. The sieve finds that out from their poses alone, eight at a time, and only
 * the others are culled. False when memory runs out. */
static bool sieve_and_cull(BroadPhase *phase, const BroadQuery *query, const uint32_t *observers, uint32_t count,
                           Candidates *candidates) {
    const TargetGrid *grid = grid_of_row(phase, observers[0]);
    const Agent *rows = query->agents->rows.at;
    const PoseBlock *poses = query->agents->poses.at;
    const uint32_t first_row = observers[0] / PC_BLOCK * PC_BLOCK;
    PC_ASSERT(observers[count - 1] - first_row < ROWS_PER_SIEVE);
    int32_t nearby_blocks[ROWS_PER_SIEVE];
    uint32_t kept[ROWS_PER_SIEVE];
    size_t hit_count = BEST_KERNEL(sieve_poses)(&phase->grids, grid, class_of_row(phase, observers[0])->vision,
                                                &poses[first_row / PC_BLOCK], &poses[observers[count - 1] / PC_BLOCK],
                                                nearby_blocks, kept);
    const uint32_t kept_count = keep_observers(kept, hit_count, first_row, observers, count);
    for (uint32_t i = 0; i < kept_count; i++) {
        PC_PREFETCH(&rows[kept[i]].eye);
        PC_PREFETCH(&rows[kept[i]].team);
    }

    if (!ARRAY_RESERVE(query->allocator, phase->observers, kept_count) ||
        !ARRAY_RESERVE(query->allocator, phase->runs, (size_t)kept_count + 1))
        return false;
    RunList runs = {phase->runs.at, 0, 0};
    for (uint32_t i = 0; i < kept_count; i++) {
        uint32_t blocks = (uint32_t)nearby_blocks[kept[i] - first_row];
        uint32_t end = grid->first + PC_BLOCK * (highest_bit(blocks) + 1);
        prepare_observer(&phase->observers.at[i], &rows[kept[i]], kept[i], grid, HUGE_VAL);
        add_run(&runs, i, grid->first + PC_BLOCK * lowest_bit(blocks), end < grid->end ? end : grid->end);
    }
    return cull_listed_runs(phase, query, &runs, candidates);
}

uint32_t pc_find_candidates_of_class(BroadPhase *phase, const BroadQuery *query, const uint32_t *observers,
                                     uint32_t count, Candidates *candidates) {
    PC_ASSERT(count > 0);
    const ObserverClass *shared = class_of_row(phase, observers[0]);
    const uint32_t first_row = observers[0] / PC_BLOCK * PC_BLOCK;
    uint32_t taken = count < ROWS_PER_SIEVE - PC_BLOCK ? count : ROWS_PER_SIEVE - PC_BLOCK;
    bool can_sieve = PC_FAST_PATHS && !grid_of_row(phase, observers[0])->is_sorted && shared->has_one_vision &&
                     shared->vision->reach < PC_MAX_COORDINATE;
    while (can_sieve && observers[taken - 1] - first_row >= ROWS_PER_SIEVE) taken /= 2;
    if (!can_sieve || taken < FEWEST_TO_SIEVE)
        return pc_find_candidates(phase, query, observers, count, HUGE_VAL, candidates);
    return sieve_and_cull(phase, query, observers, taken, candidates) ? taken : 0;
}
