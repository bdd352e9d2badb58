/* Keeps the min-max pyramid in step with the heights. */
#include "shape/terrain/height_field.h"

static size_t blocks_at_level(int cell_columns, int cell_rows, int level) {
    return (size_t)(((cell_columns - 1) >> level) + 1) * (size_t)(((cell_rows - 1) >> level) + 1);
}

size_t pc_terrain_layout_pyramid(Terrain *terrain, int columns, int rows) {
    size_t blocks = 0, level_blocks = 0;
    for (terrain->levels = 0; level_blocks != 1; blocks += level_blocks) {
        PC_ASSERT(terrain->levels < TERRAIN_MAX_LEVELS);
        terrain->level_start[++terrain->levels] = (uint32_t)blocks;
        level_blocks = blocks_at_level(columns - 1, rows - 1, terrain->levels);
    }
    return blocks;
}

/* The range of a block of level 1. Also raises `max_rise` to cover it. */
static HeightRange range_of_samples(Terrain *terrain, int block_column, int block_row) {
    const GridLayout *cells = &terrain->grid.cells;
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (int row = 2 * block_row; row <= least_of(2 * block_row + 2, cells->rows); row++) {
        for (int column = 2 * block_column; column <= least_of(2 * block_column + 2, cells->columns); column++) {
            low = minimum(low, *terrain_sample(terrain, column, row));
            high = maximum(high, *terrain_sample(terrain, column, row));
        }
    }
    terrain->max_rise = maximum(terrain->max_rise, high - low);
    HeightRange range = {(float)(low - fabs(low) * 2 * PC_FLOAT_ROUNDING - 1e-30),
                         (float)(high + fabs(high) * 2 * PC_FLOAT_ROUNDING + 1e-30)};
    return range;
}

static HeightRange range_of_children(const Terrain *terrain, int level, int column, int row) {
    const GridLayout *cells = &terrain->grid.cells;
    int below = level - 1, across = least_of(2 * column + 1, (cells->columns - 1) >> below) - 2 * column;
    const HeightRange *first = terrain_block(terrain, below, 2 * column, 2 * row);
    const HeightRange *last =
        terrain_block(terrain, below, 2 * column, least_of(2 * row + 1, (cells->rows - 1) >> below));
    return range_union(range_union(first[0], first[across]), range_union(last[0], last[across]));
}

void pc_terrain_update_pyramid(Terrain *terrain, CellRect cells) {
    PC_ASSERT(cells.first_column >= 0 && cells.last_column < terrain->grid.cells.columns);
    PC_ASSERT(cells.first_row >= 0 && cells.last_row < terrain->grid.cells.rows);
    for (int level = 1; level <= terrain->levels; level++) {
        for (int row = cells.first_row >> level; row <= cells.last_row >> level; row++) {
            for (int column = cells.first_column >> level; column <= cells.last_column >> level; column++) {
                *terrain_block(terrain, level, column, row) = level == 1
                                                                  ? range_of_samples(terrain, column, row)
                                                                  : range_of_children(terrain, level, column, row);
            }
        }
    }
}

void pc_terrain_set(Terrain *terrain, int column, int row, double height) {
    const GridLayout *cells = &terrain->grid.cells;
    PC_ASSERT(column >= 0 && column <= cells->columns && row >= 0 && row <= cells->rows);
    *terrain_sample(terrain, column, row) = height;
    pc_terrain_update_pyramid(terrain, cell_rect(column - (column > 0), row - (row > 0),
                                                 least_of(column, cells->columns - 1), least_of(row, cells->rows - 1)));
}
