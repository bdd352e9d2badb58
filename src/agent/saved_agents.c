#include "agent/saved_agents.h"

static void drop_saved_sight_points(SavedAgents *saved, Allocator *allocator) {
    for (uint32_t row = 0; saved->has_sight_points && row < saved->rows.count; row++)
        pc_sight_points_drop(allocator, saved->rows.at[row].sight_points);
    saved->has_sight_points = false;
}

void pc_saved_agents_free(SavedAgents *saved, Allocator *allocator) {
    drop_saved_sight_points(saved, allocator);
    ARRAY_FREE(allocator, saved->rows);
    ARRAY_FREE(allocator, saved->ignored);
}

bool pc_reserve_saved_agents(SavedAgents *saved, Allocator *allocator, const AgentTable *table) {
    return ARRAY_RESERVE(allocator, saved->rows, table->rows.count) &&
           ARRAY_RESERVE(allocator, saved->ignored, (size_t)table->ignored.ids.count + table->ignored.count);
}

static void save_ignore_lists(SavedAgents *saved, const AgentTable *table) {
    const IgnoreLists *lists = &table->ignored;
    saved->ignored.count = 0;
    for (uint32_t agent = 0; lists->count > 0 && agent < lists->starts.count; agent++) {
        const ObstacleId *list = ignore_list_of(lists, agent);
        if (!list) continue;
        ARRAY_PUT(saved->ignored, id_pool_at(&table->ids, agent));
        for (; list->index != NO_INDEX; list++) ARRAY_PUT(saved->ignored, *list);
        ARRAY_PUT(saved->ignored, no_id());
    }
}

void pc_save_agents(SavedAgents *saved, Allocator *allocator, const AgentTable *table) {
    drop_saved_sight_points(saved, allocator);
    ARRAY_COPY(saved->rows, table->rows);
    for (uint32_t row = 0; row < table->rows.count; row++)
        saved->has_sight_points |= sight_points_hold(table->rows.at[row].sight_points) != NULL;
    save_ignore_lists(saved, table);
    saved->holes = table->holes;
    saved->body_count = table->body_count;
    saved->agents_made = table->agents_made;
}

/* It needs no memory: the table once held all these lists together, and its arrays never shrink. */
static void restore_ignore_lists(AgentTable *table, const SavedAgents *saved) {
    IgnoreLists *lists = &table->ignored;
    lists->ids.count = lists->starts.count = lists->count = 0;
    for (uint32_t at = 0, length = 0; at < saved->ignored.count; at += length + 2) {
        const Id *agent = &saved->ignored.at[at];
        length = ignore_list_length(agent + 1);
        if (id_pool_has(&table->ids, *agent)) pc_ignore_lists_set(lists, agent->index, agent + 1, length);
    }
}

/* Empties the rows, so that the saved ones can be copied over them. Each saved agent drops its present sight points,
 * and its id is pointed at its saved row. The agents that were not saved are removed and retired. */
static void clear_rows_for(AgentTable *table, Allocator *allocator, const SavedAgents *saved) {
    IdSlot *slots = table->ids.slots.at;
    for (uint32_t row = 0; row < saved->rows.count; row++) {
        const uint32_t index = saved->rows.at[row].index;
        if (index == NO_INDEX) continue;
        Agent *agent = agent_at(table, index);
        if (agent->sight_points) pc_sight_points_drop(allocator, agent->sight_points);
        if (slots[index].value & RETIRED_BIT) {
            *agent = table->retired.at[--table->retired.count];
            slots[agent->index].value = slots[index].value;
        } else {
            agent->index = NO_INDEX;
            table->holes++;
        }
        slots[index].value = row;
    }
    for (uint32_t row = 0; table->holes < table->rows.count; row++) {
        Agent *agent = &table->rows.at[row];
        if (agent->index == NO_INDEX) continue;
        agent_mark_removed(agent);
        agent->body = NO_INDEX;
        agent_release(agent);
        pc_agent_table_retire(table, row);
    }
}

void pc_restore_agents(AgentTable *table, Allocator *allocator, const SavedAgents *saved, Axes axes) {
    clear_rows_for(table, allocator, saved);
    ARRAY_COPY(table->rows, saved->rows);
    for (uint32_t row = 0; row < table->rows.count; row++) {
        sight_points_hold(table->rows.at[row].sight_points);
        agent_update_pose(table, row, axes);
    }
    restore_ignore_lists(table, saved);
    table->holes = saved->holes;
    table->body_count = saved->body_count;
    table->agents_made = saved->agents_made;
    table->version++;
}
