/* The agents of a world in order of age, with what an update reads of each packed into plain arrays.
 *
 * An agent's rank is its index in them. One that leaves makes a hole, and closing the holes renumbers the rest. */
#ifndef PERCEPTION_SENSE_ROSTER_H
#define PERCEPTION_SENSE_ROSTER_H

#include "sense/agent.h"

typedef struct Pose {
    Vec3 eye;
    const Vision *vision; /* NULL unless it has one and is active */
    uint32_t team;
    bool active;
    bool aware; /* it has awareness */
    bool plain; /* seen at its eye alone, in full, and with no body */
    bool has_body;
} Pose;

/* Roughly where a block of ranks stand and look, which is enough to cull by. */
typedef struct Gazes {
    float x[PC_BLOCK], y[PC_BLOCK], forward_x[PC_BLOCK], forward_y[PC_BLOCK], forward_z[PC_BLOCK];
} Gazes;

typedef struct Schedule {
    double period_start; /* it is due an interval after this; -HUGE_VAL until its first look */
    uint64_t last_look;  /* the number of an update; see pc_choose_observers */
} Schedule;

/* Active agents of one layer and team, so that an observer can pass over a whole army of its own. */
typedef struct Group {
    uint32_t layer, team, members;
} Group;

#define GROUP_COUNT 32
#define MIXED_GROUP 0 /* takes any agent when the other groups are all in use */
#define NO_GROUP 0xff

typedef struct Roster {
    ARRAY(Agent *) agents; /* NULL at a hole. Its count serves for the other arrays too */
    ARRAY(Pose) poses;
    ARRAY(Gazes) gazes;
    ARRAY(Schedule) schedules;
    ARRAY(uint8_t) group_of;
    uint32_t holes, aware_count;
    uint64_t agents_made;
    uint64_t changes;      /* of anything but eye and forward */
    uint32_t highest_team; /* that any agent has had */
    double largest_radius; /* likewise */
    Group groups[GROUP_COUNT];
} Roster;

void pc_roster_free(Roster *roster, Allocator *allocator);

/* Makes room for pc_roster_add. False when memory runs out. */
bool pc_roster_reserve(Roster *roster, Allocator *allocator);
void pc_roster_add(Roster *roster, Agent *agent, uint64_t update_number);

static inline void roster_follow(Roster *roster, const Agent *agent) {
    roster->poses.at[agent->rank].eye = agent_eye(agent);

    Gazes *gazes = &roster->gazes.at[agent->rank / PC_BLOCK];
    size_t lane = agent->rank % PC_BLOCK;
    gazes->x[lane] = (float)agent->position.x;
    gazes->y[lane] = (float)agent->position.y;
    gazes->forward_x[lane] = (float)agent->forward.x;
    gazes->forward_y[lane] = (float)agent->forward.y;
    gazes->forward_z[lane] = (float)agent->forward.z;
}

/* Copies all of an agent's fields that the arrays hold. */
void pc_roster_refresh(Roster *roster, const Agent *agent);

/* The agent is no longer active. */
void pc_roster_vacate(Roster *roster, Agent *agent);

/* Closing the holes takes two steps. Between them `agents.at[old]->rank` is the new rank for an old one. */
void pc_roster_renumber(Roster *roster);
void pc_roster_close_holes(Roster *roster);

#endif
