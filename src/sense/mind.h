/* The part of an update that hears and remembers. It does nothing in a world with no noises and no awareness. */
#ifndef PERCEPTION_SENSE_MIND_H
#define PERCEPTION_SENSE_MIND_H

#include "sense/world.h"

/* Works out who hears what and makes room for what follows, given contacts.next. Gives the most events that it will
 * queue. False when memory runs out. */
bool pc_minds_prepare(World *world, size_t *events);

/* Call once the contacts are committed. Cannot fail. */
void pc_minds_commit(World *world, double dt);

#endif
