/* A line's clearance is least at an end, or where it crosses an edge. The edges form three families of parallel lines:
 * columns, rows and diagonals. The line crosses as many of one family, called its lattice lines here, as of the other
 * two together. Between two lattice lines it crosses exactly one other edge, which joins the two edges that it crosses
 * on them. So two height samples per lattice line give every crossing, without a branch. */
#include "shape/terrain/edge_test.h"

#include "simd/float.h"

#define END_ZONE (1.0 / 1024) /* in units of u; crossings this near an end that rests on the ground are skipped */
#define FAN_MAX_LENGTH 48     /* in units of u; longer lines are quicker one at a time */

/* A line in a skewed frame, where the lattice lines are at integer u, and the samples on them at integer v. Every other
 * edge has constant v or constant u - v. */
typedef struct LatticeLine {
    double u, v, z;         /* at its first end */
    double dv, dz;          /* change of v and z per unit of u; the first is from 0 to 1/2 */
    int stride_u, stride_v; /* offset from a sample to the next in u and in v */
} LatticeLine;

/* The axes of such a frame. */
typedef struct LatticeFrame {
    Vec2 u, v;                    /* as linear functions of x and y */
    int stride_u[2], stride_v[2]; /* a unit step in u and in v, as columns and rows */
} LatticeFrame;

/* Indexed by the family of the lattice lines (columns, rows, diagonals), then by the choice of v. */
static const LatticeFrame lattice_frames[3][2] = {
    {{{1, 0}, {0, 1}, {1, 0}, {0, 1}}, {{1, 0}, {1, -1}, {1, 1}, {0, -1}}},
    {{{0, 1}, {1, 0}, {0, 1}, {1, 0}}, {{0, 1}, {-1, 1}, {1, 1}, {-1, 0}}},
    {{{1, -1}, {1, 0}, {0, -1}, {1, 1}}, {{1, -1}, {0, -1}, {1, 0}, {-1, -1}}},
};

PC_INLINE const LatticeFrame *lattice_frame_for(Vec3 step) {
    double x = fabs(step.x), y = fabs(step.y);
    int opposed = step.x * step.y < 0, family = 2 * opposed + (!opposed & (y > x));
    int second_v = (opposed & (x > y)) | (!opposed & (2 * minimum(x, y) > maximum(x, y)));
    return &lattice_frames[family][second_v];
}

/* Whether an end, and the END_ZONE next to it, can be taken as clear. That holds if the end is not under the ground,
 * and every edge near it passes through it. */
PC_INLINE bool end_is_clear(const Terrain *terrain, Vec3 end, double clearance, double tolerance) {
    double x = end.x - (int)end.x, y = end.y - (int)end.y;
    const double fractions[] = {x, y, fabs(x - y)};
    bool is_clear = clearance >= -tolerance / 4;
    for (int i = 0; i < 3; i++) {
        double gap = minimum(fractions[i], 1 - fractions[i]);
        is_clear &= (gap >= 2 * END_ZONE) | (8 * gap * terrain->max_rise <= tolerance * TERRAIN_ROUNDING);
    }
    return is_clear;
}

/* Bounds the float error of a clearance. With e the rounding of a float, v within an interval is off by less than 100
 * e, u by less than 300 e, and z by less than 16 e of the line's own height. Samples past the border are arbitrary and
 * rounding may give them that much weight, so near the border the bound uses the whole terrain's range. */
PC_INLINE double edge_test_margin(const Terrain *terrain, Vec3 a, Vec3 b, double dz) {
    const GridLayout *cells = &terrain->grid.cells;
    Box2 box = box2_spanning(v3_xy(a), v3_xy(b));
    double max_rise = terrain->max_rise;
    if (minimum(minimum(box.low.x, box.low.y), minimum(cells->columns - box.high.x, cells->rows - box.high.y)) < 1e-3) {
        const HeightRange *all = terrain_block(terrain, terrain->levels, 0, 0);
        max_rise = fabs((double)all->high) + fabs((double)all->low);
    }
    return PC_FLOAT_ROUNDING * (16 * maximum(fabs(a.z), fabs(b.z)) + 640 * (max_rise + fabs(dz))) + 1e-30;
}

PC_INLINE Occlusion occlusion_from_flags(bool under, bool close) {
    static const Occlusion results[2][2] = {{OCCLUSION_CLEAR, OCCLUSION_UNKNOWN},
                                            {OCCLUSION_BLOCKED, OCCLUSION_BLOCKED}};
    return results[under][close];
}

