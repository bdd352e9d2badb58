/* A hash of a world's state, for finding where two machines have drifted apart.
 *
 * It names an object by its age, and a layer, team or state by its text. Ids, rows and the numbers of names depend on
 * the collector, on queries and on other worlds, so none of them is hashed. Nor is anything that depends on whether the
 * game has handlers. */
#ifndef PERCEPTION_WORLD_CHECKSUM_H
#define PERCEPTION_WORLD_CHECKSUM_H

#include "world/world.h"

/* False when memory runs out. */
bool pc_compute_checksum(World *world, uint64_t *checksum);

#endif
