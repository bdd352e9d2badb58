/* A height field, solid below. Each cell is two triangles that share the diagonal from its first corner. */
#ifndef PERCEPTION_SHAPE_TERRAIN_TERRAIN_H
#define PERCEPTION_SHAPE_TERRAIN_TERRAIN_H

#include "shape/shape.h"

#define TERRAIN_MAX_LEVELS 21
#define TERRAIN_SPARE_ROWS 3

/* Rounded outward. */
typedef struct HeightRange {
    float low, high;
} HeightRange;

/* Followed in memory by its heights, row by row, then by a pyramid of their ranges over blocks of 2, 4, 8... cells a
 * side. There is one more sample than there are cells each way. Heights are measured from `position`. Before and after
 * the heights are a few rows of zeros, so that a kernel may read just past the border. */
typedef struct Terrain {
    GridShape grid;
    double per_cell; /* one over the cell size */
    double steepest; /* no two samples side by side have ever differed by more */
    int levels;
    uint32_t level_start[TERRAIN_MAX_LEVELS + 1]; /* from level 1 */
} Terrain;

/* These two count samples. The caller then fills the heights, calls pc_terrain_update_ranges and places the shape. */
size_t pc_terrain_bytes(int columns, int rows);
void pc_terrain_init(Terrain *terrain, int columns, int rows, double cell_size);

/* Brings the pyramid up to date with the heights of these cells. */
void pc_terrain_update_ranges(Terrain *terrain, CellRect cells);
void pc_terrain_set(Terrain *terrain, int column, int row, double height);

static inline int terrain_stride(const Terrain *terrain) { return terrain->grid.cells.columns + 1; }

static inline double *terrain_sample(const Terrain *terrain, int column, int row) {
    return (double *)(terrain + 1) + (ptrdiff_t)(row + TERRAIN_SPARE_ROWS) * terrain_stride(terrain) + column;
}

static inline HeightRange *terrain_block(const Terrain *terrain, int level, int column, int row) {
    HeightRange *pyramid = (HeightRange *)terrain_sample(terrain, 0, terrain->grid.cells.rows + 1 + TERRAIN_SPARE_ROWS);
    return pyramid + terrain->level_start[level] +
           (size_t)row * (size_t)(((terrain->grid.cells.columns - 1) >> level) + 1) + column;
}

static inline HeightRange range_union(HeightRange a, HeightRange b) {
    HeightRange both = {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
    return both;
}

/* Holds every height in these cells, and some round them. */
PC_INLINE HeightRange terrain_range(const Terrain *terrain, CellRect cells) {
    int level = 1 + (int)highest_bit(
                        (uint64_t)((cells.last_column - cells.first_column) | (cells.last_row - cells.first_row) | 1));
    level = level < terrain->levels ? level : terrain->levels;
    const HeightRange *first = terrain_block(terrain, level, cells.first_column >> level, cells.first_row >> level);
    const HeightRange *last = terrain_block(terrain, level, cells.first_column >> level, cells.last_row >> level);
    int across = (cells.last_column >> level) - (cells.first_column >> level);
    return range_union(range_union(first[0], first[across]), range_union(last[0], last[across]));
}

/* The triangle at a place that is measured in cells. */
typedef struct Facet {
    int column, row;
    double corner; /* the height at the cell's first corner */
    Vec2 rise;     /* across one cell */
} Facet;

PC_INLINE Facet terrain_facet(const Terrain *terrain, Vec2 place) {
    Facet facet;
    facet.column = nearest_cell(place.x, terrain->grid.cells.columns);
    facet.row = nearest_cell(place.y, terrain->grid.cells.rows);
    const double *first = terrain_sample(terrain, facet.column, facet.row);
    int stride = terrain_stride(terrain), by_row = place.y - facet.row > place.x - facet.column;
    double middle = first[by_row * (stride - 1) + 1];
    const double rises[] = {middle - first[0], first[stride + 1] - middle};
    facet.corner = first[0];
    facet.rise = v2(rises[by_row], rises[!by_row]);
    return facet;
}

static inline double facet_height(const Facet *facet, Vec2 place) {
    return facet->corner + (place.x - facet->column) * facet->rise.x + (place.y - facet->row) * facet->rise.y;
}

/* How far above the ground a point is. Its x and y are in cells, and its z from the terrain's position. */
PC_INLINE double terrain_clearance(const Terrain *terrain, Vec3 point) {
    Facet facet = terrain_facet(terrain, v3_xy(point));
    return point.z - facet_height(&facet, v3_xy(point));
}

static inline Vec3 facet_normal(const Terrain *terrain, const Facet *facet) {
    return v3(-facet->rise.x, -facet->rise.y, terrain->grid.cells.size);
}

PC_INLINE Surface terrain_surface(const Terrain *terrain, Vec2 at) {
    Vec2 place = cells_coordinates(&terrain->grid.cells, at);
    Facet facet = terrain_facet(terrain, place);
    Surface surface = {terrain->grid.shape.position.z + facet_height(&facet, place), facet_normal(terrain, &facet)};
    return surface;
}

static inline Vec3 terrain_vertex(const Terrain *terrain, int column, int row) {
    return v2_at_height(cells_corner(&terrain->grid.cells, column, row),
                        terrain->grid.shape.position.z + *terrain_sample(terrain, column, row));
}

/* What floats can prove about a line that is over the terrain from end to end, without the cost of starting a trace. */
Occlusion pc_terrain_test_fast(const Terrain *terrain, const Vec3 *a, const Vec3 *b);

void pc_trace_terrain(const Shape *shape, Trace *trace);

#endif
