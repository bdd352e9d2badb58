#include "shape/tile_bits.h"

#define TILE_BLOCK_SIDE (1 << TILE_LEVEL_SHIFT)

static int strips_at_level(int tiles, int level) { return ((tiles - 1) >> TILE_LEVEL_SHIFT * level) + 1; }

/* Includes spare bytes, since a read takes eight. */
static size_t bytes_at_level(int columns, int rows, int level) {
    return (size_t)strips_at_level(columns, level) * (size_t)strips_at_level(rows, level) / 8 + 8;
}

size_t pc_tile_bits_bytes(int columns, int rows) {
    size_t bytes = 0;
    for (int level = 0; level < TILE_LEVELS; level++) bytes += 2 * bytes_at_level(columns, rows, level);
    return bytes;
}

/* Returns whether the bit changed. */
static bool write_tile_bit(TileBits *bits, int level, int column, int row, bool is_set) {
    uint32_t in_column = (uint32_t)(column * bits->strips[level][1] + row);
    uint32_t in_row = (uint32_t)(row * bits->strips[level][0] + column);
    if ((bits->bytes[level][1][in_row / 8] >> in_row % 8 & 1) == is_set) return false;
    bits->bytes[level][0][in_column / 8] ^= (uint8_t)(1u << in_column % 8);
    bits->bytes[level][1][in_row / 8] ^= (uint8_t)(1u << in_row % 8);
    return true;
}

/* Whether any bit is set in the block of 8 x 8 that holds a cell. */
static bool tile_block_has_solid(const TileBits *bits, int level, int column, int row) {
    TileRun run = {column & -TILE_BLOCK_SIDE, column | (TILE_BLOCK_SIDE - 1)};
    if (run.last >= bits->strips[level][0]) run.last = bits->strips[level][0] - 1;
    for (int at = row & -TILE_BLOCK_SIDE; at <= (row | (TILE_BLOCK_SIDE - 1)) && at < bits->strips[level][1]; at++) {
        if (run_has_solid(bits, level, 1, at, run)) return true;
    }
    return false;
}

void pc_tile_bits_set(TileBits *bits, int column, int row, bool is_solid) {
    PC_ASSERT(column >= 0 && column < bits->strips[0][0]);
    PC_ASSERT(row >= 0 && row < bits->strips[0][1]);
    for (int level = 0; level < TILE_LEVELS && write_tile_bit(bits, level, column, row, is_solid); level++) {
        if (!is_solid && tile_block_has_solid(bits, level, column, row)) return;
        column >>= TILE_LEVEL_SHIFT;
        row >>= TILE_LEVEL_SHIFT;
    }
}

void pc_tile_bits_init(TileBits *bits, uint8_t *bytes, const uint8_t *solid, int columns, int rows) {
    PC_ASSERT(columns > 0 && rows > 0 && (double)columns * rows <= INT32_MAX);
    memset(bytes, 0, pc_tile_bits_bytes(columns, rows));
    for (int level = 0; level < TILE_LEVELS; level++) {
        for (int axis = 0; axis < 2; axis++) {
            bits->strips[level][axis] = strips_at_level(axis == 0 ? columns : rows, level);
            bits->bytes[level][axis] = bytes;
            bytes += bytes_at_level(columns, rows, level);
        }
    }
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            if (*solid++) pc_tile_bits_set(bits, column, row, true);
        }
    }
}
