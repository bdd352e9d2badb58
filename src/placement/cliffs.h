/* Finds cliffs: vertical faces of meshes. They cover no area of the ground, so subdividing a footprint never sees
 * them. */
#ifndef PERCEPTION_PLACEMENT_CLIFFS_H
#define PERCEPTION_PLACEMENT_CLIFFS_H

#include "placement/ground_stats.h"

/* Adds each exposed cliff inside the footprint to the statistics, as an infinite slope with no weight. */
void pc_measure_cliffs(const GroundQuery *query, const PlacementScratch *scratch);

#endif
