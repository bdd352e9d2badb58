/* A world: a scene, its agents and lights, and what they perceive. */
#ifndef PERCEPTION_WORLD_WORLD_H
#define PERCEPTION_WORLD_WORLD_H

#include "agent/group.h"
#include "agent/proximity_grid.h"
#include "awareness/memory.h"
#include "base/history.h"
#include "base/running_sum.h"
#include "fog/fog_cache.h"
#include "hearing/hearing.h"
#include "light/light_pool.h"
#include "sight/contacts.h"
#include "sight/schedule.h"
#include "sight/team_sightings.h"
#include "world/event.h"
#include "world/library.h"

/* It points into itself, so it must stay where it was initialised. */
typedef struct World {
    Allocator allocator;
    const Library *library;
    NameTable teams;
    /* By team: its place in the order in which agents first joined teams, from 1, or 0 if none has. Events go by this
     * and not by a team's number, which a fog may have claimed earlier. */
    IndexArray team_ranks;
    uint32_t teams_joined;
    Scene scene;

    AgentTable agents;
    ProximityGrid proximity;
    uint32_t first_new_row;     /* agents from this row on have been in no update, so no contact names them */
    IndexArray pending_release; /* the indexes of removed agents that something may still name */
    Group *groups;              /* the first of a list, or NULL */
    uint64_t groups_made;

    LightPool lights;
    FogCaches fog_caches;

    Clock clock;
    Contacts contacts;
    TeamSightings team_sightings;
    PairMap team_counts; /* by a target's index and a team: how many contacts and team sightings they have */
    Memories memories;
    NoiseArray noises;     /* each holds a reference to its source */
    uint32_t noises_heard; /* how many at the start have been heard; they stay until their events are sent */

    ARRAY(Event) events;
    ARRAY(Arrival) arrivals; /* of the "hear" events; kept apart so that other events stay small */
    bool wants_events;

    struct Snapshot *snapshots;         /* the first of a list, or NULL */
    History history;                    /* has a moment for each snapshot: see world/edits.h */
    ARRAY(struct OldValue) old_values;  /* alongside its entries */
    RunningSum obstacle_sum, light_sum; /* see world/level_checksum.h */
    struct Recorder *recorder;          /* NULL until it is first recorded: see record/recorder.h */
} World;

void pc_world_init(World *world, Allocator allocator, const Library *library, Axes axes);

/* Frees all that the world holds, but not the World itself. */
void pc_world_destroy(World *world);

/* Gives an agent's body the agent's pose. The agent has one. */
void pc_world_move_body(World *world, const Agent *agent);

/* Call after changing the position, heading or forward of the agent in a row. */
PC_INLINE void world_agent_moved(World *world, uint32_t row) {
    agent_update_pose(&world->agents, row, world->scene.axes);
    proximity_follow(&world->proximity, &world->agents, row);
    if (world->agents.rows.at[row].body != NO_INDEX) pc_world_move_body(world, &world->agents.rows.at[row]);
}

/* Gives a team the next rank, unless it has one or is NO_TEAM. */
static inline void world_rank_team(World *world, uint32_t team) {
    PC_ASSERT(team == NO_TEAM || team < world->team_ranks.count);
    if (team != NO_TEAM && world->team_ranks.at[team] == 0) world->team_ranks.at[team] = ++world->teams_joined;
}

static inline void world_join_team(World *world, Agent *agent, uint32_t team) {
    agent->team = team;
    world_rank_team(world, team);
}

/* Call after the agent in a row is enabled, disabled or removed, or changes its layer, its team or a profile. */
void pc_world_agent_changed(World *world, uint32_t row);

/* `body` may be NULL, and is no other agent's. It does not move the body. */
void pc_world_set_body(World *world, Agent *agent, Obstacle *body);

/* Whether nothing in the world names a removed agent any more. */
bool pc_world_is_done_with(const World *world, const Agent *agent);

/* To retire a removed agent is to move it out of the rows, to where it can still be read. This retires the one in a row
 * if no contact can name it. There is room for one more retired agent. */
void pc_world_retire_if_new(World *world, uint32_t row);

/* Makes room for pc_world_retire_removed. False when memory runs out. */
bool pc_world_reserve_retired(World *world);

/* Retires every removed agent. For the end of an update, when no contact names one. */
void pc_world_retire_removed(World *world);

#endif
