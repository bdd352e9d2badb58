/* Compares an update's new contacts with the old, for the events of sight and the teams' counts. */
#ifndef PERCEPTION_WORLD_SIGHT_EVENTS_H
#define PERCEPTION_WORLD_SIGHT_EVENTS_H

#include "world/context.h"

/* Lists in the context the contacts that end and those that begin, and makes room to commit them. Gives the most events
 * that they can bring. False when memory runs out. */
bool pc_compare_contacts(World *world, Context *context, size_t *events);

/* Queues "leave", "enter", "hide" and "reveal", and gives the world its new contacts. It cannot fail. */
void pc_commit_contacts(World *world, Context *context);

#endif
