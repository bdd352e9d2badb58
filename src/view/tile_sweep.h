/* Slices a tile map by casting shadows, so that only the tiles that the eye may see reach the sink. */
#ifndef PERCEPTION_VIEW_TILE_SWEEP_H
#define PERCEPTION_VIEW_TILE_SWEEP_H

#include "shape/tiles.h"
#include "view/slice.h"

/* Returns false, having done nothing, if the coordinates are too coarse for the size of a tile, or if a plain search of
 * the map is quicker. */
bool pc_sweep_tiles(Slicer *slicer, const Tiles *tiles);

#endif
