#include "shape/terrain/terrain.h"

static size_t blocks_at_level(int cell_columns, int cell_rows, int level) {
    return (size_t)(((cell_columns - 1) >> level) + 1) * (size_t)(((cell_rows - 1) >> level) + 1);
}

/* Returns the number of blocks in all. The top level has one. */
static size_t plan_pyramid(Terrain *terrain, int columns, int rows) {
    size_t blocks = 0, here = 0;
    for (terrain->levels = 0; here != 1; blocks += here) {
        terrain->level_start[++terrain->levels] = (uint32_t)blocks;
        here = blocks_at_level(columns - 1, rows - 1, terrain->levels);
    }
    return blocks;
}

size_t pc_terrain_bytes(int columns, int rows) {
    Terrain plan;
    return sizeof(Terrain) + (size_t)columns * (size_t)(rows + 2 * TERRAIN_SPARE_ROWS) * sizeof(double) +
           plan_pyramid(&plan, columns, rows) * sizeof(HeightRange);
}

static int smaller(int a, int b) { return a < b ? a : b; }

static HeightRange range_of_samples(Terrain *terrain, int block_column, int block_row) {
    const GridLayout *cells = &terrain->grid.cells;
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (int row = 2 * block_row; row <= smaller(2 * block_row + 2, cells->rows); row++) {
        for (int column = 2 * block_column; column <= smaller(2 * block_column + 2, cells->columns); column++) {
            low = minimum(low, *terrain_sample(terrain, column, row));
            high = maximum(high, *terrain_sample(terrain, column, row));
        }
    }
    terrain->steepest = maximum(terrain->steepest, high - low);
    HeightRange range = {(float)(low - fabs(low) * 2 * PC_FLOAT_ROUNDING - 1e-30),
                         (float)(high + fabs(high) * 2 * PC_FLOAT_ROUNDING + 1e-30)};
    return range;
}

static HeightRange range_of_children(const Terrain *terrain, int level, int column, int row) {
    const GridLayout *cells = &terrain->grid.cells;
    int below = level - 1, across = smaller(2 * column + 1, (cells->columns - 1) >> below) - 2 * column;
    const HeightRange *first = terrain_block(terrain, below, 2 * column, 2 * row);
    const HeightRange *last =
        terrain_block(terrain, below, 2 * column, smaller(2 * row + 1, (cells->rows - 1) >> below));
    return range_union(range_union(first[0], first[across]), range_union(last[0], last[across]));
}

void pc_terrain_update_ranges(Terrain *terrain, CellRect cells) {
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
    *terrain_sample(terrain, column, row) = height;
    pc_terrain_update_ranges(terrain, cell_rect(column - (column > 0), row - (row > 0),
                                                smaller(column, cells->columns - 1), smaller(row, cells->rows - 1)));
}

static bool terrain_top(const Shape *shape, Vec2 at, Surface *surface) {
    *surface = terrain_surface((const Terrain *)shape, at);
    return true;
}

static Location locate_in_terrain(const Shape *shape, Vec3 point) {
    Surface surface;
    terrain_top(shape, v3_xy(point), &surface);
    double tolerance = maximum(shape_tolerance(shape, point), PC_SURFACE_EPSILON * fabs(shape->position.z));
    Location location =
        location_at((point.z - surface.height) * surface.normal.z / v3_length(surface.normal), tolerance);
    return location == LOCATION_INSIDE && !box2_holds(box2_grown(shape->bounds, -tolerance), v3_xy(point))
               ? LOCATION_SURFACE
               : location;
}

/* A search that also turns down boxes whose heights are all on one side of a span. */
typedef struct HeightSearch {
    Search search;
    FaceSearch *faces;
    const Terrain *terrain;
} HeightSearch;

static bool heights_are_wanted(Search *search, Box2 box) {
    const HeightSearch *heights = (const HeightSearch *)search;
    const Shape *shape = &heights->terrain->grid.shape;
    const GridLayout *cells = &heights->terrain->grid.cells;
    HeightRange range = terrain_range(heights->terrain, cells_under(cells, box2_grown(box, -cells->size / 2)));
    return shape->position.z + range.high >= heights->faces->bottom &&
           shape->position.z + range.low <= heights->faces->top && search_wants(heights->faces->search, box);
}

