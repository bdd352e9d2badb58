/* Copies what some agents know out of a world. */
#ifndef PERCEPTION_SAVE_GATHER_H
#define PERCEPTION_SAVE_GATHER_H

#include "save/listed_agents.h"

/* Sets capacities that are enough for any list of this length, and clears all else. */
void pc_size_knowledge(const World *world, uint32_t list_length, Knowledge *knowledge);

/* `knowledge` has those capacities, and a block. False when memory runs out. */
bool pc_gather_knowledge(const World *world, Context *context, const ListedAgents *listed, Knowledge *knowledge);

#endif
