/* Measures the ground in the common case where it is a single terrain. */
#ifndef PERCEPTION_PLACEMENT_GROUND_TERRAIN_H
#define PERCEPTION_PLACEMENT_GROUND_TERRAIN_H

#include "placement/ground_stats.h"

/* Returns false, and measures nothing, unless the only ground under the footprint is one terrain. */
bool pc_measure_lone_terrain(const GroundQuery *query);

#endif
