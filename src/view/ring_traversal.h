/* Traverses a grid outward from the eye, one square ring of cells at a time, and slices only what lies in the wedges
 * that are still open. */
#ifndef PERCEPTION_VIEW_RING_TRAVERSAL_H
#define PERCEPTION_VIEW_RING_TRAVERSAL_H

#include "view/slice.h"

/* Must be called during a visit to the scene. Returns false if the grid has to be searched some other way: the eye is
 * outside it, the eye's tolerance is too coarse for its cells, or there are too many open wedges. */
bool pc_slice_grid_by_rings(Slicer *slicer, const Grid *grid);

#endif
