/* The heights of a fog's cells, worked out a chunk at a time when an observer first comes near. */
#ifndef PERCEPTION_FOG_CHUNK_HEIGHTS_H
#define PERCEPTION_FOG_CHUNK_HEIGHTS_H

#include "fog/fog_pass.h"
#include "shape/terrain/terrain.h"

/* Further heights, in cells, are brought in to this, so that floats can square them. */
#define FURTHEST_CELL_HEIGHT 1e15
#define ENDLESS_TOP 1e30f

/* Brings a chunk up to date. False when memory runs out. */
bool pc_fog_survey_chunk(FogPass *pass, uint32_t index);

/* NULL when memory runs out. */
static inline const FogChunk *current_chunk(FogPass *pass, int chunk_column, int chunk_row) {
    const uint32_t index = fog_chunk(pass->fog, chunk_column, chunk_row);
    const FogChunk *chunk = &pass->cache->chunks[index];
    return chunk->is_current || pc_fog_survey_chunk(pass, index) ? chunk : NULL;
}

/* A height as CellHeights measures it. */
static inline float height_in_cells(const FogDef *def, double height) {
    return (float)clamped((height - def->level) / def->cells.size, -FURTHEST_CELL_HEIGHT, FURTHEST_CELL_HEIGHT);
}

/* The ground at a point of a chunk that has a lone terrain, or no ground. */
PC_INLINE double plain_ground_at(const FogPass *pass, const FogChunk *chunk, Vec2 at) {
    PC_ASSERT(chunk->lone_terrain || !chunk->has_ground);
    return chunk->lone_terrain ? terrain_surface((const Terrain *)chunk->lone_terrain, at).height
                               : pass->fog->def.level;
}

/* The point at which the exact method looks at a cell, whose chunk is current. */
PC_INLINE Vec3 fog_cell_point(const FogPass *pass, int column, int row) {
    const FogDef *def = &pass->fog->def;
    const FogChunk *chunk = &pass->cache->chunks[fog_chunk(pass->fog, chunk_of(column), chunk_of(row))];
    PC_ASSERT(def->method == FOG_EXACT && chunk->is_current);
    const Vec2 centre = cells_centre(&def->cells, column, row);
    const double ground = chunk->lone_terrain || !chunk->has_ground
                              ? plain_ground_at(pass, chunk, centre)
                              : chunk->grounds[within_chunk(row) * CHUNK_SIDE + within_chunk(column)];
    return v2_at_height(centre, ground + def->height);
}

#endif
