#include "scene/grid.h"

#include "shape/prism.h"
#include "simd/float.h"

/* Past these, the tree does better. */
#define MAX_BLOCKS_IN_CELL 24
#define LARGEST_BOUNDS 400  /* cells covered by an obstacle that is listed whole */
#define LARGEST_COMPOUND 64 /* cells covered by tiles or a mesh, which have an index of their own */

/* A longer edge is listed in pieces, since the longest entry sets the margin for rounding of all. In cells, x plus y.
 */
#define LONGEST_PIECE 8

bool pc_grid_lay_out(Grid *grid, Allocator *allocator, const ObstaclePool *pool, Box2 area, double cell_size) {
    PC_ASSERT(grid->count == 0);
    area = box2_grown(area, 2 * cell_size);
    int columns = 1 + nearest_cell(box2_size(area).x / cell_size, GRID_MAX_SIDE);
    int rows = 1 + nearest_cell(box2_size(area).y / cell_size, GRID_MAX_SIDE);
    size_t head_count = CELL_LISTS * (size_t)columns * (size_t)rows;
    if (!ARRAY_RESERVE(allocator, grid->heads, head_count) || !ARRAY_RESERVE(allocator, grid->blocks, 1)) return false;

    memset(grid->heads.at, 0, head_count * sizeof(uint32_t));
    PC_ZERO(grid->blocks.at[0]);
    grid->blocks.at[0].holds_edges = true;
    grid->blocks.count = 1;
    grid->free_block = 0;
    grid->pool = pool;
    grid->cells.origin = area.low;
    grid->cells.size = cell_size;
    grid->cells.columns = columns;
    grid->cells.rows = rows;
    grid->bounds = cells_bounds(&grid->cells);
    grid->cells_per_unit = 1 / cell_size;
    grid->interior_end = v2(columns - 1, rows - 1);
    grid->longest = 0;
    grid->walls_bottom = grid->highest_wall = -HUGE_VAL;
    grid->walls_top = grid->lowest_wall = HUGE_VAL;
    grid->rounding = PC_FLOAT_ROUNDING * (columns > rows ? columns : rows);
    grid->tallest = maximum(box2_max_abs(grid->bounds), 4096 * cell_size);
    grid->tolerance = 2 * PC_SURFACE_EPSILON * grid->tallest / cell_size;
    return true;
}

void pc_grid_free(Grid *grid, Allocator *allocator) {
    ARRAY_FREE(allocator, grid->heads);
    ARRAY_FREE(allocator, grid->blocks);
    PC_ZERO(*grid);
}

/* Works out a cell's lists of edges and of bounds from its whole list. */
static void relink_cell(Grid *grid, int cell) {
    uint32_t *link = &grid_heads(grid, BOUNDS_BLOCKS)[cell], at = grid->heads.at[cell];
    for (; at && !grid->blocks.at[at].holds_edges; at = grid->blocks.at[at].next) {
        *link = at;
        link = &grid->blocks.at[at].next_bounds;
    }
    *link = 0;
    grid_heads(grid, EDGE_BLOCKS)[cell] = at;
}

/* A block of the cell with a free lane of the right kind, or NULL. */
static GridBlock *block_with_room(Grid *grid, Allocator *allocator, int cell, bool for_edge) {
    int length = 0;
    uint32_t previous = 0; /* what a new block would follow */
    for (uint32_t at = grid->heads.at[cell]; at; at = grid->blocks.at[at].next, length++) {
        GridBlock *block = &grid->blocks.at[at];
        if (block->holds_edges == for_edge && block->used != 0xff) return block;
        if (for_edge || !block->holds_edges) previous = at;
    }
    if (length >= MAX_BLOCKS_IN_CELL) return NULL;

    uint32_t fresh = grid->free_block;
    if (fresh) {
        grid->free_block = grid->blocks.at[fresh].next;
    } else {
        if (!ARRAY_RESERVE_MORE(allocator, grid->blocks, 1)) return NULL;
        fresh = grid->blocks.count++;
        PC_ZERO(grid->blocks.at[fresh]);
    }
    GridBlock *block = &grid->blocks.at[fresh];
    uint32_t *link = previous ? &grid->blocks.at[previous].next : &grid->heads.at[cell];
    block->holds_edges = for_edge;
    block->layer_bits = 0;
    block->next = *link;
    *link = fresh;
    relink_cell(grid, cell);
    return block;
}

static bool is_along_an_axis(Vec2 p, Vec2 q) { return p.x == q.x || p.y == q.y; }

