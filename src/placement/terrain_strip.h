/* The lowest and highest ground of a terrain under a rectangle that is not turned. The ground is made of planes, so
 * these lie at a sample, at a corner, or where a side crosses an edge. Heights are relative to the terrain's position.
 */
#ifndef PERCEPTION_PLACEMENT_TERRAIN_STRIP_H
#define PERCEPTION_PLACEMENT_TERRAIN_STRIP_H

#include "shape/terrain/height_field.h"

/* The cells of a terrain that a rectangle covers along one axis. */
typedef struct CellSpan {
    int first, last;
    double start, end; /* how far into the first cell it starts, and into the last it ends: from 0 to 1 */
} CellSpan;

typedef struct HeightSpan {
    double low, high;
} HeightSpan;

PC_INLINE HeightSpan heights_with(HeightSpan heights, double height) {
    HeightSpan wider = {minimum(heights.low, height), maximum(heights.high, height)};
    return wider;
}

PC_INLINE HeightSpan heights_union(HeightSpan a, HeightSpan b) {
    HeightSpan both = {minimum(a.low, b.low), maximum(a.high, b.high)};
    return both;
}

PC_INLINE double height_between(double from, double to, double share) { return from + share * (to - from); }

/* A strip is all the ground within a span of columns. This is one row of it. */
typedef struct StripRow {
    HeightSpan line; /* along the row of samples */
    HeightSpan band; /* from there to the next row */
} StripRow;

PC_INLINE HeightSpan heights_along_samples(const double *samples, CellSpan x) {
    const double *first = samples + x.first, *last = samples + x.last;
    double start = height_between(first[0], first[1], x.start);
    HeightSpan heights = {start, start};
    for (const double *sample = first + 1; sample <= last; sample++) heights = heights_with(heights, *sample);
    return heights_with(heights, height_between(last[0], last[1], x.end));
}

/* Fills in `count` rows of a strip, from `first_row` on. */
static inline void measure_strip(const Terrain *terrain, CellSpan x, int first_row, int count, StripRow *rows) {
    ptrdiff_t stride = terrain_stride(terrain);
    const double *samples = terrain_sample(terrain, 0, first_row);
    HeightSpan line = heights_along_samples(samples, x);
    for (int i = 0; i < count; i++, samples += stride) {
        HeightSpan next = heights_along_samples(samples + stride, x), band = heights_union(line, next);
        band = heights_with(band, height_between(samples[x.first], samples[x.first + stride + 1], x.start));
        rows[i].band = heights_with(band, height_between(samples[x.last], samples[x.last + stride + 1], x.end));
        rows[i].line = line;
        line = next;
    }
}

/* The height at a point of a cell, given as shares of its sides. */
PC_INLINE double height_in_cell(const double *cell, ptrdiff_t stride, double x, double y) {
    double diagonal = minimum(x, y);
    return height_between(cell[0], cell[stride + 1], diagonal) + (x - diagonal) * (cell[1] - cell[0]) +
           (y - diagonal) * (cell[stride] - cell[0]);
}

/* Adds the heights along one side that runs along x, `y` of the way through a row of cells. Also adds those where the
 * two other sides cross that row's diagonals, if that is between `low_y` and `high_y`. */
PC_INLINE HeightSpan heights_with_side(HeightSpan heights, const double *samples, ptrdiff_t stride, CellSpan x,
                                       double y, double low_y, double high_y) {
    const double *first = samples + x.first, *last = samples + x.last;
    heights = heights_with(heights, height_in_cell(first, stride, x.start, y));
    heights = heights_with(heights, height_in_cell(last, stride, x.end, y));
    if (x.start > low_y && x.start < high_y)
        heights = heights_with(heights, height_between(first[0], first[stride + 1], x.start));
    if (x.end > low_y && x.end < high_y)
        heights = heights_with(heights, height_between(last[0], last[stride + 1], x.end));
    for (const double *cell = first + 1; cell <= last; cell++)
        heights = heights_with(heights, height_between(cell[0], cell[stride], y));
    for (const double *cell = first + (y <= x.start); cell <= last - (y >= x.end); cell++)
        heights = heights_with(heights, height_between(cell[0], cell[stride + 1], y));
    return heights;
}

/* The heights in a rectangle's whole rows, and along the rows of samples that cross it. Empty (low above high) if it is
 * within one row. `rows` starts at the rectangle's first row. */
PC_INLINE HeightSpan inner_heights(const StripRow *rows, CellSpan y) {
    HeightSpan heights = {HUGE_VAL, -HUGE_VAL};
    int last = y.last - y.first;
    if (last > 0) heights = rows[last].line;
    for (int i = 1; i < last; i++) heights = heights_union(heights, rows[i].band);
    return heights;
}

/* Widens inner_heights to the whole rectangle. */
PC_INLINE HeightSpan rectangle_heights(const Terrain *terrain, CellSpan x, CellSpan y, HeightSpan inner) {
    ptrdiff_t stride = terrain_stride(terrain);
    bool is_one_row = y.first == y.last;
    inner = heights_with_side(inner, terrain_sample(terrain, 0, y.first), stride, x, y.start, y.start,
                              is_one_row ? y.end : 1);
    return heights_with_side(inner, terrain_sample(terrain, 0, y.last), stride, x, y.end, is_one_row ? y.start : 0,
                             y.end);
}

#endif
