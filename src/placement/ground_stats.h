/* What the ground is like under a footprint. */
#ifndef PERCEPTION_PLACEMENT_GROUND_STATS_H
#define PERCEPTION_PLACEMENT_GROUND_STATS_H

#include "placement/footprint.h"
#include "placement/ground.h"

/* A place on the ground, in the core's frame. */
typedef struct GroundPoint {
    Vec3 point;
    const Obstacle *obstacle;
} GroundPoint;

typedef struct GroundStats {
    double weight, weighted_height; /* for the mean: by area, or a probe each */
    double gradient_squared;        /* at the steepest spot; HUGE_VAL for a cliff */
    GroundPoint steepest, lowest, highest;
    bool has_gap;
    Vec2 gap;
} GroundStats;

static inline void site_clear(GroundStats *site) {
    site->weight = site->weighted_height = 0;
    site->gradient_squared = -1;
    site->lowest.point.z = HUGE_VAL;
    site->highest.point.z = -HUGE_VAL;
    site->has_gap = false;
}

static inline void site_note_gap(GroundStats *site, Vec2 gap) {
    if (!site->has_gap) site->gap = gap;
    site->has_gap = true;
}

static inline void site_note_height(GroundStats *site, GroundPoint spot) {
    if (spot.point.z < site->lowest.point.z) site->lowest = spot;
    if (spot.point.z > site->highest.point.z) site->highest = spot;
}

static inline void site_note_slope(GroundStats *site, GroundPoint spot, double gradient_squared, double weight) {
    site->weight += weight;
    site->weighted_height += weight * spot.point.z;
    if (gradient_squared <= site->gradient_squared) return;
    site->gradient_squared = gradient_squared;
    site->steepest = spot;
}

/* An edge on the ground at which the top surface may change, in the footprint's frame. */
typedef struct Seam {
    Vec2 p, q;
    const Shape *shape;
    double slice; /* how far apart they are, if it is one of those that slice a sphere; else 0 */
} Seam;

typedef struct PlacementScratch {
    ObstacleList obstacles;
    ObstacleList grounds; /* this and the seams hold a run for each patch being cut */
    ARRAY(Seam) seams;
} PlacementScratch;

/* Judges all the top surface of the listed obstacles that the filter takes. False when memory runs out. */
bool pc_survey_site(PlacementScratch *scratch, Allocator *allocator, const Filter *ground, const Footprint *footprint,
                    GroundStats *site);

#endif
