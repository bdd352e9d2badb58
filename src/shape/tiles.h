/* A grid of square tiles, each solid or free. */
#ifndef PERCEPTION_SHAPE_TILES_H
#define PERCEPTION_SHAPE_TILES_H

#include "shape/shape.h"

/* Followed in memory by one byte per tile, row by row. */
typedef GridShape Tiles;

size_t pc_tiles_bytes(int columns, int rows);

/* The caller then sets every tile, and sets the transform through ShapeType. */
void pc_tiles_init(Tiles *tiles, int columns, int rows, double cell_size);

/* Non-zero where the tile is solid. */
static inline uint8_t *tile_at(const Tiles *tiles, int column, int row) {
    PC_ASSERT(column >= 0 && column < tiles->cells.columns);
    PC_ASSERT(row >= 0 && row < tiles->cells.rows);
    return (uint8_t *)(tiles + 1) + (size_t)row * (size_t)tiles->cells.columns + (size_t)column;
}

#endif
