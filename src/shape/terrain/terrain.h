/* The terrain shape: a height field that is solid below its surface. This is the header for code outside this
 * folder. */
#ifndef PERCEPTION_SHAPE_TERRAIN_TERRAIN_H
#define PERCEPTION_SHAPE_TERRAIN_TERRAIN_H

#include "shape/terrain/height_field.h"

/* `columns` and `rows` count samples, not cells. After pc_terrain_init the caller fills in the heights, calls
 * pc_terrain_update_pyramid, and sets the transform through ShapeType. */
size_t pc_terrain_bytes(int columns, int rows);
void pc_terrain_init(Terrain *terrain, int columns, int rows, double cell_size);

/* True only if a small box, in world space, is well above the ground. It may be false even so. */
bool pc_terrain_is_under(const Terrain *terrain, Box3 box);

#endif
