/* The part of the checksum that covers obstacles and lights. Each is hashed again only once it has changed. */
#ifndef PERCEPTION_WORLD_LEVEL_CHECKSUM_H
#define PERCEPTION_WORLD_LEVEL_CHECKSUM_H

#include "world/world.h"

/* Brings the totals of the world's two running sums up to date. They leave out bodies. False when memory runs out. */
bool pc_update_level_checksum(World *world);

/* For a body, which may move in every update. The sums are up to date. */
uint64_t pc_hash_obstacle(const World *world, const Obstacle *obstacle);

/* Call after changing a cell, with the value that it had. */
void pc_checksum_follow_cell(World *world, const Obstacle *obstacle, uint32_t cell, double before);

#endif
