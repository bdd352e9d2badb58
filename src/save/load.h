/* Gives saved knowledge to the agents of a world, in place of their own. */
#ifndef PERCEPTION_SAVE_LOAD_H
#define PERCEPTION_SAVE_LOAD_H

#include "save/listed_agents.h"

/* Told of the `data` of each noise that is dropped. */
typedef void NoiseDataRelease(void *user, uint32_t data);

/* The list is as long as the saved one, and the names and teams have their numbers. False when memory runs out, with
 * the world unchanged. */
bool pc_load_knowledge(World *world, Context *context, const ListedAgents *listed, Knowledge *knowledge,
                       NoiseDataRelease *release, void *user);

#endif
