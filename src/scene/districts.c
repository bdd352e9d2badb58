#include "scene/districts.h"

#include "base/sample_bounds.h"
#include "scene/grid.h"
#include "shape/prism.h"

#define ENTRIES_PER_CELL 4.5 /* on average over the bulk of a level; measured best on Freedoom's */
/* A part of a level shares a grid whose cells are at most this many times too wide for it. */
#define LARGEST_CELL_RATIO 4
#define FEWEST_IN_DISTRICT 24 /* entries; fewer are quick enough in the tree */

#define LARGE_SAMPLE 768
#define NEIGHBOURS 4    /* a sample's scale is the distance to the last of this many nearest ones */
#define LINK_DISTANCE 3 /* in scales: two samples this near are in one cluster */

typedef struct EntrySample {
    Vec2 centre;
    double size;
    double scale_squared;
    uint32_t cluster; /* the first sample that is in it */
} EntrySample;

typedef struct Sampler {
    const ObstaclePool *pool;
    const IndexArray *enabled; /* positions in the pool's list; NULL if all are enabled */
} Sampler;

uint32_t pc_entries_of(const Obstacle *obstacle) {
    return obstacle_kind(obstacle) == SHAPE_WALL ? prism_edge_count((const Prism *)obstacle_shape(obstacle)) : 1;
}

/* A long wall counts as one obstacle, like a box. Its edges are spread over the times that it is picked. */
static EntrySample take_sample(const Sampler *sampler, uint32_t number) {
    uint32_t position = sample_index(number, sampler->enabled ? sampler->enabled->count : sampler->pool->count);
    const Obstacle *obstacle =
        pool_obstacle(sampler->pool, sampler->enabled ? sampler->enabled->at[position] : position);
    Box2 bounds = obstacle_shape(obstacle)->bounds;
    if (obstacle_kind(obstacle) == SHAPE_WALL) {
        const Prism *wall = (const Prism *)obstacle_shape(obstacle);
        uint32_t edge = sample_index(number, prism_edge_count(wall));
        bounds = box2_spanning(prism_corners(wall)[edge], prism_edge_end(wall, edge));
    }
    EntrySample sample = {box2_centre(bounds), v2_max_abs(box2_size(bounds)), 0, 0};
    return sample;
}

/* Some samples, and the entries that they stand for. */
typedef struct Cluster {
    PointSample points;
    Box2 bulk; /* around all but its outermost samples */
    double entries, usual_size;
} Cluster;

static void measure_cluster(Cluster *cluster, const EntrySample *samples, uint32_t count, uint32_t label,
                            double entries_each) {
    double sizes[SAMPLE_SIZE];
    cluster->points.count = 0;
    cluster->entries = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (samples[i].cluster != label) continue;
        cluster->entries += entries_each;
        if (cluster->points.count == SAMPLE_SIZE) continue;
        sizes[cluster->points.count] = samples[i].size;
        sample_add(&cluster->points, samples[i].centre);
    }
    PC_ASSERT(cluster->points.count > 0);
    PointSample sorted = cluster->points;
    sort_numbers(sizes, sorted.count);
    cluster->usual_size = sizes[sorted.count / 2];
    cluster->bulk = sample_bounds(&sorted);
}

/* A cell must be at least as large as a usual entry, far larger than the rounding of its coordinates, and large enough
 * for the grid to stay within GRID_MAX_SIDE. */
static double cell_size_for(Box2 bulk, double entries, double usual_size) {
    double size = maximum(cell_side_for(bulk, entries / ENTRIES_PER_CELL), usual_size);
    size = maximum(size, maximum(box2_max_abs(bulk) / 1e8, PC_MIN_CELL_SIZE));
    return maximum(size, v2_max_abs(box2_size(bulk)) * 4 / GRID_MAX_SIDE);
}

/* The district extends past the bulk by the bulk's own size on each side, for what the sample missed and what is added
 * later. */
static District district_for(const Cluster *cluster, Box2 extent) {
    double size = cell_size_for(cluster->bulk, cluster->entries, cluster->usual_size);
    Vec2 reach = v2_add(box2_size(cluster->bulk), v2(4 * size, 4 * size));
    Box2 area = box2_intersection(box2(v2_sub(cluster->bulk.low, reach), v2_add(cluster->bulk.high, reach)), extent);
    District district = {box2_grown(area, size), size};
    return district;
}

static bool one_grid_serves(const Cluster *all, const District *district, Box2 extent) {
    double spacing = sample_spacing(&all->points, (uint32_t)minimum(all->entries, UINT32_MAX));
    double needed = maximum(spacing * sqrt(ENTRIES_PER_CELL), all->usual_size);
    return box2_contains(district->area, extent.low) && box2_contains(district->area, extent.high) &&
           district->cell_size <= LARGEST_CELL_RATIO * needed;
}

static double gap_squared(const EntrySample *a, const EntrySample *b) {
    Vec2 gap = v2_sub(a->centre, b->centre);
    return v2_dot(gap, gap);
}

static void measure_scales(EntrySample *samples, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        double nearest[NEIGHBOURS + 1]; /* itself included, in rising order */
        for (int k = 0; k <= NEIGHBOURS; k++) nearest[k] = HUGE_VAL;
        for (uint32_t j = 0; j < count; j++) {
            double squared = gap_squared(&samples[i], &samples[j]);
            int at = NEIGHBOURS;
            if (squared >= nearest[at]) continue;
            for (; at > 0 && nearest[at - 1] > squared; at--) nearest[at] = nearest[at - 1];
            nearest[at] = squared;
        }
        samples[i].scale_squared = maximum(nearest[NEIGHBOURS], samples[i].size * samples[i].size);
    }
}

