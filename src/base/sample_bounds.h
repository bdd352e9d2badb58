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

/* Which of `total` items to take as sample number `number`. Steps of the golden ratio follow no pattern that the items
 * could share. */
static inline uint32_t sample_index(uint32_t number, uint32_t total) {
    PC_ASSERT(total > 0);
    if (total <= SAMPLE_SIZE) return number * 131 % total; /* a prime, so that every item has its turn */
    return (uint32_t)((uint64_t)(uint32_t)(number * 2654435769u) * total >> 32);
}

static inline void sample_add(PointSample *sample, Vec2 point) {
    PC_ASSERT(sample->count < SAMPLE_SIZE);
    sample->x[sample->count] = point.x;
    sample->y[sample->count++] = point.y;
}

/* The box around the sample, less the outer twentieth on each side. It spoils the sample by sorting it. */
static inline Box2 sample_bounds(PointSample *sample) {
    PC_ASSERT(sample->count > 0);
    uint32_t first = (sample->count + 15) / 20, last = sample->count - 1 - first;
    sort_numbers(sample->x, sample->count);
    sort_numbers(sample->y, sample->count);
    return box2(v2(sample->x[first], sample->y[first]), v2(sample->x[last], sample->y[last]));
}

/* The usual distance between neighbours in a set of `total` points. Unlike a figure from the bounds, it stays right
 * when the points lie in clusters far apart. */
static inline double sample_spacing(const PointSample *sample, uint32_t total) {
    double nearest[SAMPLE_SIZE];
    uint32_t count = 0;
    for (uint32_t i = 0; i < sample->count; i += 1 + sample->count / 32) {
        double least = HUGE_VAL;
        for (uint32_t j = 0; j < sample->count; j++) {
            double x = sample->x[j] - sample->x[i], y = sample->y[j] - sample->y[i], squared = x * x + y * y;
            least = minimum(least, squared > 0 ? squared : HUGE_VAL);
        }
        nearest[count++] = least;
    }
    sort_numbers(nearest, count);
    /* Among points scattered at random, the median distance to the nearest is about half their spacing. */
    return count > 0 && nearest[count / 2] < HUGE_VAL ? 2 * sqrt(nearest[count / 2] * sample->count / total) : 1;
}

/* The side of a square cell such that about `cells` of them cover `box`, even if that is long and thin. */
static inline double cell_side_for(Box2 box, double cells) {
    Vec2 size = box2_size(box);
    return maximum(sqrt(size.x * size.y / cells), v2_max_abs(size) / cells);
}

#endif
