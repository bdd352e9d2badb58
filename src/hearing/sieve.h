/* Culls, in floats, the places that a leg from one corner could usefully end at. */
#ifndef PERCEPTION_HEARING_SIEVE_H
#define PERCEPTION_HEARING_SIEVE_H

#include "base/array.h"
#include "base/vec.h"

typedef struct SieveBlock {
    float x[PC_BLOCK], y[PC_BLOCK];
    float longest[PC_BLOCK];     /* no longer path is of use there */
    float sides[2][2][PC_BLOCK]; /* unit vectors that a leg must leave on one side of it, or zero */
} SieveBlock;

/* All zeros is valid. */
typedef struct LegSieve {
    ARRAY(SieveBlock) blocks;
    IndexArray passed; /* the result of pc_sieve_legs, in rising order */
    uint32_t count;
    bool has_sides; /* some place does */
    Vec2 origin;    /* of the floats */
    double extent;  /* no coordinate is further from the origin's */
} LegSieve;

/* The legs that may leave a corner. A vector that is zero rules out nothing, and none is longer than 2. */
typedef struct LegFan {
    Vec2 from;

    Vec2 normals[2]; /* of half planes through `from` that a leg must end in */
    double slack;    /* how far beyond any of these lines it may end */
    double length;   /* of the path so far */
    double longest;  /* of the path with the leg */
    double share;    /* multiplies each place's own `longest` */
} LegFan;

/* Empties it, and makes room for `count` places. False when memory runs out. */
bool pc_sieve_begin(LegSieve *sieve, Allocator *allocator, Vec2 origin, uint32_t count);

/* Among the first `count` places. */
void pc_sieve_legs(LegSieve *sieve, const LegFan *fan, uint32_t count);

/* Longer than any path, yet its square is a float. */
#define SIEVE_ENDLESS 1e18

static inline void sieve_set_longest(LegSieve *sieve, uint32_t place, double longest) {
    sieve->blocks.at[place / PC_BLOCK].longest[place % PC_BLOCK] =
        (float)clamped(longest, -SIEVE_ENDLESS, SIEVE_ENDLESS);
}

static inline void sieve_set_side(LegSieve *sieve, uint32_t place, int side, Vec2 direction) {
    sieve->has_sides = true;
    sieve->blocks.at[place / PC_BLOCK].sides[side][0][place % PC_BLOCK] = (float)direction.x;
    sieve->blocks.at[place / PC_BLOCK].sides[side][1][place % PC_BLOCK] = (float)direction.y;
}

/* The new place has no sides. */
static inline void sieve_add(LegSieve *sieve, Vec2 at, double longest) {
    uint32_t place = sieve->count++;
    Vec2 offset = v2_sub(at, sieve->origin);
    PC_ASSERT(place / PC_BLOCK < sieve->blocks.capacity);
    SieveBlock *block = &sieve->blocks.at[place / PC_BLOCK];
    if (place % PC_BLOCK == 0) PC_ZERO(*block);
    block->x[place % PC_BLOCK] = (float)offset.x;
    block->y[place % PC_BLOCK] = (float)offset.y;
    sieve->extent = maximum(sieve->extent, v2_max_abs(offset));
    sieve_set_longest(sieve, place, longest);
}

#endif
