/* Statistics of the ground under a footprint, and how they are accumulated. They come from probes (can_place.c), from a
 * single terrain (ground_terrain.c), or from any mix of shapes (ground_subdivide.c and cliffs.c). */
#ifndef PERCEPTION_PLACEMENT_GROUND_STATS_H
#define PERCEPTION_PLACEMENT_GROUND_STATS_H

#include "placement/footprint.h"
#include "placement/ground.h"
#include "placement/scratch.h"

/* A point on the ground in world space, and the obstacle that it is on. */
typedef struct GroundPoint {
    Vec3 point;
    ObstacleId obstacle;
} GroundPoint;

typedef struct GroundStats {
    double weight, weighted_height; /* sums for the mean height, weighted by area or by 1 per probe */
    double gradient_squared;        /* at the steepest point; HUGE_VAL for a cliff */
    GroundPoint steepest, lowest, highest;
    uint64_t samples; /* patches or probes */
    bool has_gap;
    Vec2 gap; /* the first point found with no ground under it */
} GroundStats;

static inline void ground_stats_clear(GroundStats *stats) {
    stats->weight = stats->weighted_height = 0;
    stats->gradient_squared = -1;
    stats->lowest.point.z = HUGE_VAL;
    stats->highest.point.z = -HUGE_VAL;
    stats->samples = 0;
    stats->has_gap = false;
}

static inline void ground_stats_add_gap(GroundStats *stats, Vec2 gap) {
    if (!stats->has_gap) stats->gap = gap;
    stats->has_gap = true;
}

static inline void ground_stats_add_height(GroundStats *stats, GroundPoint sample) {
    if (sample.point.z < stats->lowest.point.z) stats->lowest = sample;
    if (sample.point.z > stats->highest.point.z) stats->highest = sample;
}

/* Adds a sample to the mean height, and keeps it if it is the steepest so far. */
static inline void ground_stats_add_slope(GroundStats *stats, GroundPoint sample, double gradient_squared,
                                          double weight) {
    PC_ASSERT(weight >= 0 && gradient_squared >= 0);
    stats->samples++;
    stats->weight += weight;
    stats->weighted_height += weight * sample.point.z;
    if (gradient_squared <= stats->gradient_squared) return;
    stats->gradient_squared = gradient_squared;
    stats->steepest = sample;
}

/* One measurement of the top surface under a footprint. */
typedef struct GroundQuery {
    const Footprint *footprint;
    const ObstacleList *obstacles; /* those near the footprint */
    const Filter *ground;          /* which of them count as ground */
    double limit;                  /* the storey limit */
    double tolerance;              /* lengths up to this are taken for rounding error */
    GroundStats *stats;            /* the output */
} GroundQuery;

/* Walls have no top, so they are never ground. They must be left out, because whether one that only passes nearby is
 * listed depends on the spatial index. */
static inline bool is_ground(const Filter *ground, double limit, const Obstacle *obstacle) {
    const Shape *shape = obstacle_shape(obstacle);
    return filter_accepts(ground, obstacle) && shape->type->top && !solid_is_above_storey(shape, limit);
}

PC_INLINE GroundPoint ground_point_from_local(const Footprint *footprint, Vec3 local, const Obstacle *obstacle) {
    GroundPoint sample = {v2_at_height(footprint_to_world(footprint, v3_xy(local)), local.z), obstacle_id(obstacle)};
    return sample;
}

/* Adds a measured patch to the statistics. */
PC_INLINE void ground_add_patch(const GroundQuery *query, const ClippedPatch *clipped, Vec2 gradient,
                                const Obstacle *obstacle) {
    const Footprint *footprint = query->footprint;
    GroundStats *stats = query->stats;
    ground_stats_add_slope(stats, ground_point_from_local(footprint, clipped->centroid, obstacle),
                           v2_dot(gradient, gradient), clipped->area);
    if (clipped->lowest.z < stats->lowest.point.z)
        stats->lowest = ground_point_from_local(footprint, clipped->lowest, obstacle);
    if (clipped->highest.z > stats->highest.point.z)
        stats->highest = ground_point_from_local(footprint, clipped->highest, obstacle);
}

/* pc_patch_measure, for a gradient in world space. */
PC_INLINE bool ground_measure_patch(const GroundQuery *query, const Patch *patch, Vec2 gradient,
                                    ClippedPatch *clipped) {
    const Footprint *footprint = query->footprint;
    return pc_patch_measure(footprint, patch, v2_unrotate(gradient, footprint->rotation), query->tolerance, clipped);
}

#endif
