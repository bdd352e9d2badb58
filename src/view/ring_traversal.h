/* Goes outward through a grid a ring of cells at a time, and cuts only what lies in the beams that are still open. */
#ifndef PERCEPTION_VIEW_RING_TRAVERSAL_H
#define PERCEPTION_VIEW_RING_TRAVERSAL_H

#include "view/slice.h"

/* Part of a visit to the scene. False if the grid must be searched some other way, as the eye is outside it or too
 * coarsely placed, or there are too many beams. */
bool pc_slice_grid_by_rings(Slicer *slicer, const Grid *grid);

#endif
