/* The eyes of each set of targets, as floats and sorted into the buckets of a spatial hash. A grid is built afresh in
 * each update that needs it, since sorting points costs less than following them as they all move. */
#ifndef PERCEPTION_SIGHT_TARGET_GRID_H
#define PERCEPTION_SIGHT_TARGET_GRID_H

#include "base/spatial_hash.h"
#include "sight/observer_classes.h"

#define LARGEST_UNSORTED_SET 64

typedef struct TargetGrid {
    bool is_built;
    bool is_sorted;      /* a small set is not, and has no buckets */
    uint32_t first, end; /* of its targets, in the arrays that all grids share */
    uint32_t oversized;  /* where the targets that are too large for a cell begin; they come last, in no bucket */
    uint32_t starts;     /* where its buckets' starts begin, in `bucket_starts` */
    SpatialHash buckets;
    Vec3 origin;           /* the floats are measured from here */
    double largest_extent; /* of the targets in its buckets, or of all if it has none */
    double spacing;        /* the usual distance between neighbours; 0 if it was not needed */
} TargetGrid;

/* The arrays that all grids share. Each has an item per target in each grid, and then a block of padding. */
typedef struct TargetArrays {
    float *x, *y, *z, *extent;
    uint32_t *rows, *teams;
} TargetArrays;

/* All zeros is valid, with nothing built. */
typedef struct TargetGrids {
    TargetGrid grids[MAX_TARGET_SETS];
    TargetArrays arrays; /* parts of the next two */
    ARRAY(float) floats;
    IndexArray numbers;
    IndexArray bucket_starts;
    IndexArray bucket_of; /* scratch, by member of one set */
} TargetGrids;

void pc_target_grids_free(TargetGrids *grids, Allocator *allocator);

/* Drops the last update's grids, and makes room for any of these sets. False when memory runs out. */
bool pc_target_grids_reset(TargetGrids *grids, Allocator *allocator, const ObserverClasses *classes);

/* What the observers of one set ask of its grid. */
typedef struct GridNeeds {
    bool is_needed;
    bool wants_spacing; /* at least one searches nearest first */
    bool stops_early;   /* a sampled observer has max_targets */
    double shortest_reach, longest_reach;
} GridNeeds;

#define NEED_SAMPLES 24 /* observers */

static inline void note_need(GridNeeds *needs, const Vision *vision) {
    needs->shortest_reach = needs->is_needed ? minimum(needs->shortest_reach, vision->reach) : vision->reach;
    needs->longest_reach = maximum(needs->longest_reach, vision->reach);
    needs->stops_early |= vision->max_targets != PC_NONE;
    needs->is_needed = true;
}

/* Builds the grid of one set. False when memory runs out. */
bool pc_build_target_grid(TargetGrids *grids, Allocator *allocator, const AgentTable *agents,
                          const ObserverClasses *classes, uint32_t set, const GridNeeds *needs);

/* An upper bound on how many of the grid's targets the observer could see. Counting stops once it reaches `most`. */
uint32_t pc_count_targets_near(const TargetGrids *grids, const TargetGrid *grid, const Agent *observer, uint32_t most);

#endif
