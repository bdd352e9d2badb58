/* The terrain's ShapeType: point queries, triangles and cross-sections. Lines are traced in trace.c. */
#include "shape/terrain/terrain.h"

#include "shape/terrain/segment.h"
#include "shape/terrain/trace.h"

size_t pc_terrain_bytes(int columns, int rows) {
    Terrain layout;
    return sizeof(Terrain) + (size_t)columns * (size_t)(rows + 2 * TERRAIN_PADDING_ROWS) * sizeof(double) +
           pc_terrain_layout_pyramid(&layout, columns, rows) * sizeof(HeightRange);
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
    return location == LOCATION_INSIDE && !box2_contains(box2_grown(shape->bounds, -tolerance), v3_xy(point))
               ? LOCATION_SURFACE
               : location;
}

/* Wraps the caller's search, and also rejects boxes whose heights are all above or all below the range that it asked
 * for. */
typedef struct HeightSearch {
    Search search;
    TriangleQuery *faces;
    const Terrain *terrain;
} HeightSearch;

static bool heights_are_wanted(Search *search, Box2 box) {
    const HeightSearch *heights = (const HeightSearch *)search;
    const Shape *shape = &heights->terrain->grid.shape;
    const GridLayout *cells = &heights->terrain->grid.cells;
    HeightRange range = terrain_range(heights->terrain, cells_under(cells, box2_grown(box, -cells->size / 2)));
    if (PC_FAST_PATHS && (shape->position.z + range.high < heights->faces->bottom ||
                          shape->position.z + range.low > heights->faces->top))
        return false;
    return search_wants(heights->faces->search, box);
}

static void terrain_faces(const Shape *shape, TriangleQuery *faces) {
    const Terrain *terrain = (const Terrain *)shape;
    HeightSearch heights = {{faces->search->from, faces->search->area, heights_are_wanted}, faces, terrain};
    CellSearch walk;
    CellRect block;
    pc_cell_search_start(&walk, &terrain->grid.cells, &heights.search, 4);
    while (pc_cell_search_next(&walk, &block)) {
        for (int row = block.first_row; row <= block.last_row; row++) {
            for (int column = block.first_column; column <= block.last_column; column++) {
                Vec3 corners[] = {terrain_vertex(terrain, column, row), terrain_vertex(terrain, column + 1, row + 1),
                                  terrain_vertex(terrain, column + 1, row)};
                faces->face(faces, corners);
                corners[2] = terrain_vertex(terrain, column, row + 1);
                faces->face(faces, corners);
            }
        }
    }
}

/* Turns triangles into the contour line at the height of a section. Only ground that rises above a horizontal line
 * blocks it, so a vertex right at that height counts as below. */
typedef struct Contour {
    TriangleQuery faces;
    Section *section;
    double above; /* the section's height plus the tolerance */
} Contour;

static void emit_contour_edge(TriangleQuery *faces, const Vec3 corners[3]) {
    const Contour *contour = (const Contour *)faces;
    Vec2 ends[2];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 a = corners[i], b = corners[(i + 1) % 3];
        if ((a.z > contour->above) != (b.z > contour->above))
            ends[count++] = edge_at_height(a, b, contour->section->level);
    }
    if (count == 2) contour->section->edge(contour->section, ends[0], ends[1]);
}

/* Emits the part of one border edge that is above the section's height. */
static void emit_border_edge(const Contour *contour, Vec3 a, Vec3 b) {
    if (a.z <= contour->above && b.z <= contour->above) return;
    double z = contour->section->level;
    contour->section->edge(contour->section, a.z > contour->above ? v3_xy(a) : edge_at_height(a, b, z),
                           b.z > contour->above ? v3_xy(b) : edge_at_height(a, b, z));
}