/* The input of the fan kernel: lines from one eye, measured from the first corner of the eye's cell. */
typedef struct TerrainFan {
    const double *heights; /* the sample at that corner */
    float x, y, z, stride;
    float max_rise, error_bound;
    float steps[3][TERRAIN_FAN];
    float end_clearance[TERRAIN_FAN]; /* the lesser clearance of the two ends, ignoring an end that is known to be clear
                                       */
} TerrainFan;

#define KERNELS "shape/terrain/edge_test.inc"
#include "simd/instantiate.inc"

Occlusion pc_terrain_test_edges(const Terrain *terrain, const TerrainSegment *segment, const Interval *intervals,
                                int count) {
    PC_ASSERT(count >= 0 && count <= MAX_EDGE_INTERVALS);
    return BEST_KERNEL(test_edges)(terrain, segment, intervals, count);
}

PC_INLINE Vec3 fan_point_in_cells(const Terrain *terrain, Vec3 point) {
    return v2_at_height(cells_coordinates(&terrain->grid.cells, v3_xy(point)),
                        point.z - terrain->grid.shape.position.z);
}

PC_INLINE double end_clearance_at(const Terrain *terrain, Vec3 point, double tolerance) {
    double clearance = terrain_clearance(terrain, point);
    return end_is_clear(terrain, point, clearance, tolerance) ? 1e30 : clearance;
}

void pc_terrain_test_fan(const Terrain *terrain, Vec3 eye, const Vec3 *targets, int count, Occlusion *results) {
    PC_ASSERT(count >= 0 && count <= TERRAIN_FAN);
    const Shape *shape = &terrain->grid.shape;
    const GridLayout *cells = &terrain->grid.cells;
    double tolerance = maximum(shape_tolerance(shape, eye), PC_SURFACE_EPSILON * fabs(shape->position.z)),
           max_tolerance = tolerance;
    for (int i = 0; i < count; i++) {
        max_tolerance = maximum(max_tolerance, PC_SURFACE_EPSILON * fabs(targets[i].z));
        results[i] = OCCLUSION_UNKNOWN;
    }
    Box2 inner = box2_grown(box2(v2(0, 0), v2(cells->columns, cells->rows)),
                            -END_ZONE - 2 * max_tolerance * terrain->inverse_cell_size);
    Vec3 from = fan_point_in_cells(terrain, eye);
    bool can_test = PC_FAST_PATHS && cells->columns <= FLOAT_TEST_MAX_COLUMNS && box2_contains(inner, v3_xy(from));
    if (!can_test) return;

    TerrainFan fan;
    fan.heights = terrain_sample(terrain, (int)from.x, (int)from.y);
    fan.x = (float)(from.x - (int)from.x);
    fan.y = (float)(from.y - (int)from.y);
    fan.z = (float)from.z;
    fan.stride = (float)terrain_stride(terrain);
    fan.max_rise = (float)terrain->max_rise;
    fan.error_bound = (float)minimum(terrain_error_bound(terrain, max_tolerance) + 1e-30, 1e30);
    double eye_clearance = end_clearance_at(terrain, from, tolerance);
    int target_of_line[TERRAIN_FAN], lines = 0;
    for (int i = 0; i < count; i++) {
        Vec3 to = fan_point_in_cells(terrain, targets[i]), step = v3_sub(to, from);
        double run = maximum(v2_max_abs(v3_xy(step)), fabs(step.x - step.y));
        if (run < FLOAT_TEST_MIN_RUN || run > FAN_MAX_LENGTH || !box2_contains(inner, v3_xy(to))) continue;
        fan.steps[0][lines] = (float)step.x;
        fan.steps[1][lines] = (float)step.y;
        fan.steps[2][lines] = (float)step.z;
        fan.end_clearance[lines] = (float)minimum(eye_clearance, end_clearance_at(terrain, to, tolerance));
        target_of_line[lines++] = i;
    }
    /* Fill the unused lanes with copies of the last line. */
    for (int lane = lines; lane % PC_BLOCK != 0; lane++) {
        for (int axis = 0; axis < 3; axis++) fan.steps[axis][lane] = fan.steps[axis][lines - 1];
        fan.end_clearance[lane] = fan.end_clearance[lines - 1];
    }

    uint64_t under = 0, close = 0;
    BEST_KERNEL(test_fan)(&fan, lines, &under, &close);
    for (int i = 0; i < lines; i++) results[target_of_line[i]] = occlusion_from_flags(under >> i & 1, close >> i & 1);
}
