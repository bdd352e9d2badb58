/* The solid tiles of a map as bits, for finding the next solid one without looking at each free one. A strip is a
 * column or a row, and the bits are kept both ways so that those of any strip are consecutive. Each coarser level has
 * one bit per 8 x 8 bits of the level below, set if any of those is. */
#ifndef PERCEPTION_SHAPE_TILE_BITS_H
#define PERCEPTION_SHAPE_TILE_BITS_H

#include "base/bits.h"

#define TILE_LEVELS 4
#define TILE_LEVEL_SHIFT 3
#define TILES_PER_READ 56 /* what a word holds, wherever in a byte it starts */

/* The strips of axis 0 are the columns, and those of axis 1 are the rows. */
typedef struct TileBits {
    uint8_t *bytes[TILE_LEVELS][2];
    int strips[TILE_LEVELS][2]; /* how many each axis has, which is also the length of the other axis's strips */
} TileBits;

size_t pc_tile_bits_bytes(int columns, int rows);

/* Builds every level in `bytes`, from one byte per tile, row by row. */
void pc_tile_bits_init(TileBits *bits, uint8_t *bytes, const uint8_t *solid, int columns, int rows);

void pc_tile_bits_set(TileBits *bits, int column, int row, bool is_solid);

/* Consecutive cells of one strip, with both ends included. Empty if `first` is greater than `last`. */
typedef struct TileRun {
    int first, last;
} TileRun;

/* The bits from an index on, of which the lowest TILES_PER_READ are valid. */
PC_INLINE uint64_t tile_bits_from(const uint8_t *bytes, uint64_t at) {
    return word_from_bytes(bytes + at / 8) >> at % 8;
}

/* The bits of up to TILES_PER_READ cells at the start of a run. `flip` is 0 to find solid cells, or all ones to find
 * free ones. */
PC_INLINE uint64_t tile_run_bits(const TileBits *bits, int level, int axis, int strip, TileRun run, uint64_t flip) {
    PC_ASSERT(strip >= 0 && strip < bits->strips[level][axis]);
    PC_ASSERT(run.first >= 0 && run.first <= run.last && run.last < bits->strips[level][!axis]);
    uint32_t at = (uint32_t)(strip * bits->strips[level][!axis] + run.first);
    int count = run.last - run.first < TILES_PER_READ ? run.last - run.first + 1 : TILES_PER_READ;
    return (tile_bits_from(bits->bytes[level][axis], at) ^ flip) & (((uint64_t)1 << count) - 1);
}

/* The first cell of a run that is solid, or that is free. Past the run's last cell if there is none. */
PC_INLINE int first_tile_in_run(const TileBits *bits, int level, int axis, int strip, TileRun run, bool is_solid) {
    for (; run.first <= run.last; run.first += TILES_PER_READ) {
        uint64_t found = tile_run_bits(bits, level, axis, strip, run, is_solid ? 0 : UINT64_MAX);
        if (found) return run.first + (int)lowest_bit_of_64(found);
    }
    return run.last + 1;
}

/* The last solid tile of a run. Before the run's first tile if there is none. */
PC_INLINE int last_solid_in_run(const TileBits *bits, int axis, int strip, TileRun run) {
    for (; run.first <= run.last; run.last -= TILES_PER_READ) {
        TileRun end = {run.last - run.first >= TILES_PER_READ ? run.last + 1 - TILES_PER_READ : run.first, run.last};
        uint64_t found = tile_run_bits(bits, 0, axis, strip, end, 0);
        if (found) return end.first + (int)highest_bit(found);
    }
    return run.first - 1;
}

PC_INLINE bool run_has_solid(const TileBits *bits, int level, int axis, int strip, TileRun run) {
    for (; run.first <= run.last; run.first += TILES_PER_READ) {
        if (tile_run_bits(bits, level, axis, strip, run, 0)) return true;
    }
    return false;
}

#endif
