/* Working memory for placement queries. It is kept between queries, so that they seldom allocate. */
#ifndef PERCEPTION_PLACEMENT_SCRATCH_H
#define PERCEPTION_PLACEMENT_SCRATCH_H

#include "placement/ground.h"

/* An edge across which the top surface may change, in the footprint's local space. */
typedef struct SplitEdge {
    Vec2 p, q;
    const Shape *shape;
    double grid_spacing; /* for a grid line of a sphere, the spacing of that grid; otherwise 0 */
} SplitEdge;

/* All zero bytes is a valid empty scratch. `grounds` and `split_edges` are stacks, with a run of entries per level of
 * subdivision. */
typedef struct PlacementScratch {
    ObstacleList obstacles;       /* all that are near the footprint */
    ObstacleList grounds;         /* those that may be on top in a patch */
    ARRAY(SplitEdge) split_edges; /* the edges that cross a patch */
} PlacementScratch;

/* Frees the arrays, and leaves the scratch empty and usable. */
void pc_placement_scratch_free(PlacementScratch *scratch, Allocator *allocator);

#endif
