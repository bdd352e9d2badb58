/* The question "may this building stand here?", and its answer. */
#ifndef PERCEPTION_PLACEMENT_PLACEMENT_DEF_H
#define PERCEPTION_PLACEMENT_PLACEMENT_DEF_H

#include "base/grid_layout.h"
#include "placement/footprint.h"
#include "scene/filter.h"
#include "shape/shape_kind.h"

#define PROBE_COUNT 8

/* A proposed building, and the limits that its ground must meet. */
typedef struct PlacementDef {
    Footprint footprint;
    double level;    /* z of the building's position: the ground of a flat world, and the middle of a probe's ray */
    double height;   /* HUGE_VAL for no top */
    double margin;   /* the ground is measured this far beyond the footprint */
    double reach;    /* a probe's ray runs from this far above `level` to this far below */
    double max_rise; /* of its ground above `level`; HUGE_VAL for no limit */
    double max_slope, max_step; /* degrees, and a height; HUGE_VAL for no limit */
    Filter ground, blocking;    /* what it may stand on, and what it may not overlap; both use ANY_OPACITY */
    Layers agents;              /* those that are in its way; none unless `limited` */
    bool by_probes;             /* sample PROBE_COUNT points, instead of measuring all the ground */
} PlacementDef;

/* When several apply, the first in this order is reported. The values are the bytes of a placement map. */
typedef enum PlacementFailure {
    PLACEMENT_OK,
    PLACEMENT_NO_GROUND,
    PLACEMENT_COLLISION,
    PLACEMENT_SLOPE,
    PLACEMENT_STEP
} PlacementFailure;

/* The highest surface at a point. */
typedef struct Ground {
    Surface surface;
    ObstacleId obstacle; /* none for the game's own ground */
} Ground;

/* One sample of the ground, on the outline of the footprint plus its margin. */
typedef struct Probe {
    Vec2 at;
    bool hit;
    Ground ground;
} Probe;

/* Whether the building fits, and the measurements of its ground. */
typedef struct PlacementResult {
    PlacementFailure failure;
    Vec3 point;                /* where it failed */
    ObstacleId obstacle;       /* what it failed on, if that is an obstacle */
    AgentId agent;             /* or if that is an agent */
    double slope;              /* the steepest, in degrees */
    double step;               /* highest minus lowest */
    double height;             /* the mean */
    double lowest, highest;    /* these and `height` are the building's `level` where there is no ground at all */
    Probe probes[PROBE_COUNT]; /* valid if `by_probes` was set */
    uint64_t samples;          /* the patches or probes that were measured */
} PlacementResult;

/* The same question for a grid of sites, each at the centre of a cell. */
typedef struct PlacementMap {
    GridLayout cells;
    uint8_t *bytes; /* the output: a PlacementFailure per site, row by row */
} PlacementMap;

#define SITE_UNSETTLED 255 /* the byte of a site that has no answer yet */

static inline double site_coordinate(double origin, double cell_size, int index) {
    return origin + (index + 0.5) * cell_size;
}

static inline Vec2 site_centre(const PlacementMap *map, int column, int row) {
    const GridLayout *cells = &map->cells;
    return v2(site_coordinate(cells->origin.x, cells->size, column),
              site_coordinate(cells->origin.y, cells->size, row));
}

static inline uint8_t *site_byte(const PlacementMap *map, int column, int row) {
    PC_ASSERT(column >= 0 && column < map->cells.columns && row >= 0 && row < map->cells.rows);
    return map->bytes + (size_t)row * (size_t)map->cells.columns + (size_t)column;
}

#endif
