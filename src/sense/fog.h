/* Fog of war: which cells of a grid a team sees, and has seen. */
#ifndef PERCEPTION_SENSE_FOG_H
#define PERCEPTION_SENSE_FOG_H

#include "sense/look.h"

/* The bits of a cell. The last two are used only during an update. */
enum { FOG_EXPLORED = 1, FOG_VISIBLE = 2, FOG_SEEN_NOW = 4, FOG_WALL_NOW = 8 };

/* Followed in memory by a byte a cell, row by row. */
typedef struct Fog {
    GridLayout cells;
    double level;  /* of `position`, for cells with no ground */
    double height; /* above the ground, at which a cell is looked at */
    uint32_t team, ground_layer;
} Fog;

static inline size_t fog_cell_count(const Fog *fog) { return (size_t)fog->cells.columns * (size_t)fog->cells.rows; }

static inline uint8_t *fog_cell(const Fog *fog, int column, int row) {
    return (uint8_t *)(fog + 1) + (size_t)row * (size_t)fog->cells.columns + (size_t)column;
}

/* The scene must be settled. If memory runs out (false) or the host does not return, no cell has changed its state. */
bool pc_fog_update(Fog *fog, World *world, const Host *host);

#endif
