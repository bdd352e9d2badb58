/* A world: a scene, its agents, and what they perceive. */
#ifndef PERCEPTION_SENSE_WORLD_H
#define PERCEPTION_SENSE_WORLD_H

#include "view/scan.h"
#include "placement/ground_stats.h"
#include "view/view.h"
#include "sense/census.h"
#include "sense/contacts.h"
#include "sense/events.h"
#include "sense/memory.h"
#include "sense/nearby.h"
#include "sense/tour.h"

typedef struct QueryScratch {
    Polygon2 outline;
    ScanScratch scan;
    PlacementScratch site;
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
    PairMap tally; /* how many observers of a team see a target */
    Memories memories;
    Noises noises;
    uint32_t newcomers_from; /* agents of this rank and above have been in no update, so have no contacts */
    ARRAY(Agent *) departed; /* removed, but perhaps still named by a contact or an event */

    EventArray events;
    bool wants_events; /* set by the owner; without it an update queues none */

    /* An update's scratch space, kept so that a steady one allocates nothing. */
    Census census;
    Shift shift;
    Tour tour;
    CandidateArray candidates;
    ARRAY(float) sort_keys;
    IndexArray lost, gained, bands;
    ARRAY(SortItem) by_distance;

    /* And that of queries; the second is for those made from inside the game's raycast. */
    Envelope horizon;
    QueryScratch scratch[2];
} World;

/* `unaware` is its maker's name for the lowest state of awareness. */
void pc_world_init(World *world, Allocator allocator, Axes axes, uint32_t unaware);

/* Leaves an empty world. The agents and obstacles are their maker's to free. */
void pc_world_free(World *world);

/* Makes room to add or remove one agent. False when memory runs out. */
bool pc_world_reserve(World *world);

void pc_world_add_agent(World *world, Agent *agent);

/* Its memories have been forgotten. True if the world has released it at once; otherwise pc_world_release will. */
bool pc_world_remove_agent(World *world, Agent *agent);

/* Once all events have been sent, hands back the handles of the removed agents that nothing names any more, and of the
 * data of noises that have been heard. */
void pc_world_release(World *world, void (*release)(void *context, uint32_t handle), void *context);

/* There is room for it. */
void pc_world_add_noise(World *world, Noise noise);

/* Ends the observer's memory of a target, or with none all its memories. False when memory runs out. */
bool pc_world_forget(World *world, Agent *observer, const Agent *target);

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
