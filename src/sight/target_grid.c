#include "sight/target_grid.h"

#include "base/sample_bounds.h"

#define CELLS_PER_REACH 1.5
#define SPACINGS_PER_CELL 3 /* for searches that cover far less ground than the longest */
#define MEDIAN_SAMPLES 9

void pc_target_grids_free(TargetGrids *grids, Allocator *allocator) {
    ARRAY_FREE(allocator, grids->floats);
    ARRAY_FREE(allocator, grids->numbers);
    ARRAY_FREE(allocator, grids->bucket_starts);
    ARRAY_FREE(allocator, grids->bucket_of);
}

bool pc_target_grids_reset(TargetGrids *grids, Allocator *allocator, const ObserverClasses *classes) {
    size_t padded = (size_t)classes->members.count + PC_BLOCK;
    for (int i = 0; i < MAX_TARGET_SETS; i++) grids->grids[i].is_built = false;
    grids->bucket_starts.count = 0;
    if (grids->numbers.count == 2 * padded) return true;
    grids->numbers.count = 0;
    if (!ARRAY_RESERVE(allocator, grids->floats, 4 * padded) || !ARRAY_RESERVE(allocator, grids->numbers, 2 * padded))
        return false;
    /* A block may reach into the padding, or into a grid that is not built. Those lanes are masked, but are read. */
    float *floats = grids->floats.at;
    memset(floats, 0, 4 * padded * sizeof(float));
    memset(grids->numbers.at, 0, 2 * padded * sizeof(uint32_t));
    grids->numbers.count = 2 * (uint32_t)padded;
    TargetArrays arrays = {floats,
                           floats + padded,
                           floats + 2 * padded,
                           floats + 3 * padded,
                           grids->numbers.at,
                           grids->numbers.at + padded};
    grids->arrays = arrays;
    return true;
}

/* Sets the grid's origin and returns a usual extent. Both are medians, so that no odd target decides them. */
static double measure_typical_target(TargetGrid *grid, const Agent *rows, const uint32_t *members, uint32_t count) {
    double values[4][MEDIAN_SAMPLES];
    for (uint32_t i = 0; i < MEDIAN_SAMPLES; i++) {
        const Agent *agent = &rows[members[sample_index(i, count)]];
        values[0][i] = agent->eye.x;
        values[1][i] = agent->eye.y;
        values[2][i] = agent->eye.z;
        values[3][i] = agent->extent;
    }
    for (int i = 0; i < 4; i++) sort_numbers(values[i], MEDIAN_SAMPLES);
    grid->origin = v3(values[0][MEDIAN_SAMPLES / 2], values[1][MEDIAN_SAMPLES / 2], values[2][MEDIAN_SAMPLES / 2]);
    return values[3][MEDIAN_SAMPLES / 2];
}

static double measure_spacing(const Agent *rows, const uint32_t *members, uint32_t count) {
    PointSample sample;
    sample.count = 0;
    for (uint32_t i = 0; i < SAMPLE_SIZE && i < count; i++)
        sample_add(&sample, v3_xy(rows[members[sample_index(i, count)]].eye));
    return sample_spacing(&sample, count);
}

PC_INLINE void store_target(const TargetArrays *arrays, uint32_t at, const Agent *agent, uint32_t row, Vec3 origin) {
    arrays->x[at] = (float)(agent->eye.x - origin.x);
    arrays->y[at] = (float)(agent->eye.y - origin.y);
    arrays->z[at] = (float)(agent->eye.z - origin.z);
    arrays->extent[at] = agent->extent;
    arrays->rows[at] = row;
    arrays->teams[at] = agent->team;
}