bool pc_fills_grid_entry(const Obstacle *obstacle) {
    ShapeKind kind = obstacle_kind(obstacle);
    if (kind != SHAPE_BOX) return kind == SHAPE_WALL || kind == SHAPE_CIRCLE;
    const Vec2 *corners = prism_corners((const Prism *)obstacle_shape(obstacle));
    return is_along_an_axis(corners[0], corners[1]) && is_along_an_axis(corners[1], corners[2]);
}

typedef struct GridEntry {
    Vec2 middle, half;
    uint32_t edge;
} GridEntry;

static bool list_entry(Grid *grid, Allocator *allocator, CellRect rect, const Obstacle *obstacle, GridEntry entry) {
    const Shape *shape = obstacle_shape(obstacle);
    ShapeKind kind = shape->type->kind;
    unsigned is_round = kind_is_round(kind);
    unsigned blocks =
        PC_FAST_PATHS && !is_see_through(obstacle) && !is_one_way(obstacle) && pc_fills_grid_entry(obstacle);
    /* The tests of single lines know only edges and rectangles. */
    unsigned always_blocks = blocks && shape->height == 0 && !is_round;
    grid->longest = maximum(grid->longest, fabs(entry.half.x) + fabs(entry.half.y));
    for (int row = rect.first_row; row <= rect.last_row; row++) {
        for (int column = rect.first_column; column <= rect.last_column; column++) {
            if (!grid_lists_in(obstacle, column, row)) continue;
            GridBlock *block = block_with_room(grid, allocator, grid_cell(grid, column, row), kind == SHAPE_WALL);
            if (!block) return false;
            unsigned lane = lowest_bit(~(uint32_t)block->used);
            block->x[lane] = (float)entry.middle.x;
            block->y[lane] = (float)entry.middle.y;
            block->half_x[lane] = (float)entry.half.x;
            block->half_y[lane] = (float)entry.half.y;
            block->bottom[lane] = (float)shape_bottom(shape);
            block->top[lane] = (float)shape_top(shape);
            block->edge[lane] = (uint16_t)entry.edge;
            block->obstacle[lane] = obstacle->id.index;
            block->layer_bits |= obstacle_layer_bits(obstacle);
            block->used = (uint8_t)(block->used | 1u << lane);
            block->round = (uint8_t)(block->round | is_round << lane);
            block->blocks = (uint8_t)(block->blocks | blocks << lane);
            block->always_blocks = (uint8_t)(block->always_blocks | always_blocks << lane);
        }
    }
    return true;
}

static void unlist_from_cell(Grid *grid, int cell, uint32_t index) {
    bool has_freed = false;
    for (uint32_t *link = &grid->heads.at[cell]; *link;) {
        uint32_t at = *link, others = 0xff;
        GridBlock *block = &grid->blocks.at[at];
        for (unsigned i = 0; i < PC_BLOCK; i += NARROW_WIDTH)
            others ^= narrow_ids_equal(block->obstacle + i, index) << i;
        block->used = (uint8_t)(block->used & others);
        block->round = (uint8_t)(block->round & others);
        block->blocks = (uint8_t)(block->blocks & others);
        block->always_blocks = (uint8_t)(block->always_blocks & others);
        if (block->used) {
            link = &block->next;
            continue;
        }
        *link = block->next;
        block->next = grid->free_block;
        grid->free_block = at;
        has_freed = true;
    }
    if (has_freed) relink_cell(grid, cell);
}

static void unlist_from_cells(Grid *grid, CellRect rect, uint32_t index) {
    for (int row = rect.first_row; row <= rect.last_row; row++) {
        for (int column = rect.first_column; column <= rect.last_column; column++)
            unlist_from_cell(grid, grid_cell(grid, column, row), index);
    }
}

/* Goes through the pieces of a wall's edges, and the strips of cells that each comes near. Without an `allocator`, it
 * takes the wall out of those cells instead of putting it in. */
