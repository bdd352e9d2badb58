/* Rows of numbers packed for a timed loop, with room for its answers. */
#ifndef BENCH_BATCH_H
#define BENCH_BATCH_H

#include "harness.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    POINT_WIDTH = 3,  /* x, y, z */
    LINE_WIDTH = 6,   /* two points; the answer is 1 where it is clear, else 0 */
    SITE_WIDTH = 3,   /* x, y, heading */
    SITE_ANSWERS = 3, /* 1 if accepted, else 0; slope; step */
};

typedef struct Batch {
    size_t count, width, answers_each;
    double *doubles, *answers;
    float *floats; /* the same as `doubles`, so that no side pays for converting */
} Batch;

const Batch *bench_check_batch(lua_State *L, int index, size_t width, size_t answers_each);

#ifdef __cplusplus
}
#endif

#endif
