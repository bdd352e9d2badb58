/* A grid of square tiles, each solid or free. */
#ifndef PERCEPTION_SHAPE_TILES_H
#define PERCEPTION_SHAPE_TILES_H

#include "shape/shape.h"
#include "shape/tile_bits.h"

/* Starts as a GridShape does. Followed in memory by one byte per tile, row by row, and then by the bytes of `bits`. */
typedef struct Tiles {
    Shape shape;
    GridLayout cells;
    double cells_per_unit;
    TileBits bits;
} Tiles;

size_t pc_tiles_bytes(int columns, int rows);

/* Copies one byte per tile from `solid`. The caller then sets the transform through ShapeType. */
void pc_tiles_init(Tiles *tiles, int columns, int rows, double cell_size, const uint8_t *solid);

void pc_tiles_set(Tiles *tiles, int column, int row, bool is_solid);

/* Emits the sides of one solid tile that border free space and face the eye, or are within `tolerance` of doing so. */
void pc_tiles_section_one(const Tiles *tiles, Section *section, int column, int row, double tolerance);

/* Non-zero where the tile is solid. */
static inline const uint8_t *tile_at(const Tiles *tiles, int column, int row) {
    PC_ASSERT(column >= 0 && column < tiles->cells.columns);
    PC_ASSERT(row >= 0 && row < tiles->cells.rows);
    return (const uint8_t *)(tiles + 1) + (size_t)row * (size_t)tiles->cells.columns + (size_t)column;
}

#endif
