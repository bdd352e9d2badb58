/* A line is lowest over the ground at an end, or where it crosses an edge. The edges are three families of parallel
 * lines, and it crosses as many of one family, here called fences, as of the other two together: between two fences it
 * crosses just one other edge, which joins the two edges that it crosses on the fences. So two samples a fence give
 * every crossing, with no branch. */
#include "simd/float.h"
#include "shape/terrain/block_test.h"

#define TIP (1.0 / 1024) /* the crossings this near an end on the ground are left out; in gaps between fences */
#define FAN_REACH 48     /* fences; longer lines are quicker one at a time */

/* A line in a frame where fences are the whole values of u, and samples the whole values of v on them. The other edges
 * keep v or u - v constant. */
typedef struct Course {
    double u, v, z;     /* at its first end */
    double lean, climb; /* of v and z, for a unit of u; the lean is from 0 to 1/2 */
    int across, along;  /* from a sample to the next in u and in v */
} Course;

typedef struct Frame {
    Vec2 u, v;               /* their parts in x and y */
    int across[2], along[2]; /* in columns and rows */
} Frame;

/* For fences that are columns, rows and diagonals, each with its two choices of v. */
static const Frame frames[3][2] = {
    {{{1, 0}, {0, 1}, {1, 0}, {0, 1}}, {{1, 0}, {1, -1}, {1, 1}, {0, -1}}},
    {{{0, 1}, {1, 0}, {0, 1}, {1, 0}}, {{0, 1}, {-1, 1}, {1, 1}, {-1, 0}}},
    {{{1, -1}, {1, 0}, {0, -1}, {1, 1}}, {{1, -1}, {0, -1}, {1, 0}, {-1, -1}}},
};

PC_INLINE const Frame *frame_for(Vec3 step) {
    double x = fabs(step.x), y = fabs(step.y);
    int opposed = step.x * step.y < 0, family = 2 * opposed + (!opposed & (y > x));
    int leans = (opposed & (x > y)) | (!opposed & (2 * minimum(x, y) > maximum(x, y)));
    return &frames[family][leans];
}

/* Whether an end may be taken as clear, and its tip with it: it is not under the ground, and the edges near it go
 * through it. */
PC_INLINE bool tip_is_plain(const Terrain *terrain, Vec3 end, double clearance, double tolerance) {
    double x = end.x - (int)end.x, y = end.y - (int)end.y;
    const double shares[] = {x, y, fabs(x - y)};
    bool plain = clearance >= -tolerance / 4;
    for (int i = 0; i < 3; i++) {
        double gap = minimum(shares[i], 1 - shares[i]);
        plain &= (gap >= 2 * TIP) | (8 * gap * terrain->steepest <= tolerance * TERRAIN_ROUNDING);
    }
    return plain;
}

/* With e the rounding of a float, a leg's v is out by less than 100 e, its u by less than 300 e, and a height by less
 * than 16 e of the line's own. Past the border the samples are arbitrary, and rounding may give them that much weight.
 */
PC_INLINE double margin_of(const Terrain *terrain, Vec3 a, Vec3 b, double climb) {
    const GridLayout *cells = &terrain->grid.cells;
    Box2 box = box2_spanning(v3_xy(a), v3_xy(b));
    double steepest = terrain->steepest;
    if (minimum(minimum(box.low.x, box.low.y), minimum(cells->columns - box.high.x, cells->rows - box.high.y)) < 1e-3) {
        const HeightRange *all = terrain_block(terrain, terrain->levels, 0, 0);
        steepest = fabs((double)all->high) + fabs((double)all->low);
    }
    return PC_FLOAT_ROUNDING * (16 * maximum(fabs(a.z), fabs(b.z)) + 640 * (steepest + fabs(climb))) + 1e-30;
}

PC_INLINE Occlusion glance_of(bool under, bool close) {
    static const Occlusion glances[2][2] = {{OCCLUSION_CLEAR, OCCLUSION_UNKNOWN},
                                            {OCCLUSION_BLOCKED, OCCLUSION_BLOCKED}};
    return glances[under][close];
}

