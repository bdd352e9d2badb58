#include "hearing/sieve.h"

#include "simd/float.h"

#define SIEVE_ERROR 1e-5 /* of the largest number involved; far more than floats lose */

/* A LegFan, with room for rounding. */
typedef struct FloatFan {
    float x, y, normals[2][2];
    float least_aside, length, longest, share;
} FloatFan;

#define KERNELS "hearing/sieve.inc"
#include "simd/instantiate.inc"

bool pc_sieve_begin(LegSieve *sieve, Allocator *allocator, Vec2 origin, uint32_t count) {
    sieve->count = 0;
    sieve->has_sides = false;
    sieve->origin = origin;
    sieve->extent = 0;
    return ARRAY_RESERVE(allocator, sieve->blocks, (size_t)count / PC_BLOCK + 1) &&
           ARRAY_RESERVE(allocator, sieve->passed, (size_t)count + PC_BLOCK);
}

void pc_sieve_legs(LegSieve *sieve, const LegFan *fan, uint32_t count) {
    PC_ASSERT(count <= sieve->count);
    Vec2 from = v2_sub(fan->from, sieve->origin);
    double error = SIEVE_ERROR * (sieve->extent + v2_max_abs(from) + fan->length) + 1 / SIEVE_ENDLESS;
    FloatFan floats;
    floats.x = (float)from.x;
    floats.y = (float)from.y;
    for (int i = 0; i < 2; i++) {
        floats.normals[i][0] = (float)fan->normals[i].x;
        floats.normals[i][1] = (float)fan->normals[i].y;
    }
    floats.least_aside = (float)-(fan->slack + error);
    floats.length = (float)(fan->length - error);
    floats.longest = (float)minimum(fan->longest, SIEVE_ENDLESS);
    floats.share = (float)maximum(fan->share, 1e-3); /* so that an endless `longest` stays longer than any path */
    BEST_KERNEL(sieve_blocks)(sieve, &floats, count);
    while (sieve->passed.count > 0 && sieve->passed.at[sieve->passed.count - 1] >= count) sieve->passed.count--;
}
