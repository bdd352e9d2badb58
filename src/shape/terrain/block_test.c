/* Holds a line against the ranges of blocks of 2 x 2 cells, to find where it may touch the ground. */
#include "shape/terrain/block_test.h"

#include "simd/float.h"

#define MOST_BLOCKS (1 << 24) /* so that a float holds the offset of any block */
#define PROBED_LENGTH 12      /* blocks */

/* A line in blocks, where u is the axis that it runs more along, and grows. */
typedef struct BlockLine {
    int major; /* 0 if u is x, 1 if it is y */
    float u, v, z, end_u;
    float lean, climb;    /* of v and z, for a unit of u */
    float last_u, last_v; /* of the terrain's blocks */
    float across, along;  /* floats from a block's range to the next in u and in v */
    float margin;         /* more than rounding can add to a clearance or take from it */
} BlockLine;

/* False for a line that is all but upright. With e the rounding of a float, it strays by less than 16 e of the
 * terrain's width, and its height by less than 16 e of its own. */
PC_INLINE bool start_block_line(const Terrain *terrain, const Overflight *over, BlockLine *line) {
    const GridLayout *cells = &terrain->grid.cells;
    const Vec3 *a = &over->ends[0], *b = &over->ends[1];
    const float ends[2][4] = {{(float)a->x / 2, (float)a->y / 2, (float)a->z},
                              {(float)b->x / 2, (float)b->y / 2, (float)b->z}};
    int last_column = (cells->columns - 1) >> 1, last_row = (cells->rows - 1) >> 1;
    const float lasts[] = {(float)last_column, (float)last_row}, strides[] = {2, 2 * lasts[0] + 2};
    float x = ends[1][0] - ends[0][0], y = ends[1][1] - ends[0][1], run = fabsf(y) > fabsf(x) ? fabsf(y) : fabsf(x);
    if (run < (float)SHORTEST_GLANCE) return false;
    size_t major = fabsf(y) > fabsf(x), back = (major & (y < 0)) | (~major & (x < 0));
    const float *from = ends[back], *to = ends[back ^ 1];
    float per_run = 1 / run;
    line->major = (int)major;
    line->u = from[major];
    line->v = from[major ^ 1];
    line->z = from[2];
    line->end_u = to[major];
    line->lean = (to[major ^ 1] - line->v) * per_run;
    line->climb = (to[2] - line->z) * per_run;
    line->last_u = lasts[major];
    line->last_v = lasts[major ^ 1];
    line->across = strides[major];
    line->along = strides[major ^ 1];
    float reach = (float)(cells->columns + cells->rows) * ((float)terrain->steepest + fabsf(line->climb));
    line->margin =
        (float)over->doubt + 1e-30f + (float)(16 * PC_FLOAT_ROUNDING) * (fabsf(ends[0][2]) + fabsf(ends[1][2]) + reach);
    return true;
}

/* `lows` has a bit for each strip from `first` in which the line may touch the ground, eight strips to a leg. */
static PC_NOINLINE Occlusion glance_at_low_strips(const Terrain *terrain, const Overflight *over, int major, int first,
                                                  const uint32_t *lows, int parts) {
    const double starts[] = {over->ends[0].x, over->ends[0].y}, ends[] = {over->ends[1].x, over->ends[1].y};
    double per_run = 1 / (ends[major] - starts[major]);
    Interval legs[MOST_LEGS];
    int count = 0;
    for (int part = 0; part < parts; part++, first += PC_BLOCK) {
        double enter = (2 * (first + (int)lowest_bit(lows[part] | 1u << PC_BLOCK)) - starts[major]) * per_run;
        double leave = (2 * (first + (int)highest_bit(lows[part] | 1) + 1) - starts[major]) * per_run;
        legs[count].enter = minimum(enter, leave);
        legs[count].leave = maximum(enter, leave);
        count += lows[part] != 0;
    }
    return pc_glance_at_crossings(terrain, over, legs, count);
}

#define KERNELS "shape/terrain/block_test.inc"
#include "simd/instantiate.inc"

Occlusion pc_glance_over_terrain(const Terrain *terrain, const Overflight *line) {
    if (terrain->grid.cells.columns > MOST_GLANCED_COLUMNS || terrain->levels < 2 ||
        terrain->level_start[2] > MOST_BLOCKS)
        return OCCLUSION_UNKNOWN;
    return BEST_KERNEL(glance_at_blocks)(terrain, line);
}

PC_INLINE Vec3 in_cells(const Terrain *terrain, const Vec3 *point) {
    const Vec3 *corner = &terrain->grid.shape.position;
    return v3((point->x - corner->x) * terrain->per_cell, (point->y - corner->y) * terrain->per_cell,
              point->z - corner->z);
}

Occlusion pc_terrain_test_fast(const Terrain *terrain, const Vec3 *a, const Vec3 *b) {
    const Shape *shape = &terrain->grid.shape;
    double height = maximum(maximum(fabs(a->z), fabs(b->z)), fabs(shape->position.z));
    double tolerance = PC_SURFACE_EPSILON * maximum(box2_max_abs(shape->bounds), height);
    Overflight line = {
        {in_cells(terrain, a), in_cells(terrain, b)}, {true, true}, tolerance, terrain_doubt(terrain, tolerance)};
    Box2 box = box2_spanning(v3_xy(line.ends[0]), v3_xy(line.ends[1]));
    double inside = minimum(minimum(box.low.x, box.low.y),
                            minimum(terrain->grid.cells.columns - box.high.x, terrain->grid.cells.rows - box.high.y));
    if (inside <= 2 * tolerance * terrain->per_cell || v2_max_abs(box2_size(box)) > LONGEST_GLANCE)
        return OCCLUSION_UNKNOWN;
    return pc_glance_over_terrain(terrain, &line);
}