static bool sort_into_buckets(TargetGrids *grids, Allocator *allocator, TargetGrid *grid, const Agent *rows,
                              const uint32_t *members, double cell_size) {
    const uint32_t count = grid->end - grid->first;
    const SpatialHash buckets = grid->buckets = spatial_hash_for(count, cell_size);
    if (!ARRAY_RESERVE_MORE(allocator, grids->bucket_starts, (size_t)buckets.count + 1) ||
        !ARRAY_RESERVE(allocator, grids->bucket_of, count))
        return false;
    grid->starts = grids->bucket_starts.count;
    grids->bucket_starts.count += buckets.count + 1;

    /* A counting sort, with one more bucket for the oversized. */
    uint32_t *starts = grids->bucket_starts.at + grid->starts, *bucket_of_member = grids->bucket_of.at;
    double largest = 0;
    memset(starts, 0, ((size_t)buckets.count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        const Agent *agent = &rows[members[i]];
        bool is_oversized = agent->extent > cell_size / 2;
        if (!is_oversized) largest = maximum(largest, agent->extent);
        starts[bucket_of_member[i] = is_oversized ? buckets.count : bucket_of(&buckets, v3_xy(agent->eye))]++;
    }
    for (uint32_t bucket = 0, sum = grid->first; bucket <= buckets.count; bucket++)
        starts[bucket] = sum += starts[bucket];
    const Vec3 origin = grid->origin;
    for (uint32_t i = count; i-- > 0;)
        store_target(&grids->arrays, --starts[bucket_of_member[i]], &rows[members[i]], members[i], origin);
    grid->oversized = starts[buckets.count];
    grid->largest_extent = largest;
    return true;
}

bool pc_build_target_grid(TargetGrids *grids, Allocator *allocator, const AgentTable *agents,
                          const ObserverClasses *classes, uint32_t set, const GridNeeds *needs) {
    TargetGrid *grid = &grids->grids[set];
    const Agent *rows = agents->rows.at;
    const uint32_t count = classes->sets[set].count, *members = classes->members.at + classes->sets[set].first;
    PC_ZERO(*grid);
    grid->first = classes->sets[set].first;
    grid->end = grid->oversized = grid->first + count;
    grid->is_sorted = count > LARGEST_UNSORTED_SET;
    double usual_extent = count > 0 ? measure_typical_target(grid, rows, members, count) : 0;
    if (grid->is_sorted) {
        double cell_size = minimum(needs->longest_reach / CELLS_PER_REACH, PC_MAX_COORDINATE);
        bool has_short_searches =
            needs->stops_early || needs->longest_reach > minimum(2 * needs->shortest_reach, PC_MAX_COORDINATE);
        if (has_short_searches || needs->wants_spacing) grid->spacing = measure_spacing(rows, members, count);
        if (has_short_searches) {
            double for_shortest =
                needs->stops_early ? 0 : minimum(needs->shortest_reach / CELLS_PER_REACH, PC_MAX_COORDINATE);
            cell_size = minimum(cell_size, maximum(SPACINGS_PER_CELL * grid->spacing, for_shortest));
        }
        if (!sort_into_buckets(grids, allocator, grid, rows, members, maximum(cell_size, 4 * usual_extent)))
            return false;
    }
    for (uint32_t i = 0; i < count && !grid->is_sorted; i++) {
        store_target(&grids->arrays, grid->first + i, &rows[members[i]], members[i], grid->origin);
        grid->largest_extent = maximum(grid->largest_extent, rows[members[i]].extent);
    }
    grid->is_built = true;
    return true;
}

uint32_t pc_count_targets_near(const TargetGrids *grids, const TargetGrid *grid, const Agent *observer, uint32_t most) {
    PC_ASSERT(grid->is_built);
    if (!grid->is_sorted) return grid->end - grid->first;
    const double reach = (observer->vision->reach + grid->largest_extent) * (1 + 1e-6) +
                         4 * PC_SURFACE_EPSILON * v3_max_abs(observer->eye);
    const uint32_t *starts = grids->bucket_starts.at + grid->starts, bucket_count = grid->buckets.count;
    uint32_t count = grid->end - grid->oversized;
    for (BucketRuns runs = buckets_under(&grid->buckets, box2_around(v3_xy(observer->eye), reach));
         runs.count > 0 && count < most;
         runs.count--, runs.first = (runs.first + grid->buckets.stride) & (bucket_count - 1)) {
        const uint32_t end = runs.first + runs.length;
        if (end > bucket_count) count += starts[end - bucket_count] - starts[0];
        count += starts[end > bucket_count ? bucket_count : end] - starts[runs.first];
    }
    return count;
}
