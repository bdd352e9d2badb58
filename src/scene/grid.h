/* A uniform grid over one district of a level: the fast index. A cell lists, as floats and eight to a block, the edges
 * of walls and the bounds of other obstacles that come near it. */
#ifndef PERCEPTION_SCENE_GRID_H
#define PERCEPTION_SCENE_GRID_H

#include "base/bits.h"
#include "base/grid_layout.h"
#include "scene/obstacle_pool.h"

#define GRID_MAX_SIDE 32000

/* An entry is listed in every cell that it comes within this share of a cell of, so a walk may round freely. */
#define GRID_PADDING (1.0 / 128)

/* Eight entries of one cell, all edges or all bounds. x and y are measured in cells from the grid's first corner. Each
 * uint8_t is a mask, with a bit per lane. A cell's blocks form a list, in which bounds come before edges. */
typedef struct GridBlock {
    float x[PC_BLOCK], y[PC_BLOCK];           /* the middle of an edge, or of bounds */
    float half_x[PC_BLOCK], half_y[PC_BLOCK]; /* the step from there to the edge's end, or the bounds' high corner */
    uint32_t next;                            /* in the cell, or among the free blocks; 0 for none */
    uint32_t next_bounds;                     /* in a block of bounds: `next` if that holds bounds too, else 0 */
    LayerBits layer_bits;                     /* of all its obstacles, and perhaps of some that have left it */
    uint8_t used;
    uint8_t round;         /* the obstacle lies within the disc that fits its bounds */
    uint8_t blocks;        /* it is opaque both ways and fills its entry: it blocks what crosses within its heights */
    uint8_t always_blocks; /* it blocks, and has no top or bottom */
    bool holds_edges;
    uint16_t edge[PC_BLOCK];
    uint32_t obstacle[PC_BLOCK];           /* indexes */
    float bottom[PC_BLOCK], top[PC_BLOCK]; /* in the game's units; may be infinite */
} GridBlock;

/* Each cell has three lists of blocks. The last two are parts of the first. */
typedef enum CellList { ALL_BLOCKS, EDGE_BLOCKS, BOUNDS_BLOCKS, CELL_LISTS } CellList;

typedef struct Grid {
    const ObstaclePool *pool;
    GridLayout cells; /* the outermost ring stays empty, so a walk may look one cell ahead */
    Box2 bounds;      /* of all its cells */
    double cells_per_unit;
    Vec2 interior_end;       /* in cells: where the far side of that ring begins */
    double rounding;         /* the most that a stored coordinate is off by */
    double tolerance;        /* how near a surface a point in the grid must be to be on it, in cells */
    double tallest;          /* a point is in the grid up to this far above or below 0 */
    double longest;          /* no half step has ever been longer, in x plus y */
    IndexArray heads;        /* for each CellList in turn, each cell's first block, or 0 */
    ARRAY(GridBlock) blocks; /* block 0 stays empty */
    uint32_t free_block;
    double walls_bottom, walls_top;   /* every wall that it has ever held spans the heights between these */
    double lowest_wall, highest_wall; /* and none has reached beyond these */

    /* Counts of its obstacles. */
    uint32_t count, walls, always_blocking_walls, body_walls, see_through;
} Grid;

/* Makes an empty grid cover `area`. False when memory runs out. */
bool pc_grid_lay_out(Grid *grid, Allocator *allocator, const ObstaclePool *pool, Box2 area, double cell_size);
void pc_grid_free(Grid *grid, Allocator *allocator);

/* False if the obstacle is outside, too large or in too crowded a place, or memory runs out. */
bool pc_grid_insert(Grid *grid, Allocator *allocator, Obstacle *obstacle);
void pc_grid_remove(Grid *grid, const Obstacle *obstacle);

/* Whether the obstacle's outline is just what its entries say: edges, a rectangle or a disc. */
bool pc_fills_grid_entry(const Obstacle *obstacle);

static inline uint32_t *grid_heads(const Grid *grid, CellList list) {
    return grid->heads.at + (size_t)list * (size_t)grid->cells.columns * (size_t)grid->cells.rows;
}

static inline int grid_cell(const Grid *grid, int column, int row) { return row * grid->cells.columns + column; }

static inline const Obstacle *lane_obstacle(const Grid *grid, const GridBlock *block, unsigned lane) {
    PC_ASSERT(block->used >> lane & 1);
    return obstacle_at(grid->pool, block->obstacle[lane]);
}

static inline Vec2 grid_coordinates(const Grid *grid, Vec2 point) {
    return v2_scale(v2_sub(point, grid->cells.origin), grid->cells_per_unit);
}

/* Whether a cell is among those under the obstacle's bounds. */
static inline bool grid_lists_in(const Obstacle *obstacle, int column, int row) {
    const uint16_t *cells = obstacle->indexed_at.cells;
    return column >= cells[0] && row >= cells[1] && column <= cells[2] && row <= cells[3];
}

/* False if a line's ends are so far out that their tolerance outgrows the padding. */
static inline bool grid_can_trace(const Grid *grid, double tolerance) {
    return tolerance * grid->cells_per_unit < GRID_PADDING / 8;
}

#endif
