/* A copy of a table's rows and ignore lists, for a snapshot. */
#ifndef PERCEPTION_AGENT_SAVED_AGENTS_H
#define PERCEPTION_AGENT_SAVED_AGENTS_H

#include "agent/agent_table.h"

/* All zeros is a copy of an empty table. */
typedef struct SavedAgents {
    ARRAY(Agent) rows; /* each holds its sight points */
    bool has_sight_points;
    IdArray ignored; /* for each list: its agent, its obstacles, and an id that names nothing */
    uint32_t holes, body_count;
    uint64_t agents_made;
} SavedAgents;

void pc_saved_agents_free(SavedAgents *saved, Allocator *allocator);

/* Makes room for pc_save_agents. False when memory runs out. */
bool pc_reserve_saved_agents(SavedAgents *saved, Allocator *allocator, const AgentTable *table);
void pc_save_agents(SavedAgents *saved, Allocator *allocator, const AgentTable *table);

/* Puts the rows back, taking agents out of retirement where it must. None of them has been swept. Agents whose rows go
 * are removed, retired and released, and `retired` has room for them. */
void pc_restore_agents(AgentTable *table, Allocator *allocator, const SavedAgents *saved, Axes axes);

#endif
