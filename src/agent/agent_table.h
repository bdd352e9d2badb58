/* Owns the agents of a world, and finds them by id.
 *
 * Agents lie in rows in order of age, so comparing two rows compares their ages. A removed agent is retired: it moves
 * to a side list, where it can still be read, and leaves a hole. Closing the holes renumbers the rows. A pointer to an
 * agent is valid only until one is added, retired or swept. */
#ifndef PERCEPTION_AGENT_AGENT_TABLE_H
#define PERCEPTION_AGENT_AGENT_TABLE_H

#include "agent/agent.h"
#include "agent/ignore_lists.h"
#include "base/id_pool.h"

#define RETIRED_BIT 0x80000000u

/* Roughly where eight rows stand and look, which is enough to cull by. */
typedef struct PoseBlock {
    float x[PC_BLOCK], y[PC_BLOCK], forward_x[PC_BLOCK], forward_y[PC_BLOCK];
} PoseBlock;

/* All zeros is an empty table. */
typedef struct AgentTable {
    IdPool ids; /* the value of a slot is a row, or RETIRED_BIT plus a position in `retired` */
    ARRAY(Agent) rows, retired;
    ARRAY(PoseBlock) poses;
    IgnoreLists ignored;
    uint32_t holes;
    uint32_t body_count; /* agents that have one */
    uint64_t agents_made;
    bool side_view; /* eye height and pitch go up the screen, and not along z */

    /* Goes up when rows are added or renumbered, and when an agent's layer, team, profiles or being active changes.
     * What is worked out from those alone can be kept for as long as this stays the same. */
    uint64_t version;
    double largest_radius; /* that any agent has had */
    bool has_visibility;   /* some agent has had a visibility other than 1 */
} AgentTable;

/* PC_NONE for an agent that has been retired. */
static inline uint32_t agent_row(const AgentTable *table, uint32_t index) {
    uint32_t value = table->ids.slots.at[index].value;
    return value & RETIRED_BIT ? PC_NONE : value;
}

static inline Agent *agent_at(const AgentTable *table, uint32_t index) {
    PC_ASSERT(index != NO_INDEX && index < table->ids.slots.count);
    uint32_t value = table->ids.slots.at[index].value;
    return value & RETIRED_BIT ? &table->retired.at[value - RETIRED_BIT] : &table->rows.at[value];
}

static inline Agent *agent_by_id(const AgentTable *table, AgentId id) {
    PC_ASSERT(id_pool_has(&table->ids, id));
    return agent_at(table, id.index);
}

static inline AgentId agent_id(const AgentTable *table, const Agent *agent) {
    return id_pool_at(&table->ids, agent->index);
}

static inline uint32_t row_of(const AgentTable *table, const Agent *agent) {
    PC_ASSERT(agent_row(table, agent->index) != PC_NONE);
    return (uint32_t)(agent - table->rows.at);
}

static inline AgentId id_in_row(const AgentTable *table, uint32_t row) {
    PC_ASSERT(row < table->rows.count);
    return agent_id(table, &table->rows.at[row]);
}

/* The obstacles that an agent looks through, as a Filter takes them; or NULL. */
static inline const ObstacleId *ignored_by(const AgentTable *table, const Agent *agent) {
    return ignore_list_of(&table->ignored, agent->index);
}

void pc_agent_table_free(AgentTable *table, Allocator *allocator);

/* Makes room for pc_agent_table_add. False when memory runs out. */
bool pc_agent_table_reserve(AgentTable *table, Allocator *allocator);

/* Returns a new row that is all zeros but for its index and number. */
Agent *pc_agent_table_add(AgentTable *table);

/* Call after changing an agent's radius, sight points, eye height or visibility. */
void pc_agent_update_extent(AgentTable *table, Agent *agent);

/* Call after changing the position, heading, forward or sight points of the agent in a row. */
PC_INLINE void agent_update_pose(AgentTable *table, uint32_t row, Axes axes) {
    PC_ASSERT(row < table->rows.count);
    Agent *agent = &table->rows.at[row];
    PoseBlock *poses = &table->poses.at[row / PC_BLOCK];
    size_t lane = row % PC_BLOCK;
    poses->x[lane] = (float)agent->eye.x;
    poses->y[lane] = (float)agent->eye.y;
    poses->forward_x[lane] = (float)agent->forward.x;
    poses->forward_y[lane] = (float)agent->forward.y;
    if (agent->sight_points) pc_agent_place_sight_points(agent, axes);
}

/* Moves a removed agent from its row into `retired`, where the caller has made room. */
void pc_agent_table_retire(AgentTable *table, uint32_t row);

/* Closing the holes takes two steps. Between them, agent_row(table, rows.at[old].index) is the new row for an old one.
 */
void pc_agent_table_renumber(AgentTable *table);
void pc_agent_table_close_holes(AgentTable *table, Axes axes);

/* Frees the retired agents that are released and not marked, and clears the marks. */
void pc_agent_table_sweep(AgentTable *table, Allocator *allocator);

/* Asserts that the ids, the rows and what is worked out from them agree. */
void pc_agent_table_validate(const AgentTable *table);

#endif
