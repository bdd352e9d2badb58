/* An endless grid folded onto a fixed number of buckets, so that a stray point far away costs nothing. The cells of a
 * row fall in consecutive buckets. */
#ifndef PERCEPTION_BASE_SPATIAL_HASH_H
#define PERCEPTION_BASE_SPATIAL_HASH_H

#include "base/vec.h"

typedef struct SpatialHash {
    double cells_per_unit;
    uint32_t count;  /* a power of two */
    uint32_t stride; /* from one row to the next */
} SpatialHash;

/* Runs of `length` buckets, each `stride` after the last, counted modulo the number of buckets. None overlap. */
typedef struct BucketRuns {
    uint32_t first, length, count;
} BucketRuns;

static inline SpatialHash spatial_hash_for(uint32_t items, double cell_size) {
    SpatialHash buckets = {1 / maximum(cell_size, PC_MIN_CELL_SIZE), 16, 4};
    while (buckets.count < items) buckets.count *= 2;
    while (buckets.stride * buckets.stride * 4 <= buckets.count) buckets.stride *= 2;
    buckets.stride++; /* odd, so that a column of cells spreads over all buckets too */
    return buckets;
}

/* The column or row of a coordinate. Rounding may shift a border, but a greater coordinate never gets a lower cell, and
 * a search needs no more. The offset of 2^48 keeps the number positive, so that the cast rounds down. */
static inline int64_t bucket_cell(const SpatialHash *buckets, double coordinate) {
    const double offset = 281474976710656.0;
    return (int64_t)clamped(coordinate * buckets->cells_per_unit + offset, 0, 2 * offset);
}

static inline uint32_t bucket_of_cell(const SpatialHash *buckets, int64_t column, int64_t row) {
    return ((uint32_t)column + (uint32_t)row * buckets->stride) & (buckets->count - 1);
}

static inline uint32_t bucket_of(const SpatialHash *buckets, Vec2 point) {
    return bucket_of_cell(buckets, bucket_cell(buckets, point.x), bucket_cell(buckets, point.y));
}

/* The buckets that hold every point of a box, which may be infinite. */
static inline BucketRuns buckets_under(const SpatialHash *buckets, Box2 box) {
    int64_t column = bucket_cell(buckets, box.low.x), row = bucket_cell(buckets, box.low.y);
    int64_t columns = bucket_cell(buckets, box.high.x) - column + 1, rows = bucket_cell(buckets, box.high.y) - row + 1;
    BucketRuns runs = {0, buckets->count, 1};
    if (columns > buckets->stride || rows > buckets->stride - 2) return runs;
    runs.first = bucket_of_cell(buckets, column, row);
    runs.length = (uint32_t)columns;
    runs.count = (uint32_t)rows;
    return runs;
}

#endif