static void terrain_faces(const Shape *shape, FaceSearch *faces) {
    const Terrain *terrain = (const Terrain *)shape;
    HeightSearch heights = {{faces->search->from, faces->search->area, heights_are_wanted}, faces, terrain};
    CellSearch walk;
    CellRect patch;
    pc_cell_search_start(&walk, &terrain->grid.cells, &heights.search, 4);
    while (pc_cell_search_next(&walk, &patch)) {
        for (int row = patch.first_row; row <= patch.last_row; row++) {
            for (int column = patch.first_column; column <= patch.last_column; column++) {
                Vec3 corners[] = {terrain_vertex(terrain, column, row), terrain_vertex(terrain, column + 1, row + 1),
                                  terrain_vertex(terrain, column + 1, row)};
                faces->face(faces, corners);
                corners[2] = terrain_vertex(terrain, column, row + 1);
                faces->face(faces, corners);
            }
        }
    }
}

/* Only what rises above the level blocks a level line, so a vertex right at it counts as below. */
typedef struct Contour {
    FaceSearch faces;
    Section *section;
    double above;
} Contour;

static void draw_contour(FaceSearch *faces, const Vec3 corners[3]) {
    const Contour *contour = (const Contour *)faces;
    Vec2 ends[2];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 a = corners[i], b = corners[(i + 1) % 3];
        if ((a.z > contour->above) != (b.z > contour->above))
            ends[count++] = edge_at_level(a, b, contour->section->level);
    }
    if (count == 2) contour->section->edge(contour->section, ends[0], ends[1]);
}

static void draw_cliff(const Contour *contour, Vec3 a, Vec3 b) {
    if (a.z <= contour->above && b.z <= contour->above) return;
    double level = contour->section->level;
    contour->section->edge(contour->section, a.z > contour->above ? v3_xy(a) : edge_at_level(a, b, level),
                           b.z > contour->above ? v3_xy(b) : edge_at_level(a, b, level));
}

/* The terrain's sides, which show only from outside it. */
static void draw_cliffs(const Terrain *terrain, const Contour *contour, double tolerance) {
    const GridLayout *cells = &terrain->grid.cells;
    Box2 inner = box2_grown(terrain->grid.shape.bounds, -tolerance);
    Vec2 eye = contour->section->search.from;
    CellRect near_cells = cells_under(cells, contour->section->search.area);
    if (eye.y <= inner.low.y || eye.y >= inner.high.y) {
        int row = eye.y <= inner.low.y ? 0 : cells->rows;
        for (int column = near_cells.first_column; column <= near_cells.last_column; column++) {
            draw_cliff(contour, terrain_vertex(terrain, column, row), terrain_vertex(terrain, column + 1, row));
        }
    }
    if (eye.x <= inner.low.x || eye.x >= inner.high.x) {
        int column = eye.x <= inner.low.x ? 0 : cells->columns;
        for (int row = near_cells.first_row; row <= near_cells.last_row; row++) {
            draw_cliff(contour, terrain_vertex(terrain, column, row), terrain_vertex(terrain, column, row + 1));
        }
    }
}

static void section_terrain(const Shape *shape, Section *section) {
    double level = section->level, tolerance = shape_tolerance(shape, v2_at_height(section->search.from, level));
    Contour contour = {
        {&section->search, level - tolerance, level + tolerance, draw_contour}, section, level + tolerance};
    draw_cliffs((const Terrain *)shape, &contour, GENTLEST_SLOPE * tolerance);
    terrain_faces(shape, &contour.faces);
}

static const ShapeType terrain_type = {SHAPE_TERRAIN,   place_grid,  pc_trace_terrain, locate_in_terrain,
                                       section_terrain, terrain_top, terrain_faces};

void pc_terrain_init(Terrain *terrain, int columns, int rows, double cell_size) {
    terrain->grid.shape.type = &terrain_type;
    terrain->grid.cells.size = cell_size;
    terrain->grid.cells.columns = columns - 1;
    terrain->grid.cells.rows = rows - 1;
    terrain->per_cell = 1 / cell_size;
    terrain->steepest = 0;
    plan_pyramid(terrain, columns, rows);
    size_t spare = TERRAIN_SPARE_ROWS * (size_t)columns * sizeof(double);
    memset(terrain_sample(terrain, 0, -TERRAIN_SPARE_ROWS), 0, spare);
    memset(terrain_sample(terrain, 0, rows), 0, spare);
}
