/* Lines through a tile map, at a cost that depends on how many solid tiles are near them. */
#ifndef PERCEPTION_SHAPE_TILE_LINES_H
#define PERCEPTION_SHAPE_TILE_LINES_H

#include "shape/tiles.h"

/* Settles a line that cleanly misses every solid tile or cleanly enters one, without the cost of starting a trace. */
Occlusion pc_tiles_test_fast(const Tiles *tiles, const Vec3 *a, const Vec3 *b);

#define TILE_LINES_AT_ONCE 32

/* The same for several lines, which are given by their indexes in `from` and `to`. */
void pc_tiles_test_lines(const Tiles *tiles, const Vec3 *const *from, const Vec3 *const *to, const uint16_t *chosen,
                         uint32_t count, Occlusion *results);

typedef void TileTracer(const Tiles *tiles, Trace *trace, const Slab *z_slab, int column, int row);

/* Calls `trace_one` for each solid tile that may matter to a trace within a range of t. Returns false, having done
 * nothing, if the coordinates are too coarse for the size of a tile. */
bool pc_tiles_trace_near_line(const Tiles *tiles, Trace *trace, const Slab *z_slab, Interval range,
                              TileTracer *trace_one);

#endif
