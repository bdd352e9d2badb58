/* Where most of a set of points lies, judged from a sample, so that a grid can be sized without a stray point far away
 * stretching it. Only speed depends on the answer. */
#ifndef PERCEPTION_BASE_SAMPLE_BOUNDS_H
#define PERCEPTION_BASE_SAMPLE_BOUNDS_H

#include "base/sort.h"
#include "base/vec.h"

#define SAMPLE_SIZE 128

typedef struct PointSample {
    double x[SAMPLE_SIZE], y[SAMPLE_SIZE];
    uint32_t count;
} PointSample;

/* Which of `total` items to take as sample number `sample`. Steps of the golden ratio fall in with no pattern. */
static inline uint32_t sample_index(uint32_t sample, uint32_t total) {
    if (total <= SAMPLE_SIZE) return sample % total;
    return (uint32_t)((uint64_t)(uint32_t)(sample * 2654435769u) * total >> 32);
}

static inline void sample_add(PointSample *spread, Vec2 point) {
    spread->x[spread->count] = point.x;
    spread->y[spread->count++] = point.y;
}

/* The box round the sample, less the outer twentieth on each side. There is at least one sample. */
static inline Box2 sample_bounds(PointSample *spread) {
    uint32_t first = (spread->count + 15) / 20, last = spread->count - 1 - first;
    sort_numbers(spread->x, spread->count);
    sort_numbers(spread->y, spread->count);
    return box2(v2(spread->x[first], spread->y[first]), v2(spread->x[last], spread->y[last]));
}

/* The side of a square cell such that about `cells` of them cover `box`, even if that is long and thin. */
static inline double cell_side_for(Box2 box, double cells) {
    Vec2 size = box2_size(box);
    return maximum(sqrt(size.x * size.y / cells), v2_max_abs(size) / cells);
}

#endif
