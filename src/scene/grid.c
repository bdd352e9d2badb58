#include "scene/grid.h"

#include "shape/prism.h"

/* Past these, the tree does better. */
#define MOST_BLOCKS_IN_CELL 24
#define LONGEST_EDGE 48    /* cells, in x plus y */
#define LARGEST_BOUNDS 64  /* cells covered by an obstacle that is listed whole */
#define CELLS_PER_EDGE 256 /* covered by a wall's bounds, which a removal searches */

bool pc_grid_lay_out(Grid *grid, Allocator *allocator, Box2 area, double cell_size) {
    area = box2_grown(area, 2 * cell_size);
    int columns = 1 + nearest_cell(box2_size(area).x / cell_size, GRID_MAX_SIDE);
    int rows = 1 + nearest_cell(box2_size(area).y / cell_size, GRID_MAX_SIDE);
    size_t cell_count = (size_t)columns * (size_t)rows;
    if (!ARRAY_RESERVE(allocator, grid->heads, cell_count) || !ARRAY_RESERVE(allocator, grid->blocks, 1)) return false;

    memset(grid->heads.at, 0, cell_count * sizeof(uint32_t));
    PC_ZERO(grid->blocks.at[0]);
    grid->blocks.at[0].holds_edges = true;
    grid->blocks.count = 1;
    grid->free_block = 0;
    grid->cells.origin = area.low;
    grid->cells.size = cell_size;
    grid->cells.columns = columns;
    grid->cells.rows = rows;
    grid->cells_per_unit = 1 / cell_size;
    grid->last_place = v2(columns - 1, rows - 1);
    grid->longest = 0;
    grid->rounding = PC_FLOAT_ROUNDING * (columns > rows ? columns : rows);
    grid->tallest = maximum(box2_max_abs(cells_bounds(&grid->cells)), 4096 * cell_size);
    grid->tolerance = 2 * PC_SURFACE_EPSILON * grid->tallest / cell_size;
    return true;
}

void pc_grid_free(Grid *grid, Allocator *allocator) {
    ARRAY_FREE(allocator, grid->heads);
    ARRAY_FREE(allocator, grid->blocks);
    PC_ZERO(*grid);
}

typedef struct GridEntry {
    Vec2 middle, half;
    Obstacle *obstacle;
    uint32_t edge;
    bool is_edge;
} GridEntry;

/* A block of the cell with a free lane of the right kind, or NULL. */
static GridBlock *block_with_room(Grid *grid, Allocator *allocator, uint32_t *head, bool for_edge) {
    int length = 0;
    uint32_t last = 0;
    for (uint32_t at = *head; at; at = grid->blocks.at[at].next, length++) {
        if (grid->blocks.at[at].holds_edges == for_edge && grid->blocks.at[at].used != 0xff)
            return &grid->blocks.at[at];
        last = at;
    }
    if (length >= MOST_BLOCKS_IN_CELL) return NULL;

    uint32_t fresh = grid->free_block;
    if (fresh) {
        grid->free_block = grid->blocks.at[fresh].next;
    } else {
        if (!ARRAY_RESERVE_MORE(allocator, grid->blocks, 1)) return NULL;
        fresh = grid->blocks.count++;
    }
    *(last ? &grid->blocks.at[last].next : head) = fresh;
    PC_ZERO(grid->blocks.at[fresh]);
    grid->blocks.at[fresh].holds_edges = for_edge;
    return &grid->blocks.at[fresh];
}

static bool is_along_an_axis(Vec2 p, Vec2 q) { return p.x == q.x || p.y == q.y; }

static bool is_certain(const Obstacle *obstacle) {
    ShapeKind kind = obstacle_kind(obstacle);
    if (obstacle->opacity < 1 || obstacle_shape(obstacle)->height > 0) return false;
    if (kind != SHAPE_BOX) return kind == SHAPE_WALL;
    const Vec2 *corners = prism_corners((const Prism *)obstacle_shape(obstacle));
    return is_along_an_axis(corners[0], corners[1]) && is_along_an_axis(corners[1], corners[2]); /* it is its bounds */
}

static bool list_entry(Grid *grid, Allocator *allocator, CellRect rect, const GridEntry *entry) {
    bool certain = is_certain(entry->obstacle);
    for (int row = rect.first_row; row <= rect.last_row; row++) {
        for (int column = rect.first_column; column <= rect.last_column; column++) {
            if (!grid_lists_in(entry->obstacle, column, row)) continue;
            GridBlock *block = block_with_room(grid, allocator, grid_head(grid, column, row), entry->is_edge);
            if (!block) return false;
            unsigned lane = lowest_bit(~(uint32_t)block->used);
            block->x[lane] = (float)entry->middle.x;
            block->y[lane] = (float)entry->middle.y;
            block->half_x[lane] = (float)entry->half.x;
            block->half_y[lane] = (float)entry->half.y;
            block->edge[lane] = (uint16_t)entry->edge;
            block->obstacle[lane] = entry->obstacle;
            block->used = (uint8_t)(block->used | 1u << lane);
            block->certain = (uint8_t)(block->certain | (unsigned)certain << lane);
        }
    }
    return true;
}