static void relabel(EntrySample *samples, uint32_t count, uint32_t old_label, uint32_t new_label) {
    for (uint32_t i = 0; i < count; i++) {
        if (samples[i].cluster == old_label) samples[i].cluster = new_label;
    }
}

/* Links by the smaller of two scales, so that a dense town does not join the sparse country around it. */
static void find_clusters(EntrySample *samples, uint32_t count) {
    measure_scales(samples, count);
    for (uint32_t i = 0; i < count; i++) {
        samples[i].cluster = i;
        for (uint32_t j = 0; j < i; j++) {
            double scale_squared = minimum(samples[i].scale_squared, samples[j].scale_squared);
            uint32_t own = samples[i].cluster, other = samples[j].cluster;
            if (gap_squared(&samples[i], &samples[j]) > LINK_DISTANCE * LINK_DISTANCE * scale_squared || own == other)
                continue;
            relabel(samples, i + 1, own > other ? own : other, own > other ? other : own);
        }
    }
}

/* Clusters that will share a grid. */
typedef struct ClusterGroup {
    uint32_t label;
    Box2 bulk;
    double entries, largest_cell; /* the largest cell size that suits all of them */
} ClusterGroup;

/* Puts a cluster in the first group whose cells would still suit all of its clusters. Returns that group, or NULL. */
static const ClusterGroup *join_group(ClusterGroup *groups, uint32_t count, const Cluster *cluster,
                                      double largest_cell) {
    for (ClusterGroup *group = groups; group < groups + count; group++) {
        ClusterGroup joined = {group->label, box2_union(group->bulk, cluster->bulk), group->entries + cluster->entries,
                               minimum(group->largest_cell, largest_cell)};
        if (cell_size_for(joined.bulk, joined.entries, 0) > joined.largest_cell) continue;
        *group = joined;
        return group;
    }
    return NULL;
}

static bool has_smaller_cells(const District *a, const District *b) { return a->cell_size < b->cell_size; }

DEFINE_SORT(sort_districts, District, has_smaller_cells)

/* Takes the clusters from the largest to the smallest. `order` has room for an item per sample. */
static void plan_from_clusters(EntrySample *samples, uint32_t count, SortItem *order, double entries_each, Box2 extent,
                               DistrictPlan *plan) {
    ClusterGroup groups[MAX_DISTRICTS];
    Cluster cluster;
    for (uint32_t i = 0; i < count; i++) order[i] = sort_item(0, i, NULL);
    for (uint32_t i = 0; i < count; i++) order[samples[i].cluster].key--;
    sort_items(order, count);
    plan->count = 0;
    for (uint32_t i = 0; i < count && order[i].key < 0; i++) {
        uint32_t label = (uint32_t)order[i].serial;
        measure_cluster(&cluster, samples, count, label, entries_each);
        bool is_large = i == 0 || (cluster.entries >= FEWEST_IN_DISTRICT && cluster.points.count > NEIGHBOURS);
        double largest_cell = LARGEST_CELL_RATIO * cell_size_for(cluster.bulk, cluster.entries, cluster.usual_size);
        const ClusterGroup *group = join_group(groups, plan->count, &cluster, is_large ? largest_cell : HUGE_VAL);
        if (group) {
            relabel(samples, count, label, group->label);
        } else if (is_large && plan->count < MAX_DISTRICTS) {
            ClusterGroup fresh = {label, cluster.bulk, cluster.entries, largest_cell};
            groups[plan->count++] = fresh;
        }
    }
    for (uint32_t i = 0; i < plan->count; i++) {
        measure_cluster(&cluster, samples, count, groups[i].label, entries_each);
        plan->districts[i] = district_for(&cluster, extent);
    }
    sort_districts(plan->districts, plan->count);
}

typedef struct LargeSample {
    EntrySample samples[LARGE_SAMPLE];
    SortItem order[LARGE_SAMPLE];
} LargeSample;

static bool plan_from_sampler(const Sampler *sampler, Allocator *allocator, double entries, Box2 extent,
                              DistrictPlan *plan) {
    EntrySample few[SAMPLE_SIZE];
    Cluster all;
    uint32_t count = (uint32_t)minimum(entries, SAMPLE_SIZE);
    for (uint32_t i = 0; i < count; i++) few[i] = take_sample(sampler, i);
    measure_cluster(&all, few, count, 0, entries / count);
    plan->districts[0] = district_for(&all, extent);
    plan->count = 1;
    if (entries < 2 * FEWEST_IN_DISTRICT || one_grid_serves(&all, &plan->districts[0], extent)) return true;

    LargeSample *large = (LargeSample *)allocate(allocator, sizeof(LargeSample));
    if (!large) return false;
    count = (uint32_t)clamped(entries / 8, count, LARGE_SAMPLE);
    for (uint32_t i = 0; i < count; i++) large->samples[i] = take_sample(sampler, i);
    find_clusters(large->samples, count);
    plan_from_clusters(large->samples, count, large->order, entries / count, extent, plan);
    deallocate(allocator, large, sizeof(LargeSample));
    return true;
}

bool pc_plan_districts(const ObstaclePool *pool, Allocator *allocator, const LevelSummary *level, DistrictPlan *plan) {
    PC_ASSERT(level->entries > 0);
    IndexArray enabled = {NULL, 0, 0};
    Sampler sampler = {pool, NULL};
    if (level->has_disabled) {
        if (!ARRAY_RESERVE(allocator, enabled, pool->count)) return false;
        for (uint32_t position = 0; position < pool->count; position++) {
            if (pool_obstacle(pool, position)->enabled) ARRAY_PUT(enabled, position);
        }
        sampler.enabled = &enabled;
    }
    bool had_memory = plan_from_sampler(&sampler, allocator, (double)level->entries, level->extent, plan);
    ARRAY_FREE(allocator, enabled);
    return had_memory;
}