static bool list_or_unlist_edges(Grid *grid, Allocator *allocator, const Obstacle *obstacle) {
    const Prism *wall = (const Prism *)obstacle_shape(obstacle);
    for (uint32_t edge = 0; edge < prism_edge_count(wall); edge++) {
        Vec2 start = prism_corners(wall)[edge], end = prism_edge_end(wall, edge), step = v2_sub(end, start), p = start;
        int pieces = 1 + (int)((fabs(step.x) + fabs(step.y)) * grid->cells_per_unit / LONGEST_PIECE);
        for (int piece = 1; piece <= pieces; piece++) {
            Vec2 q = piece == pieces ? end : v2_mul_add(start, step, (double)piece / pieces);
            Vec2 half = v2_scale(v2_sub(q, p), grid->cells_per_unit / 2);
            GridEntry entry = {v2_add(grid_coordinates(grid, p), half), half, edge};
            CellWalk walk = pc_cell_walk(&grid->cells, p, q, GRID_PADDING * grid->cells.size);
            CellRect strip;
            while (cell_walk_next(&walk, &strip)) {
                if (!allocator) unlist_from_cells(grid, strip, obstacle->id.index);
                if (allocator && !list_entry(grid, allocator, strip, obstacle, entry)) return false;
            }
            p = q;
        }
    }
    return true;
}

static bool list_bounds(Grid *grid, Allocator *allocator, const Obstacle *obstacle, CellRect rect) {
    Box2 bounds = obstacle_shape(obstacle)->bounds;
    GridEntry entry = {grid_coordinates(grid, box2_centre(bounds)),
                       v2_scale(box2_size(bounds), grid->cells_per_unit / 2), 0};
    return list_entry(grid, allocator, rect, obstacle, entry);
}

/* `change` is 1 or -1. */
static void count_in_grid(Grid *grid, const Obstacle *obstacle, int change) {
    uint32_t step = (uint32_t)change;
    bool is_wall = obstacle_kind(obstacle) == SHAPE_WALL, has_height = obstacle_shape(obstacle)->height > 0;
    grid->count += step;
    grid->walls += step * is_wall;
    grid->always_blocking_walls +=
        step * (is_wall && !has_height && !is_see_through(obstacle) && !is_one_way(obstacle));
    grid->body_walls += step * (is_wall && obstacle->owner != NO_INDEX);
    grid->see_through += step * is_see_through(obstacle);
}

static void note_wall_heights(Grid *grid, const Shape *wall) {
    grid->walls_bottom = maximum(grid->walls_bottom, shape_bottom(wall));
    grid->walls_top = minimum(grid->walls_top, shape_top(wall));
    grid->lowest_wall = minimum(grid->lowest_wall, shape_bottom(wall));
    grid->highest_wall = maximum(grid->highest_wall, shape_top(wall));
}

static int cells_in(CellRect rect) {
    return (rect.last_column - rect.first_column + 1) * (rect.last_row - rect.first_row + 1);
}

bool pc_grid_insert(Grid *grid, Allocator *allocator, Obstacle *obstacle) {
    const Shape *shape = obstacle_shape(obstacle);
    if (!box2_overlaps(shape->bounds, grid->bounds)) return false;
    CellRect rect = cells_under(&grid->cells, box2_grown(shape->bounds, GRID_PADDING * grid->cells.size));
    if (rect.first_column == 0 || rect.last_column == grid->cells.columns - 1) return false;
    if (rect.first_row == 0 || rect.last_row == grid->cells.rows - 1) return false;

    bool is_wall = shape->type->kind == SHAPE_WALL;
    bool is_compound = shape->type->kind == SHAPE_TILES || shape->type->kind == SHAPE_MESH;
    if (is_wall ? prism_edge_count((const Prism *)shape) > UINT16_MAX
                : cells_in(rect) > (is_compound ? LARGEST_COMPOUND : LARGEST_BOUNDS))
        return false;

    obstacle->indexed_at.cells[0] = (uint16_t)rect.first_column;
    obstacle->indexed_at.cells[1] = (uint16_t)rect.first_row;
    obstacle->indexed_at.cells[2] = (uint16_t)rect.last_column;
    obstacle->indexed_at.cells[3] = (uint16_t)rect.last_row;
    count_in_grid(grid, obstacle, 1);
    if (is_wall) note_wall_heights(grid, shape);
    if (is_wall ? list_or_unlist_edges(grid, allocator, obstacle) : list_bounds(grid, allocator, obstacle, rect))
        return true;
    pc_grid_remove(grid, obstacle);
    return false;
}

void pc_grid_remove(Grid *grid, const Obstacle *obstacle) {
    const uint16_t *cells = obstacle->indexed_at.cells;
    CellRect rect = cell_rect(cells[0], cells[1], cells[2], cells[3]);
    if (obstacle_kind(obstacle) == SHAPE_WALL && cells_in(rect) > LONGEST_PIECE * LONGEST_PIECE) {
        list_or_unlist_edges(grid, NULL, obstacle);
    } else {
        unlist_from_cells(grid, rect, obstacle->id.index);
    }
    count_in_grid(grid, obstacle, -1);
}
