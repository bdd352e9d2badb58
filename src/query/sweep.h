/* Goes outward through a grid a ring of cells at a time, and cuts only what lies in the beams that are still open. */
#ifndef PERCEPTION_QUERY_SWEEP_H
#define PERCEPTION_QUERY_SWEEP_H

#include "query/cut.h"

/* Part of a visit to the scene. False, with nothing done, if the eye is outside the grid or too coarsely placed. */
bool pc_sweep_grid(Cut *cut, const Grid *grid);

#endif
