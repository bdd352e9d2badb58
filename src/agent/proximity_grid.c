#include "agent/proximity_grid.h"

#include "base/sample_bounds.h"

#define AGENTS_PER_CELL 2.0
#define LARGEST_CELL 6 /* in the usual distances between neighbours */

void pc_proximity_free(ProximityGrid *grid, Allocator *allocator) {
    ARRAY_FREE(allocator, grid->heads);
    ARRAY_FREE(allocator, grid->links);
    grid->is_built = false;
}

static void link_agent(ProximityGrid *grid, const Agent *agent, uint32_t row) {
    ProximityLink *links = grid->links.at, *link = &links[row];
    uint32_t bucket = agent_is_active(agent) ? bucket_of(&grid->buckets, v3_xy(agent->eye)) : PC_NONE;
    if (agent->in_side_view)
        grid->largest_eye_offset = maximum(grid->largest_eye_offset, fabs(agent->eye.y - agent->base));
    if (bucket == link->bucket) return;
    if (link->bucket != PC_NONE) {
        *(link->previous == PC_NONE ? &grid->heads.at[link->bucket] : &links[link->previous].next) = link->next;
        if (link->next != PC_NONE) links[link->next].previous = link->previous;
    }
    link->bucket = bucket;
    if (bucket == PC_NONE) return;
    link->previous = PC_NONE;
    link->next = grid->heads.at[bucket];
    if (link->next != PC_NONE) links[link->next].previous = row;
    grid->heads.at[bucket] = row;
}

void pc_proximity_relink(ProximityGrid *grid, const AgentTable *agents, uint32_t row) {
    if (row >= grid->links.capacity || grid->moves_left-- == 0) {
        grid->is_built = false;
    } else {
        link_agent(grid, &agents->rows.at[row], row);
    }
}

static double proximity_cell_size(const AgentTable *agents) {
    PointSample sample;
    sample.count = 0;
    for (uint32_t i = 0; i < SAMPLE_SIZE && i < agents->rows.count; i++) {
        const Agent *agent = &agents->rows.at[sample_index(i, agents->rows.count)];
        if (agent_is_active(agent)) sample_add(&sample, v3_xy(agent->eye));
    }
    if (sample.count == 0) return 1;
    /* Cells sized by the bounds would be far too large for crowds that stand far apart. */
    double largest = LARGEST_CELL * sample_spacing(&sample, agents->rows.count);
    return minimum(cell_side_for(sample_bounds(&sample), agents->rows.count / AGENTS_PER_CELL), largest);
}

bool pc_proximity_prepare(ProximityGrid *grid, Allocator *allocator, const AgentTable *agents) {
    if (grid->is_built) return true;
    uint32_t count = agents->rows.count;
    grid->buckets = spatial_hash_for(count / 2, proximity_cell_size(agents));
    if (!ARRAY_RESERVE(allocator, grid->heads, grid->buckets.count) ||
        !ARRAY_RESERVE(allocator, grid->links, (size_t)count + 1)) {
        return false;
    }
    memset(grid->heads.at, 0xff, grid->buckets.count * sizeof(uint32_t));
    memset(grid->links.at, 0xff, grid->links.capacity * sizeof(ProximityLink));
    grid->largest_eye_offset = 0;
    for (uint32_t row = 0; row < count; row++) link_agent(grid, &agents->rows.at[row], row);
    grid->moves_left = count / 2 + 16;
    grid->is_built = true;
    return true;
}

bool pc_proximity_find(const ProximityGrid *grid, const AgentTable *agents, const ProximityQuery *query,
                       Allocator *allocator, NearbyAgents *found) {
    PC_ASSERT(grid->is_built);
    const SpatialHash *buckets = &grid->buckets;
    double radius = with_tolerance(query->radius);
    double to_eyes = query->ignores_height ? radius : radius + grid->largest_eye_offset;
    BucketRuns runs = buckets_under(buckets, box2_around(v3_xy(query->centre), with_tolerance(to_eyes)));
    found->count = 0;
    for (; runs.count > 0; runs.count--, runs.first += buckets->stride) {
        for (uint32_t bucket = runs.first; bucket < runs.first + runs.length; bucket++) {
            uint32_t row = grid->heads.at[bucket & (buckets->count - 1)];
            for (; row != PC_NONE; row = grid->links.at[row].next) {
                Agent *agent = &agents->rows.at[row];
                Vec3 offset = v3_sub(query->ignores_height ? agent->eye : agent_position(agent), query->centre);
                if (query->ignores_height) offset.z = 0;
                double squared = v3_dot(offset, offset);
                if (squared > radius * radius || !layers_have(&query->layers, agent->layer)) continue;
                if (!ARRAY_PUSH(allocator, *found, sort_item(squared, row, agent))) return false;
            }
        }
    }
    return true;
}