static bool list_edges(Grid *grid, Allocator *allocator, Obstacle *obstacle) {
    const Prism *wall = (const Prism *)obstacle_shape(obstacle);
    if (prism_edge_count(wall) > UINT16_MAX) return false;
    for (uint32_t edge = 0; edge < prism_edge_count(wall); edge++) {
        Vec2 p = prism_corners(wall)[edge], q = prism_edge_end(wall, edge);
        Vec2 half = v2_scale(v2_sub(q, p), grid->cells_per_unit / 2);
        GridEntry entry = {v2_add(grid_coordinates(grid, p), half), half, obstacle, edge, true};
        double length = fabs(half.x) + fabs(half.y);
        if (2 * length > LONGEST_EDGE) return false;
        grid->longest = maximum(grid->longest, length);

        CellWalk walk = pc_cell_walk(&grid->cells, p, q, GRID_PADDING * grid->cells.size);
        CellRect strip;
        while (cell_walk_next(&walk, &strip)) {
            if (!list_entry(grid, allocator, strip, &entry)) return false;
        }
    }
    return true;
}

static bool list_whole(Grid *grid, Allocator *allocator, Obstacle *obstacle, CellRect rect) {
    Box2 bounds = obstacle_shape(obstacle)->bounds;
    Vec2 half = v2_scale(box2_size(bounds), grid->cells_per_unit / 2);
    GridEntry entry = {grid_coordinates(grid, box2_centre(bounds)), half, obstacle, 0, false};
    grid->longest = maximum(grid->longest, half.x + half.y);
    return list_entry(grid, allocator, rect, &entry);
}

bool pc_grid_insert(Grid *grid, Allocator *allocator, Obstacle *obstacle) {
    if (grid->cells.columns == 0) return false;
    const Shape *shape = obstacle_shape(obstacle);
    CellRect rect = cells_under(&grid->cells, box2_grown(shape->bounds, GRID_PADDING * grid->cells.size));
    if (rect.first_column == 0 || rect.last_column == grid->cells.columns - 1) return false;
    if (rect.first_row == 0 || rect.last_row == grid->cells.rows - 1) return false;

    bool is_wall = shape->type->kind == SHAPE_WALL;
    uint32_t covered = (uint32_t)((rect.last_column - rect.first_column + 1) * (rect.last_row - rect.first_row + 1));
    if (covered > (is_wall ? CELLS_PER_EDGE * prism_edge_count((const Prism *)shape) : LARGEST_BOUNDS)) return false;

    obstacle->place.cells[0] = (uint16_t)rect.first_column;
    obstacle->place.cells[1] = (uint16_t)rect.first_row;
    obstacle->place.cells[2] = (uint16_t)rect.last_column;
    obstacle->place.cells[3] = (uint16_t)rect.last_row;
    grid->count++;
    grid->plain_walls += is_wall && is_certain(obstacle);
    if (is_wall ? list_edges(grid, allocator, obstacle) : list_whole(grid, allocator, obstacle, rect)) return true;
    pc_grid_remove(grid, obstacle);
    return false;
}

static void unlist_from_cell(Grid *grid, uint32_t *link, const Obstacle *obstacle) {
    while (*link) {
        uint32_t at = *link;
        GridBlock *block = &grid->blocks.at[at];
        unsigned others = 0;
        for (unsigned lane = 0; lane < PC_BLOCK; lane++)
            others |= (unsigned)(block->obstacle[lane] != obstacle) << lane;
        block->used = (uint8_t)(block->used & others);
        block->certain = (uint8_t)(block->certain & others);
        if (block->used) {
            link = &block->next;
        } else {
            *link = block->next;
            block->next = grid->free_block;
            grid->free_block = at;
        }
    }
}

void pc_grid_remove(Grid *grid, const Obstacle *obstacle) {
    const uint16_t *cells = obstacle->place.cells;
    for (int row = cells[1]; row <= cells[3]; row++) {
        for (int column = cells[0]; column <= cells[2]; column++) {
            unlist_from_cell(grid, grid_head(grid, column, row), obstacle);
        }
    }
    grid->count--;
    grid->plain_walls -= obstacle_kind(obstacle) == SHAPE_WALL && is_certain(obstacle);
}
