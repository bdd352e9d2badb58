/* Judges a whole grid of sites on one terrain. The sites of a column all cover the same columns of the terrain, and
 * those of a row the same rows, so neighbours share most of the work. A turned or round footprint is accepted if the
 * box around it is. Any site that is too close to call is left for pc_can_place. */
#ifndef PERCEPTION_PLACEMENT_TERRAIN_SITES_H
#define PERCEPTION_PLACEMENT_TERRAIN_SITES_H

#include "placement/scratch.h"
#include "shape/terrain/height_field.h"

#define SITE_BLOCK 64 /* sites are judged in blocks of at most this many a side */

typedef enum SpanFit { SPAN_ON_TERRAIN, SPAN_OVERHANGS, SPAN_UNSURE } SpanFit;

/* The cells of the terrain that a site covers along one axis. The rest is valid only if it is on the terrain. */
typedef struct SiteSpan {
    SpanFit fit;
    CellSpan cells;
    double error; /* in cells: how far pc_can_place may take its ends to be from these */
} SiteSpan;

/* A block of sites on a terrain. */
typedef struct TerrainSites {
    const PlacementDef *def;
    const Terrain *terrain;
    const PlacementMap *map;
    CellRect block;  /* of the map */
    bool is_exact;   /* the rectangle is the footprint with its margin, not just a box around that */
    double rounding; /* in cells: an overlap up to this is no overlap to pc_can_place */
    double distinct; /* and one of at least this is an overlap */
    SiteSpan columns[SITE_BLOCK], rows[SITE_BLOCK];
} TerrainSites;

/* Sets the bytes of a block by the terrain alone, or leaves them as they are. False when memory runs out. */
bool pc_judge_terrain_sites(TerrainSites *sites, PlacementScratch *scratch, Allocator *allocator);

/* Bounds on the lowest and highest ground of a site. */
typedef struct SiteHeights {
    HeightSpan lowest, highest;
} SiteHeights;

/* For a site that pc_judge_terrain_sites found to have ground. The column and row are the map's. */
SiteHeights pc_terrain_site_heights(const TerrainSites *sites, PlacementScratch *scratch, int column, int row);

#endif
