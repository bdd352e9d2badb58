/* Collects the edges across which the top surface may change: outlines, edges of triangles, and grid lines that divide
 * a sphere into nearly flat squares. */
#ifndef PERCEPTION_PLACEMENT_SPLIT_EDGES_H
#define PERCEPTION_PLACEMENT_SPLIT_EDGES_H

#include "placement/footprint.h"
#include "placement/scratch.h"

/* Appends a shape's edges near the footprint to `scratch->split_edges`. False when memory runs out. */
bool pc_collect_split_edges(PlacementScratch *scratch, Allocator *allocator, const Footprint *footprint,
                            const Shape *shape);

#endif
