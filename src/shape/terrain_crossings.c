/* A line is lowest over the ground at an end, or where it crosses an edge. The edges are three families of parallel
 * lines, and it crosses as many of one family, here called fences, as of the other two together: between two fences it
 * crosses just one other edge, which joins the two edges that it crosses on the fences. So two samples a fence give
 * every crossing, with no branch. */
#include "base/lanes.h"
#include "shape/terrain_glance.h"

#define TIP (1.0 / 32) /* of the gap between fences */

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
    int leans = (opposed & (x > y)) | (!opposed & (2 * lesser(x, y) > greater(x, y)));
    return &frames[family][leans];
}

/* Rounds down any u or v. */
PC_INLINE int whole_part(double value) {
    int whole = (int)value;
    return whole - (value < whole);
}

/* Whether an end lies on the ground, and one triangle is under all of the line from there to `inner`. */
PC_INLINE bool tip_is_plain(const Terrain *terrain, const Overflight *line, int which, Vec3 inward, double margin) {
    Vec3 end = line->ends[which], inner = v3_add(end, inward);
    Facet facet = terrain_facet(terrain, v3_ground(inner));
    double x = end.x - facet.column, y = end.y - facet.row;
    double past_diagonal = (x - y) * copysign(1, (inner.y - facet.row) - (inner.x - facet.column));
    double outside = greater(past_diagonal, greater(-lesser(x, y), greater(x, y) - 1));
    return line->is_own[which] & (8 * outside * terrain->steepest <= line->slack * TERRAIN_ROUNDING) &
           (end.z - facet_height(&facet, v3_ground(end)) >= -line->slack / 4) &
           (inner.z - facet_height(&facet, v3_ground(inner)) > margin);
}

/* With e the rounding of a float, a leg's v is out by less than 100 e, its u by less than 300 e, and a height by less
 * than 16 e of the line's own. Past the border the samples are arbitrary, and rounding may give them that much weight.
 */
PC_INLINE double margin_of(const Terrain *terrain, Vec3 a, Vec3 b, double climb) {
    const Cells *cells = &terrain->grid.cells;
    Box2 box = box2_spanning(v3_ground(a), v3_ground(b));
    double steepest = terrain->steepest;
    if (lesser(lesser(box.low.x, box.low.y), lesser(cells->columns - box.high.x, cells->rows - box.high.y)) < 1e-3) {
        const HeightRange *all = terrain_block(terrain, terrain->levels, 0, 0);
        steepest = fabs((double)all->high) + fabs((double)all->low);
    }
    return PC_FLOAT_ROUNDING * (16 * greater(fabs(a.z), fabs(b.z)) + 640 * (steepest + fabs(climb))) + 1e-30;
}

#define KERNELS "shape/terrain_crossings.inc"
#include "base/kernels.inc"

Glance pc_glance_at_crossings(const Terrain *terrain, const Overflight *line, const Stretch *legs, int count) {
    return BEST_KERNEL(glance_at_crossings)(terrain, line, legs, count);
}
