#include "record/shape_copy.h"

#include "shape/mesh/mesh.h"
#include "shape/prism.h"
#include "shape/terrain/terrain.h"
#include "shape/tiles.h"

#define MOST_TERRAIN_CELLS 512 /* along a side of a copy */
#define HEIGHT_STEPS 64

void pc_shape_copy_free(ShapeCopy *copy, Allocator *allocator) {
    ARRAY_FREE(allocator, copy->text);
    ARRAY_FREE(allocator, copy->tiles);
    ARRAY_FREE(allocator, copy->heights);
}

static void put_outline(RecordMemory *memory, ByteArray *out, const Prism *prism) {
    pc_put_count(memory, out, prism->closed);
    pc_put_count(memory, out, prism->corner_count);
    for (uint32_t i = 0; i < prism->corner_count; i++) {
        put_real(memory, out, prism_points(prism)[i].x);
        put_real(memory, out, prism_points(prism)[i].y);
    }
}

static void put_mesh(RecordMemory *memory, ByteArray *out, const Mesh *mesh) {
    pc_put_count(memory, out, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) put_point(memory, out, mesh_vertices(mesh)[i]);
    pc_put_count(memory, out, mesh->triangle_count);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) pc_put_count(memory, out, mesh_indices(mesh)[i]);
}

/* Writes what never changes, and sets the size of the copy's grid. */
static void describe_shape(ShapeCopy *copy, RecordMemory *memory, const Obstacle *obstacle) {
    ByteArray *out = &copy->text;
    const Shape *shape = obstacle_shape(obstacle);
    const ShapeKind kind = shape->type->kind;
    pc_put_count(memory, out, kind);
    pc_put_count(memory, out, obstacle->serial + 1);
    if (kind == SHAPE_WALL || kind == SHAPE_POLYGON) put_outline(memory, out, (const Prism *)shape);
    if (kind == SHAPE_MESH) put_mesh(memory, out, (const Mesh *)shape);
    if (!kind_is_grid(kind)) return;
    const GridLayout *cells = shape_cells(shape);
    const int longer = cells->columns > cells->rows ? cells->columns : cells->rows, is_terrain = kind == SHAPE_TERRAIN;
    copy->stride = is_terrain ? (longer - 1) / MOST_TERRAIN_CELLS + 1 : 1;
    copy->columns = (cells->columns - 1) / copy->stride + 1 + is_terrain;
    copy->rows = (cells->rows - 1) / copy->stride + 1 + is_terrain;
    pc_put_count(memory, out, (uint64_t)copy->columns);
    pc_put_count(memory, out, (uint64_t)copy->rows);
    put_real(memory, out, cells->size * copy->stride);
}

/* `column` and `row` are the copy's. Its last sample may lie past the terrain's edge, and takes the height there. */
static int32_t current_cell(const ShapeCopy *copy, const Shape *shape, int column, int row) {
    if (shape->type->kind == SHAPE_TILES) return *tile_at((const Tiles *)shape, column, row);
    const GridLayout *cells = shape_cells(shape);
    column = column * copy->stride < cells->columns ? column * copy->stride : cells->columns;
    row = row * copy->stride < cells->rows ? row * copy->stride : cells->rows;
    const double steps =
        *terrain_sample((const Terrain *)shape, column, row) / (cells->size * copy->stride) * HEIGHT_STEPS;
    return (int32_t)rint(maximum(minimum(steps, INT32_MAX), -INT32_MAX));
}

static int32_t copied_cell(const ShapeCopy *copy, size_t cell) {
    return copy->heights.count > 0 ? copy->heights.at[cell] : copy->tiles.at[cell] != 0;
}

void pc_copy_shape(ShapeCopy *copy, RecordMemory *memory, const Obstacle *obstacle) {
    describe_shape(copy, memory, obstacle);
    const Shape *shape = obstacle_shape(obstacle);
    const size_t count = (size_t)copy->columns * (size_t)copy->rows;
    if (shape->type->kind == SHAPE_TILES)
        pc_put_bytes(memory, &copy->tiles, (const char *)tile_at((const Tiles *)shape, 0, 0), count);
    if (shape->type->kind != SHAPE_TERRAIN || !RECORD_RESERVE(memory, copy->heights, count)) return;
    for (int row = 0; row < copy->rows; row++) {
        for (int column = 0; column < copy->columns; column++)
            ARRAY_PUT(copy->heights, current_cell(copy, shape, column, row));
    }
}

static void refresh_copied_cell(const Capture *capture, ShapeCopy *copy, uint64_t key, const Obstacle *obstacle,
                                int column, int row) {
    const size_t cell = (size_t)row * (size_t)copy->columns + (size_t)column;
    const int32_t before = copied_cell(copy, cell), now = current_cell(copy, obstacle_shape(obstacle), column, row);
    if (before == now) return;
    const int64_t edit[] = {capture->clip->frame_count, (int64_t)key, (int64_t)cell, before, now};
    for (size_t i = 0; i < PC_COUNT(edit); i++)
        put_signed(capture->memory, &capture->clip->tracks[TRACK_CELLS], edit[i]);
    if (copy->heights.count > 0) {
        copy->heights.at[cell] = now;
    } else {
        copy->tiles.at[cell] = (char)now;
    }
}

void pc_refresh_cell(const Capture *capture, ShapeCopy *copy, uint64_t key, const Obstacle *obstacle, int column,
                     int row) {
    if (copy->columns == 0) return; /* the grid was removed, and another obstacle has its slot */
    column = (column + copy->stride - 1) / copy->stride;
    row = (row + copy->stride - 1) / copy->stride;
    if (column < copy->columns && row < copy->rows) refresh_copied_cell(capture, copy, key, obstacle, column, row);
}

void pc_refresh_cells(const Capture *capture, ShapeCopy *copy, uint64_t key, const Obstacle *obstacle) {
    for (int row = 0; row < copy->rows; row++) {
        for (int column = 0; column < copy->columns; column++)
            refresh_copied_cell(capture, copy, key, obstacle, column, row);
    }
}

/* Cells go in runs: the change from the run before, and the length. */
void pc_write_shape_copy(const ShapeCopy *copy, RecordMemory *memory, ByteArray *out) {
    const size_t count = (size_t)copy->tiles.count + copy->heights.count;
    int64_t last = 0;
    pc_put_bytes(memory, out, copy->text.at, copy->text.count);
    for (size_t start = 0, end = 1; start < count; start = end++) {
        const int32_t value = copied_cell(copy, start);
        while (end < count && copied_cell(copy, end) == value) end++;
        put_signed(memory, out, value - last);
        pc_put_count(memory, out, end - start);
        last = value;
    }
}
