#include "agent/agent_table.h"

#include <float.h>

static float extent_of(const Agent *agent) {
    if (agent->visibility == 0) return EXTENT_INVISIBLE;
    if (!agent->sight_points && agent->radius == 0) return 0;
    double furthest = agent->sight_points ? agent->sight_points->furthest + fabs(agent->eye_height) : 0;
    return (float)maximum(maximum(agent->radius, furthest) * (1 + 1e-5), FLT_MIN);
}

void pc_agent_update_extent(AgentTable *table, Agent *agent) {
    agent->extent = extent_of(agent);
    table->largest_radius = maximum(table->largest_radius, agent->radius);
    table->has_visibility |= agent->visibility != 1;
}

void pc_agent_table_free(AgentTable *table, Allocator *allocator) {
    for (uint32_t i = 0; i < table->rows.count; i++) pc_sight_points_drop(allocator, table->rows.at[i].sight_points);
    for (uint32_t i = 0; i < table->retired.count; i++)
        pc_sight_points_drop(allocator, table->retired.at[i].sight_points);
    ARRAY_FREE(allocator, table->ids.slots);
    ARRAY_FREE(allocator, table->rows);
    ARRAY_FREE(allocator, table->retired);
    ARRAY_FREE(allocator, table->poses);
    pc_ignore_lists_free(&table->ignored, allocator);
}

bool pc_agent_table_reserve(AgentTable *table, Allocator *allocator) {
    return id_pool_reserve(&table->ids, allocator) && ARRAY_RESERVE_MORE(allocator, table->rows, 1) &&
           ARRAY_RESERVE(allocator, table->poses, table->rows.count / PC_BLOCK + 1);
}

Agent *pc_agent_table_add(AgentTable *table) {
    PC_ASSERT(table->rows.count < table->rows.capacity);
    uint32_t row = table->rows.count++;
    Agent *agent = &table->rows.at[row];
    PC_ZERO(*agent);
    if (row % PC_BLOCK == 0) PC_ZERO(table->poses.at[row / PC_BLOCK]);
    agent->index = id_pool_take(&table->ids, row).index;
    agent->number = ++table->agents_made;
    table->version++;
    return agent;
}

void pc_agent_table_retire(AgentTable *table, uint32_t row) {
    Agent *agent = &table->rows.at[row];
    PC_ASSERT(agent->removed && agent->index != NO_INDEX);
    table->ids.slots.at[agent->index].value = RETIRED_BIT + table->retired.count;
    ARRAY_PUT(table->retired, *agent);
    agent->index = NO_INDEX;
    agent->sight_points = NULL;
    table->holes++;
}

void pc_agent_table_renumber(AgentTable *table) {
    uint32_t next = 0;
    for (uint32_t row = 0; row < table->rows.count; row++) {
        if (table->rows.at[row].index != NO_INDEX) table->ids.slots.at[table->rows.at[row].index].value = next++;
    }
}

void pc_agent_table_close_holes(AgentTable *table, Axes axes) {
    uint32_t next = 0;
    for (uint32_t row = 0; row < table->rows.count; row++) {
        if (table->rows.at[row].index == NO_INDEX) continue;
        table->rows.at[next] = table->rows.at[row];
        agent_update_pose(table, next++, axes);
    }
    table->rows.count = next;
    table->holes = 0;
    table->version++;
}

void pc_agent_table_sweep(AgentTable *table, Allocator *allocator) {
    for (uint32_t position = table->retired.count; position-- > 0;) {
        Agent *agent = &table->retired.at[position];
        if (agent->is_marked || !agent->is_released) {
            agent->is_marked = false;
            continue;
        }
        AgentId id = agent_id(table, agent);
        pc_sight_points_drop(allocator, agent->sight_points);
        pc_ignore_lists_set(&table->ignored, agent->index, NULL, 0);
        *agent = table->retired.at[--table->retired.count];
        table->ids.slots.at[agent->index].value = RETIRED_BIT + position;
        id_pool_release(&table->ids, id);
    }
}

void pc_agent_table_validate(const AgentTable *table) {
    uint32_t holes = 0, bodies = 0;
    uint64_t number = 0;
    for (uint32_t row = 0; row < table->rows.count; row++) {
        const Agent *agent = &table->rows.at[row];
        PC_ASSERT(agent->number > number && !agent->is_released);
        number = agent->number;
        holes += agent->index == NO_INDEX;
        bodies += agent->body != NO_INDEX;
        PC_ASSERT(agent->index == NO_INDEX ? agent->removed : agent_row(table, agent->index) == row);
        PC_ASSERT(!agent->removed || !(agent->vision || agent->hearing || agent->awareness || agent->body));
        if (agent->removed) continue;
        PC_ASSERT(agent->extent == extent_of(agent) && agent->radius <= table->largest_radius);
        PC_ASSERT(v3_equal(agent->eye, agent_eye_at(agent, agent_position(agent), agent->eye_height)));
        PC_ASSERT(table->poses.at[row / PC_BLOCK].x[row % PC_BLOCK] == (float)agent->eye.x);
        PC_ASSERT(table->poses.at[row / PC_BLOCK].forward_y[row % PC_BLOCK] == (float)agent->forward.y);
    }
    PC_ASSERT(holes == table->holes && bodies == table->body_count);
    pc_ignore_lists_validate(&table->ignored, &table->ids);
    for (uint32_t position = 0; position < table->retired.count; position++) {
        const Agent *agent = &table->retired.at[position];
        PC_ASSERT(agent->removed && agent_by_id(table, agent_id(table, agent)) == agent);
        PC_ASSERT(!agent->is_released || agent->ref_count == 0);
    }
}
