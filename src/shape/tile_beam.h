/* A line or a wedge that crosses a tile map one strip at a time, and skips the blocks that are empty. It only chooses
 * tiles: it is widened by a margin far above the tolerance of the exact tests, and leaves close calls to them. All
 * lengths are in cells. */
#ifndef PERCEPTION_SHAPE_TILE_BEAM_H
#define PERCEPTION_SHAPE_TILE_BEAM_H

#include "shape/tiles.h"

#define MAX_TILE_MARGIN 0.125 /* with more, the coordinates are too coarse for a beam to be of use */

typedef struct TileBeam {
    int axis, step;               /* it crosses the strips of this axis, in the direction 1 or -1 */
    double along, across;         /* where it starts, on that axis and on the other */
    double low_slope, high_slope; /* how far each side moves across, per strip */
    double length;                /* along the axis */
    double margin;
    int strip, last_strip; /* the strips still to cross */
} TileBeam;

/* The margin for a query in which no coordinate is larger than `largest`, in the world's units. */
PC_INLINE double tile_margin(const Tiles *tiles, double largest) {
    return 1e-6 +
           256 * PC_SURFACE_EPSILON * maximum(largest, box2_max_abs(tiles->shape.bounds)) * tiles->cells_per_unit;
}

PC_INLINE Vec2 tile_coordinates(const Tiles *tiles, Vec2 point) {
    return v2_scale(v2_sub(point, tiles->cells.origin), tiles->cells_per_unit);
}

/* The cells between two positions, out of `count`. Empty if they are all outside. */
PC_INLINE TileRun tile_run_between(double low, double high, int count) {
    TileRun run = {(int)clamped(low, 0, count), (int)clamped(high + 1, 0, count) - 1};
    return run;
}

/* Sets the beam's length, and the strips that it then crosses. */
PC_INLINE void beam_set_length(TileBeam *beam, const TileBits *bits, double length) {
    double end = beam->along + beam->step * length;
    TileRun strips = tile_run_between(minimum(beam->along, end) - beam->margin,
                                      maximum(beam->along, end) + beam->margin, bits->strips[0][beam->axis]);
    beam->length = length;
    beam->strip = beam->step > 0 ? strips.first : strips.last;
    beam->last_strip = beam->step > 0 ? strips.last : strips.first;
}

PC_INLINE bool beam_has_strips(const TileBeam *beam) { return (beam->last_strip - beam->strip) * beam->step >= 0; }

/* From the beam's start to the near side of `count` strips, of which `first` has the lowest index. */
PC_INLINE double beam_distance(const TileBeam *beam, int first, int count) {
    return beam->step > 0 ? first - beam->along : beam->along - (first + count);
}

/* The lowest and highest position across, as x and y, that the beam has between two distances. */
PC_INLINE Vec2 beam_sides(const TileBeam *beam, double from, double to) {
    return v2(beam->across + minimum(from * beam->low_slope, to * beam->low_slope),
              beam->across + maximum(from * beam->high_slope, to * beam->high_slope));
}

/* The cells of a level that the beam may touch, in that level's strip around the current one. */
PC_INLINE TileRun beam_run(const TileBeam *beam, const TileBits *bits, int level) {
    int side = 1 << TILE_LEVEL_SHIFT * level;
    double distance = beam_distance(beam, beam->strip & -side, side), scale = 1.0 / side;
    Vec2 sides =
        beam_sides(beam, maximum(distance - beam->margin, 0), minimum(distance + (side + beam->margin), beam->length));
    return tile_run_between((sides.x - beam->margin) * scale, (sides.y + beam->margin) * scale,
                            bits->strips[level][!beam->axis]);
}

/* How many strips the beam can skip, if it is entering blocks that are empty wherever it goes. */
PC_INLINE int beam_empty_strips(const TileBeam *beam, const TileBits *bits) {
    int empty = 0, border = beam->strip + (beam->step < 0);
    for (int level = 1; level < TILE_LEVELS; level++) {
        int shift = TILE_LEVEL_SHIFT * level;
        if ((border & ((1 << shift) - 1)) != 0 ||
            run_has_solid(bits, level, beam->axis, beam->strip >> shift, beam_run(beam, bits, level)))
            break;
        empty = 1 << shift;
    }
    return empty;
}

/* Advances to the first strip, from the current one on, in which the beam may touch a solid tile. Gives the tiles that
 * it may touch there, or returns false if there is no such strip. */
PC_INLINE bool beam_find_solid(TileBeam *beam, const TileBits *bits, TileRun *run) {
    while (beam_has_strips(beam)) {
        int empty = (beam->last_strip - beam->strip) * beam->step >= 8 ? beam_empty_strips(beam, bits) : 0;
        if (empty == 0) {
            *run = beam_run(beam, bits, 0);
            if (run_has_solid(bits, 0, beam->axis, beam->strip, *run)) return true;
            empty = 1;
        }
        beam->strip += empty * beam->step;
    }
    return false;
}

/* The beam along a segment. It crosses whichever of the columns and rows are fewer, since a run of any length within
 * one strip is quick to test. */
PC_INLINE TileBeam beam_along_segment(const TileBits *bits, Vec2 from, Vec2 to, double margin) {
    TileBeam beam;
    Vec2 step = v2_sub(to, from);
    const double starts[] = {from.x, from.y}, steps[] = {step.x, step.y}; /* tables avoid branches */
    beam.axis = fabs(step.y) < fabs(step.x);
    beam.step = 1 - 2 * (steps[beam.axis] < 0);
    beam.along = starts[beam.axis];
    beam.across = starts[!beam.axis];
    beam.margin = margin;
    /* A least length, well within the margin, keeps the slope finite. */
    beam_set_length(&beam, bits, maximum(fabs(steps[beam.axis]), 1e-9));
    beam.low_slope = beam.high_slope = steps[!beam.axis] / beam.length;
    return beam;
}

#endif
