/* The line is followed along its major axis through strips one block wide, eight strips at a time. */
#include "shape/terrain/block_test.h"

#include "simd/float.h"

#define FLOAT_TEST_MAX_BLOCKS (1 << 24) /* keeps the offset of any block exact in a float */
#define MIN_SAMPLED_LENGTH 12           /* in blocks; a longer line is first sampled for an early hit */

/* A line measured in blocks. u is its major axis, and increases along it; v is the other horizontal axis. */
typedef struct BlockLine {
    int major; /* 0 if u is x, 1 if it is y */
    float u, v, z, end_u;
    float dv, dz;             /* change of v and z per unit of u */
    float last_u, last_v;     /* the terrain's last block on each axis */
    float stride_u, stride_v; /* floats from a block's range to the next in u and in v */
    float margin;             /* bounds the rounding error of a clearance */
} BlockLine;

/* Converts a segment to blocks. False if it is nearly vertical. With e the rounding of a float, the line is off
 * sideways by less than 16 e of the terrain's width, and in z by less than 16 e of its own height. */
PC_INLINE bool start_block_line(const Terrain *terrain, const TerrainSegment *segment, BlockLine *line) {
    const GridLayout *cells = &terrain->grid.cells;
    const Vec3 *a = &segment->ends[0], *b = &segment->ends[1];
    const float ends[2][4] = {{(float)a->x / 2, (float)a->y / 2, (float)a->z},
                              {(float)b->x / 2, (float)b->y / 2, (float)b->z}};
    int last_column = (cells->columns - 1) >> 1, last_row = (cells->rows - 1) >> 1;
    const float lasts[] = {(float)last_column, (float)last_row}, strides[] = {2, 2 * lasts[0] + 2};
    float x = ends[1][0] - ends[0][0], y = ends[1][1] - ends[0][1], run = fabsf(y) > fabsf(x) ? fabsf(y) : fabsf(x);
    if (run < (float)FLOAT_TEST_MIN_RUN) return false;
    size_t major = fabsf(y) > fabsf(x), reversed = (major & (y < 0)) | (~major & (x < 0));
    const float *from = ends[reversed], *to = ends[reversed ^ 1];
    float per_run = 1 / run;
    line->major = (int)major;
    line->u = from[major];
    line->v = from[major ^ 1];
    line->z = from[2];
    line->end_u = to[major];
    line->dv = (to[major ^ 1] - line->v) * per_run;
    line->dz = (to[2] - line->z) * per_run;
    line->last_u = lasts[major];
    line->last_v = lasts[major ^ 1];
    line->stride_u = strides[major];
    line->stride_v = strides[major ^ 1];
    float height_scale = (float)(cells->columns + cells->rows) * ((float)terrain->max_rise + fabsf(line->dz));
    line->margin = (float)segment->error_bound + 1e-30f +
                   (float)(16 * PC_FLOAT_ROUNDING) * (fabsf(ends[0][2]) + fabsf(ends[1][2]) + height_scale);
    return true;
}

/* Runs the edge test where the line may touch the ground. Each mask has a bit for each of eight such strips, starting
 * at strip `first`, and gives one interval. */
static PC_NOINLINE Occlusion test_low_strips(const Terrain *terrain, const TerrainSegment *segment, int major,
                                             int first, const uint32_t *low_masks, int mask_count) {
    PC_ASSERT(mask_count >= 1 && mask_count <= MAX_EDGE_INTERVALS);
    const double starts[] = {segment->ends[0].x, segment->ends[0].y}, ends[] = {segment->ends[1].x, segment->ends[1].y};
    double per_run = 1 / (ends[major] - starts[major]);
    Interval intervals[MAX_EDGE_INTERVALS];
    int count = 0;
    for (int mask = 0; mask < mask_count; mask++, first += PC_BLOCK) {
        double enter = (2 * (first + (int)lowest_bit(low_masks[mask] | 1u << PC_BLOCK)) - starts[major]) * per_run;
        double leave = (2 * (first + (int)highest_bit(low_masks[mask] | 1) + 1) - starts[major]) * per_run;
        intervals[count].enter = minimum(enter, leave);
        intervals[count].leave = maximum(enter, leave);
        count += low_masks[mask] != 0;
    }
    return pc_terrain_test_edges(terrain, segment, intervals, count);
}

#define KERNELS "shape/terrain/block_test.inc"
#include "simd/instantiate.inc"

Occlusion pc_terrain_test_blocks(const Terrain *terrain, const TerrainSegment *segment) {
    bool fits_floats = terrain->grid.cells.columns <= FLOAT_TEST_MAX_COLUMNS && terrain->levels >= 2 &&
                       terrain->level_start[2] <= FLOAT_TEST_MAX_BLOCKS;
    return PC_FAST_PATHS && fits_floats ? BEST_KERNEL(test_blocks)(terrain, segment) : OCCLUSION_UNKNOWN;
}

Occlusion pc_terrain_test_fast(const Terrain *terrain, const Vec3 *a, const Vec3 *b) {
    const Shape *shape = &terrain->grid.shape;
    double height = maximum(maximum(fabs(a->z), fabs(b->z)), fabs(shape->position.z));
    double tolerance = PC_SURFACE_EPSILON * maximum(box2_max_abs(shape->bounds), height);
    TerrainSegment segment = {{to_cell_space(terrain, a), to_cell_space(terrain, b)},
                              {true, true},
                              tolerance,
                              terrain_error_bound(terrain, tolerance)};
    Box2 box = box2_spanning(v3_xy(segment.ends[0]), v3_xy(segment.ends[1]));
    double border_distance = minimum(minimum(box.low.x, box.low.y), minimum(terrain->grid.cells.columns - box.high.x,
                                                                            terrain->grid.cells.rows - box.high.y));
    if (border_distance <= 2 * tolerance * terrain->inverse_cell_size ||
        v2_max_abs(box2_size(box)) > FLOAT_TEST_MAX_CELLS)
        return OCCLUSION_UNKNOWN;
    return pc_terrain_test_blocks(terrain, &segment);
}
