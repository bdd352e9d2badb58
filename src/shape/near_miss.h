/* A line that misses a shape by no more than the tolerance touches it, so that nothing leaks through a joint that is
 * closed but for rounding. Each shape tries its exact test first, and comes here only if that finds nothing.
 *
 * A piece of a shape is convex, so a line is near it along one stretch. If that stretch includes an end of the line,
 * the end rests on the piece, which does not block. */
#ifndef PERCEPTION_SHAPE_NEAR_MISS_H
#define PERCEPTION_SHAPE_NEAR_MISS_H

#include "shape/trace.h"

#define MIN_SLIDE 16 /* in tolerances; a shorter piece has no direction for a line to slide along */

/* How near a piece a line must come to touch it. An end of the line may be further off than the rest, so that an
 * obstacle does not grow fat just because a line through it comes from very far away. */
typedef struct Nearness {
    double at_ends, along;
} Nearness;

/* For a piece whose largest coordinate is `largest`. Between the line's ends, only 1/128 of the line's own tolerance
 * applies. That is 2^-47 of its coordinates, which still covers their rounding many times over. */
static inline Nearness trace_nearness(const Trace *trace, double largest) {
    Nearness nearness = {trace_tolerance(trace, largest),
                         maximum(trace->tolerance / 128, PC_SURFACE_EPSILON * largest)};
    return nearness;
}

/* One of the pairs of parallel planes that bound a piece. The line is between them while start + t * step is from `low`
 * to `high`. All four are distances. */
typedef struct Band {
    double start, step, low, high;
} Band;

/* Where a line comes within the tolerance of every band. */
typedef struct NearMiss {
    double t;
    int last_entered; /* the band that the line enters at t, or -1 if it enters none there */
    uint32_t entered; /* a bit for each band that it enters while near the piece */
} NearMiss;

static inline Band slab_band(const Slab *slab) {
    Band band = {slab->start, slab->step, slab->low, slab->high};
    return band;
}

/* False if the line never comes that near, or if one of its ends does. */
bool pc_find_near_miss(const Band *bands, int count, Nearness nearness, NearMiss *miss);

/* Whether a line and these coordinates of a piece are all small whole numbers, or the halves that the corners of a box
 * can be. Nothing has then been rounded, so the exact test stands. It matters because a line can miss a circle, or an
 * edge in 3D, by far less than the tolerance. Infinite coordinates are ignored. */
bool pc_is_unrounded(Vec3 from, Vec3 step, const double *coordinates, int count);

#endif