/* Emits the terrain's vertical sides, which can be seen only from outside it. */
static void emit_borders(const Terrain *terrain, const Contour *contour, double tolerance) {
    const GridLayout *cells = &terrain->grid.cells;
    Box2 inner = box2_grown(terrain->grid.shape.bounds, -tolerance);
    Vec2 eye = contour->section->search.from;
    CellRect near_cells = cells_under(cells, contour->section->search.area);
    if (eye.y <= inner.low.y || eye.y >= inner.high.y) {
        int row = eye.y <= inner.low.y ? 0 : cells->rows;
        for (int column = near_cells.first_column; column <= near_cells.last_column; column++) {
            emit_border_edge(contour, terrain_vertex(terrain, column, row), terrain_vertex(terrain, column + 1, row));
        }
    }
    if (eye.x <= inner.low.x || eye.x >= inner.high.x) {
        int column = eye.x <= inner.low.x ? 0 : cells->columns;
        for (int row = near_cells.first_row; row <= near_cells.last_row; row++) {
            emit_border_edge(contour, terrain_vertex(terrain, column, row), terrain_vertex(terrain, column, row + 1));
        }
    }
}

static void section_terrain(const Shape *shape, Section *section) {
    double z = section->level, tolerance = shape_tolerance(shape, v2_at_height(section->search.from, z));
    Contour contour = {{&section->search, z - tolerance, z + tolerance, emit_contour_edge}, section, z + tolerance};
    emit_borders((const Terrain *)shape, &contour, GENTLEST_SLOPE * tolerance);
    terrain_faces(shape, &contour.faces);
}

static const ShapeType terrain_type = {SHAPE_TERRAIN,   transform_grid, pc_trace_terrain, locate_in_terrain,
                                       section_terrain, terrain_top,    terrain_faces};

void pc_terrain_init(Terrain *terrain, int columns, int rows, double cell_size) {
    PC_ASSERT(columns >= 2 && rows >= 2 && cell_size > 0);
    terrain->grid.shape.type = &terrain_type;
    terrain->grid.cells.size = cell_size;
    terrain->grid.cells.columns = columns - 1;
    terrain->grid.cells.rows = rows - 1;
    terrain->inverse_cell_size = 1 / cell_size;
    terrain->max_rise = 0;
    pc_terrain_layout_pyramid(terrain, columns, rows);
    size_t padding_bytes = TERRAIN_PADDING_ROWS * (size_t)columns * sizeof(double);
    memset(terrain_sample(terrain, 0, -TERRAIN_PADDING_ROWS), 0, padding_bytes);
    memset(terrain_sample(terrain, 0, rows), 0, padding_bytes);
}

/* From the box's centre, the ground can rise no faster than along the steepest edges of the cells under the box. */
bool pc_terrain_is_under(const Terrain *terrain, Box3 box) {
    const Shape *shape = &terrain->grid.shape;
    const Vec2 size = v2_scale(box2_size(box.area), terrain->inverse_cell_size), centre = box2_centre(box.area);
    if (v2_max_abs(size) > 2 || !box2_contains(shape->bounds, box.area.low) ||
        !box2_contains(shape->bounds, box.area.high))
        return false;
    const CellRect cells = cells_under(&terrain->grid.cells, box.area);
    const int stride = terrain_stride(terrain);
    Vec2 steepest = v2(0, 0);
    for (int row = cells.first_row; row <= cells.last_row; row++) {
        for (int column = cells.first_column; column <= cells.last_column; column++) {
            const double *first = terrain_sample(terrain, column, row), *second = first + stride;
            steepest.x = maximum(steepest.x, maximum(fabs(first[1] - first[0]), fabs(second[1] - second[0])));
            steepest.y = maximum(steepest.y, maximum(fabs(second[0] - first[0]), fabs(second[1] - first[1])));
        }
    }
    const double largest = maximum(maximum(box2_max_abs(shape->bounds), fabs(shape->position.z)), box3_max_abs(box));
    const double highest = terrain_surface(terrain, centre).height + v2_dot(steepest, size) / 2;
    return box.bottom > highest + terrain_error_bound(terrain, PC_SURFACE_EPSILON * largest);
}