/* Lines from one eye, measured from the first corner of its cell. */
typedef struct TerrainFan {
    const double *heights; /* from that corner */
    float x, y, z, stride;
    float steepest, doubt;
    float steps[3][TERRAIN_FAN];
    float room[TERRAIN_FAN]; /* the lesser clearance of the two ends, but for those that are plain */
} TerrainFan;

#define KERNELS "shape/terrain/edge_test.inc"
#include "simd/instantiate.inc"

Occlusion pc_glance_at_crossings(const Terrain *terrain, const Overflight *line, const Interval *legs, int count) {
    return BEST_KERNEL(glance_at_crossings)(terrain, line, legs, count);
}

PC_INLINE Vec3 place_on(const Terrain *terrain, Vec3 point) {
    return v2_at_height(cells_coordinates(&terrain->grid.cells, v3_xy(point)),
                        point.z - terrain->grid.shape.position.z);
}

PC_INLINE double room_at(const Terrain *terrain, Vec3 place, double tolerance) {
    double clearance = terrain_clearance(terrain, place);
    return tip_is_plain(terrain, place, clearance, tolerance) ? 1e30 : clearance;
}

void pc_terrain_test_fan(const Terrain *terrain, Vec3 eye, const Vec3 *targets, int count, Occlusion *glances) {
    const Shape *shape = &terrain->grid.shape;
    const GridLayout *cells = &terrain->grid.cells;
    double tolerance = maximum(shape_tolerance(shape, eye), PC_SURFACE_EPSILON * fabs(shape->position.z)),
           most_tolerance = tolerance;
    for (int i = 0; i < count; i++) {
        most_tolerance = maximum(most_tolerance, PC_SURFACE_EPSILON * fabs(targets[i].z));
        glances[i] = OCCLUSION_UNKNOWN;
    }
    Box2 inner =
        box2_grown(box2(v2(0, 0), v2(cells->columns, cells->rows)), -TIP - 2 * most_tolerance * terrain->per_cell);
    Vec3 from = place_on(terrain, eye);
    if (cells->columns > MOST_GLANCED_COLUMNS || !box2_holds(inner, v3_xy(from))) return;

    TerrainFan fan;
    fan.heights = terrain_sample(terrain, (int)from.x, (int)from.y);
    fan.x = (float)(from.x - (int)from.x);
    fan.y = (float)(from.y - (int)from.y);
    fan.z = (float)from.z;
    fan.stride = (float)terrain_stride(terrain);
    fan.steepest = (float)terrain->steepest;
    fan.doubt = (float)minimum(terrain_doubt(terrain, most_tolerance) + 1e-30, 1e30);
    double eye_room = room_at(terrain, from, tolerance);
    int sources[TERRAIN_FAN], lines = 0;
    for (int i = 0; i < count; i++) {
        Vec3 to = place_on(terrain, targets[i]), step = v3_sub(to, from);
        double fences = maximum(v2_max_abs(v3_xy(step)), fabs(step.x - step.y));
        if (fences < SHORTEST_GLANCE || fences > FAN_REACH || !box2_holds(inner, v3_xy(to))) continue;
        fan.steps[0][lines] = (float)step.x;
        fan.steps[1][lines] = (float)step.y;
        fan.steps[2][lines] = (float)step.z;
        fan.room[lines] = (float)minimum(eye_room, room_at(terrain, to, tolerance));
        sources[lines++] = i;
    }
    for (int spare = lines; spare % PC_BLOCK != 0; spare++) {
        for (int axis = 0; axis < 3; axis++) fan.steps[axis][spare] = fan.steps[axis][lines - 1];
        fan.room[spare] = fan.room[lines - 1];
    }

    uint64_t under = 0, close = 0;
    BEST_KERNEL(glance_at_fan)(&fan, lines, &under, &close);
    for (int i = 0; i < lines; i++) glances[sources[i]] = glance_of(under >> i & 1, close >> i & 1);
}
