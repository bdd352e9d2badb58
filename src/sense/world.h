/* A world: a scene, its agents, and what they perceive. */
#ifndef PERCEPTION_SENSE_WORLD_H
#define PERCEPTION_SENSE_WORLD_H

#include "query/site.h"
#include "query/view.h"
#include "sense/census.h"
#include "sense/contacts.h"
#include "sense/events.h"
#include "sense/nearby.h"
#include "sense/schedule.h"
#include "sense/tally.h"

typedef struct QueryScratch {
    Outline outline;
    ARRAY(double) distances;
    SiteScratch site;
    uint32_t uses;
} QueryScratch;

/* It points into itself, so it must stay where it was initialised. */
typedef struct World {
    Allocator allocator;
    Scene scene;
    Roster roster;
    Nearby nearby;
    Clock clock;
    Contacts contacts;
    Tally tally;
    uint32_t newcomers_from; /* agents of this rank and above have been in no update, so have no contacts */
    ARRAY(Agent *) departed; /* removed, but perhaps still named by a contact or an event */

    EventArray events;
    bool wants_events; /* set by the owner; without it an update queues none */

    /* An update's scratch space, kept so that a steady one allocates nothing. */
    Census census;
    IndexArray due, candidates, lost, gained;

    /* And that of queries; the second is for those made from inside the game's raycast. */
    Horizon horizon;
    QueryScratch scratch[2];
} World;

void pc_world_init(World *world, Allocator allocator, Axes axes);

/* Leaves an empty world. The agents and obstacles are their maker's to free. */
void pc_world_free(World *world);

/* Makes room to add or remove one agent. False when memory runs out. */
bool pc_world_reserve(World *world);

void pc_world_add_agent(World *world, Agent *agent);

/* True if the world has released the agent at once. Otherwise pc_world_release_agents will, after an update. */
bool pc_world_remove_agent(World *world, Agent *agent);

/* Hands back each removed agent that nothing names any more. */
void pc_world_release_agents(World *world, void (*release)(void *context, const Agent *agent), void *context);

void pc_world_remove_obstacle(World *world, Obstacle *obstacle);

/* Call after writing an agent's position, heading or forward. */
void pc_world_agent_moved(World *world, const Agent *agent);

/* Call after writing any other field. A body is set with pc_agent_wear. */
void pc_world_agent_changed(World *world, const Agent *agent);

/* `body` may be NULL, and is no other agent's. */
void pc_agent_wear(Agent *agent, Obstacle *body);

/* For pc_world_update, once no contact names a removed agent. */
void pc_world_finish_removals(World *world);

#endif
