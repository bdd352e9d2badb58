/* Measures ground made of any mix of shapes, which may overlap or leave holes. */
#ifndef PERCEPTION_PLACEMENT_GROUND_SUBDIVIDE_H
#define PERCEPTION_PLACEMENT_GROUND_SUBDIVIDE_H

#include "placement/ground_stats.h"

/* Measures the whole top surface under the footprint, except for cliffs. False when memory runs out. */
bool pc_measure_by_subdivision(const GroundQuery *query, PlacementScratch *scratch, Allocator *allocator);

#endif
