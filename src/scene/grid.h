/* A uniform grid over the bulk of a level: the fast index. A cell lists, eight to a block and as floats, the edges of
 * walls and the bounds of other obstacles that come near it. */
#ifndef PERCEPTION_SCENE_GRID_H
#define PERCEPTION_SCENE_GRID_H

#include "base/grid_layout.h"
#include "scene/obstacle.h"

#define GRID_MAX_SIDE 32000

/* An entry is listed in every cell that it comes within this share of a cell of, so a walk may round freely. */
#define GRID_PADDING (1.0 / 128)

/* Coordinates are measured in cells from the grid's first corner. */
typedef struct GridBlock {
    float x[PC_BLOCK], y[PC_BLOCK];           /* the middle of an edge, or of bounds */
    float half_x[PC_BLOCK], half_y[PC_BLOCK]; /* the step from there to the edge's end, or the bounds' high corner */
    uint32_t next;                            /* in the cell, or among the free blocks; 0 for none */
    uint8_t used;                             /* a bit a lane */
    uint8_t
        certain; /* lanes that are opaque, endlessly tall, and just as the floats say: to cross one is to be blocked */
    bool holds_edges;
    uint16_t edge[PC_BLOCK];
    uint64_t alignment; /* keeps the size a multiple of 16, so that no load straddles cache lines */
    Obstacle *obstacle[PC_BLOCK];
} GridBlock;

/* All zeros is a grid that takes nothing. */
typedef struct Grid {
    GridLayout cells; /* the outermost ring stays empty, so a walk may look one cell ahead */
    double cells_per_unit;
    Vec2 last_place;  /* where the far side of the ring begins */
    double rounding;  /* the most that a stored coordinate is off by */
    double tolerance; /* how near a surface a point in it must be to be on it, in cells */
    double tallest;   /* a point is in it up to this far above or below 0 */
    double longest;   /* no half step has ever been longer, in x plus y */
    IndexArray heads; /* each cell's first block, or 0 */
    ARRAY(GridBlock) blocks;
    uint32_t free_block;
    uint32_t count, plain_walls; /* of obstacles, and of the walls among them that are certain */
} Grid;

/* Makes an empty grid cover `area`. False when memory runs out. */
bool pc_grid_lay_out(Grid *grid, Allocator *allocator, Box2 area, double cell_size);
void pc_grid_free(Grid *grid, Allocator *allocator);

/* False if the obstacle is outside, too large or in too crowded a place, or memory runs out. */
bool pc_grid_insert(Grid *grid, Allocator *allocator, Obstacle *obstacle);
void pc_grid_remove(Grid *grid, const Obstacle *obstacle);

static inline uint32_t *grid_head(const Grid *grid, int column, int row) {
    return &grid->heads.at[row * grid->cells.columns + column];
}

static inline Vec2 grid_coordinates(const Grid *grid, Vec2 point) {
    return v2_scale(v2_sub(point, grid->cells.origin), grid->cells_per_unit);
}

static inline bool grid_lists_in(const Obstacle *obstacle, int column, int row) {
    const uint16_t *cells = obstacle->place.cells;
    return column >= cells[0] && row >= cells[1] && column <= cells[2] && row <= cells[3];
}

/* False if the line's ends are so far out that their tolerance outgrows the padding. */
static inline bool grid_can_trace(const Grid *grid, double tolerance) {
    return tolerance * grid->cells_per_unit < GRID_PADDING / 8;
}

void pc_grid_trace(const Grid *grid, Trace *trace, const Filter *filter);

/* Whether anything in the grid blocks a line. Floats settle most lines, and an exact test only what they leave in
 * doubt. Unsure only of a line that is partly outside. */
Occlusion pc_grid_glance(const Grid *grid, const Vec3 *a, const Vec3 *b, const Filter *filter);

/* By floats alone, which among plain walls are nearly always sure. `blocker` is the obstacle nearest to `a`. */
Occlusion pc_grid_glance_at_nearest(const Grid *grid, const Vec3 *a, const Vec3 *b, const Filter *filter,
                                    const Obstacle **blocker);

#define LINES_AT_ONCE 256

typedef struct SightLine {
    const Vec3 *a, *b;
} SightLine;

/* Of at most LINES_AT_ONCE lines, sets `blocked` to 0 or not. In `unsettled`, which has a bit a line, it marks those of
 * which 0 says nothing. */
void pc_grid_glance_at_lines(const Grid *grid, const SightLine *lines, uint32_t count, const Filter *filter,
                             uint8_t *blocked, uint32_t unsettled[LINES_AT_ONCE / 32]);

#endif
