/* A terrain's data: a grid of height samples, and a min-max pyramid over them. Each cell is two triangles that share
 * the diagonal from its first corner (least x and y). In "cell space", x and y are measured in cells from the terrain's
 * position, and z in world units from it. */
#ifndef PERCEPTION_SHAPE_TERRAIN_HEIGHT_FIELD_H
#define PERCEPTION_SHAPE_TERRAIN_HEIGHT_FIELD_H

#include "base/bits.h"
#include "shape/shape.h"

#define TERRAIN_MAX_LEVELS 21

/* Rows of zeros before and after the heights, so that a kernel may read just past the border. */
#define TERRAIN_PADDING_ROWS 3

/* The lowest and highest heights in a block of cells, rounded outward to floats. */
typedef struct HeightRange {
    float low, high;
} HeightRange;

/* Followed in memory by the heights, row by row, and then the pyramid. Level n of the pyramid has a HeightRange per
 * block of 2^n by 2^n cells, and its top level is one block. There is one more sample than there are cells along each
 * axis. Heights are relative to `position`. */
typedef struct Terrain {
    GridShape grid;
    double inverse_cell_size; /* one over the cell size */
    double max_rise;          /* bounds the height difference of adjacent samples; never shrinks */
    int levels;
    uint32_t level_start[TERRAIN_MAX_LEVELS + 1]; /* index of each level's first block; levels start at 1 */
} Terrain;

/* Sets `levels` and `level_start` for a terrain of this many samples. Returns the total number of blocks. */
size_t pc_terrain_layout_pyramid(Terrain *terrain, int columns, int rows);

/* Brings the pyramid up to date with the heights of these cells. */
void pc_terrain_update_pyramid(Terrain *terrain, CellRect cells);

/* Sets one sample, and updates the pyramid. */
void pc_terrain_set(Terrain *terrain, int column, int row, double height);

static inline int terrain_stride(const Terrain *terrain) { return terrain->grid.cells.columns + 1; }

static inline double *terrain_sample(const Terrain *terrain, int column, int row) {
    PC_ASSERT(column >= 0 && column <= terrain->grid.cells.columns);
    PC_ASSERT(row >= -TERRAIN_PADDING_ROWS && row <= terrain->grid.cells.rows + 1 + TERRAIN_PADDING_ROWS);
    return (double *)(terrain + 1) + (ptrdiff_t)(row + TERRAIN_PADDING_ROWS) * terrain_stride(terrain) + column;
}

static inline HeightRange *terrain_block(const Terrain *terrain, int level, int column, int row) {
    PC_ASSERT(level >= 1 && level <= terrain->levels);
    PC_ASSERT(column >= 0 && column <= (terrain->grid.cells.columns - 1) >> level);
    PC_ASSERT(row >= 0 && row <= (terrain->grid.cells.rows - 1) >> level);
    HeightRange *pyramid =
        (HeightRange *)terrain_sample(terrain, 0, terrain->grid.cells.rows + 1 + TERRAIN_PADDING_ROWS);
    return pyramid + terrain->level_start[level] +
           (size_t)row * (size_t)(((terrain->grid.cells.columns - 1) >> level) + 1) + column;
}

static inline HeightRange range_union(HeightRange a, HeightRange b) {
    HeightRange both = {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
    return both;
}

/* A range that contains every height in these cells. It is read from at most four blocks, so it also covers some cells
 * around them. */
PC_INLINE HeightRange terrain_range(const Terrain *terrain, CellRect cells) {
    int level = 1 + (int)highest_bit(
                        (uint64_t)((cells.last_column - cells.first_column) | (cells.last_row - cells.first_row) | 1));
    level = level < terrain->levels ? level : terrain->levels;
    const HeightRange *first = terrain_block(terrain, level, cells.first_column >> level, cells.first_row >> level);
    const HeightRange *last = terrain_block(terrain, level, cells.first_column >> level, cells.last_row >> level);
    int across = (cells.last_column >> level) - (cells.first_column >> level);
    return range_union(range_union(first[0], first[across]), range_union(last[0], last[across]));
}

/* The plane of one of a cell's two triangles. */
typedef struct Facet {
    int column, row;
    double corner; /* the height at the cell's first corner */
    Vec2 rise;     /* change of height per cell */
} Facet;

/* The triangle at a point in cell space. Outside the grid, the nearest cell is used. */
PC_INLINE Facet terrain_facet(const Terrain *terrain, Vec2 cell_xy) {
    Facet facet;
    facet.column = nearest_cell(cell_xy.x, terrain->grid.cells.columns);
    facet.row = nearest_cell(cell_xy.y, terrain->grid.cells.rows);
    const double *first = terrain_sample(terrain, facet.column, facet.row);
    int stride = terrain_stride(terrain), above_diagonal = cell_xy.y - facet.row > cell_xy.x - facet.column;
    double middle = first[above_diagonal * (stride - 1) + 1];
    const double rises[] = {middle - first[0], first[stride + 1] - middle};
    facet.corner = first[0];
    facet.rise = v2(rises[above_diagonal], rises[!above_diagonal]);
    return facet;
}

static inline double facet_height(const Facet *facet, Vec2 cell_xy) {
    return facet->corner + (cell_xy.x - facet->column) * facet->rise.x + (cell_xy.y - facet->row) * facet->rise.y;
}

/* The clearance of a point in cell space: how far above the ground it is, or negative if below. */
PC_INLINE double terrain_clearance(const Terrain *terrain, Vec3 point) {
    Facet facet = terrain_facet(terrain, v3_xy(point));
    return point.z - facet_height(&facet, v3_xy(point));
}

static inline Vec3 facet_normal(const Terrain *terrain, const Facet *facet) {
    return v3(-facet->rise.x, -facet->rise.y, terrain->grid.cells.size);
}

/* The height and normal at a point, all in world space. */
PC_INLINE Surface terrain_surface(const Terrain *terrain, Vec2 at) {
    Vec2 cell_xy = cells_coordinates(&terrain->grid.cells, at);
    Facet facet = terrain_facet(terrain, cell_xy);
    Surface surface = {terrain->grid.shape.position.z + facet_height(&facet, cell_xy), facet_normal(terrain, &facet)};
    return surface;
}

/* A sample as a point in world space. */
static inline Vec3 terrain_vertex(const Terrain *terrain, int column, int row) {
    return v2_at_height(cells_corner(&terrain->grid.cells, column, row),
                        terrain->grid.shape.position.z + *terrain_sample(terrain, column, row));
}

#endif
