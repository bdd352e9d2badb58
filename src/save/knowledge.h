/* What some agents know, as plain data that points into no world. It is the step between a world and the text of a
 * saved game, in both directions. Its arrays lie in one block of memory, which the host owns.
 *
 * Agents, names and teams are referred to by their position in these arrays, counting from 1. 0 is none. */
#ifndef PERCEPTION_SAVE_KNOWLEDGE_H
#define PERCEPTION_SAVE_KNOWLEDGE_H

#include "awareness/profile.h"
#include "base/name_table.h"

typedef struct SavedName {
    Name name;
    uint32_t number; /* not saved: before loading, the host sets it to the name's number in the library or the world */
} SavedName;

/* An agent of the game's list, or one that is gone or not listed but is still remembered. */
typedef struct SavedAgent {
    double period_start;
    uint32_t updates_since_look;

    /* Not saved. */
    uint32_t slot;  /* in the game's list, from 1; 0 if it is not listed */
    uint32_t row;   /* PC_NONE unless it is listed and in the world */
    uint64_t order; /* see agent_order */
} SavedAgent;

typedef struct SavedSighting {
    uint32_t observer, target, team;
    double strength;
} SavedSighting;

typedef struct SavedTeamSighting {
    uint32_t target, team;
} SavedTeamSighting;

typedef struct SavedMemory {
    uint32_t observer, target, state, sense;
    uint32_t state_is_old; /* 1 if the profile had lost this state, and no update had yet sent the event for that */
    double level, age, looked_at;
    Vec3 position, velocity;
} SavedMemory;

typedef struct SavedNoise {
    uint32_t source, source_team, source_layer;
    Vec3 position;
    double range, level;
} SavedNoise;

/* A "state" event that has not been sent. */
typedef struct SavedChange {
    uint32_t observer, target, new_state, old_state;
} SavedChange;

typedef struct Knowledge {
    double now;
    uint64_t updates, last_unbudgeted;
    uint32_t phases_given;

    ARRAY(char) name_bytes;   /* of all the teams and then all the names, in order */
    ARRAY(SavedName) teams;   /* in the order in which agents first joined them */
    ARRAY(SavedName) names;   /* of states and layers */
    ARRAY(SavedAgent) agents; /* oldest first */
    IndexArray list;          /* the agent in each slot of the game's list */

    ARRAY(SavedSighting) sightings; /* by observer, then target */
    ARRAY(SavedTeamSighting) team_sightings;
    ARRAY(SavedMemory) memories; /* by observer, then target; those with no target last, oldest first */
    ARRAY(SavedNoise) noises;
    ARRAY(SavedChange) changes;
} Knowledge;

/* How large the block must be for the capacities of the arrays. */
uint64_t pc_knowledge_bytes(const Knowledge *knowledge);

/* Points the arrays into a block of that size, which is aligned for a double. They are then empty. */
void pc_knowledge_use_block(Knowledge *knowledge, void *block);

#endif
