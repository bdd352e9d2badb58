/* The cells of a fog of war: which of them a team sees, and has seen. */
#ifndef PERCEPTION_FOG_FOG_GRID_H
#define PERCEPTION_FOG_FOG_GRID_H

#include "base/grid_layout.h"

/* The bits of a cell. The last three are used only during an update. */
enum { FOG_EXPLORED = 1, FOG_VISIBLE = 2, FOG_SEEN_NOW = 4, FOG_WALL_NOW = 8, FOG_MAY_BE_WALL = 16 };

/* The host owns it. It is followed in memory by a byte per cell, row by row, which start as 0. */
typedef struct Fog {
    GridLayout cells;
    double level;  /* z of its position, which is the ground of cells that have none */
    double height; /* above the ground, at which a cell is looked at */
    uint32_t team, ground_layer;
} Fog;

static inline size_t fog_cell_count(const Fog *fog) { return (size_t)fog->cells.columns * (size_t)fog->cells.rows; }

static inline uint8_t *fog_cell(const Fog *fog, int column, int row) {
    PC_ASSERT(column >= 0 && column < fog->cells.columns && row >= 0 && row < fog->cells.rows);
    return (uint8_t *)(fog + 1) + (size_t)row * (size_t)fog->cells.columns + (size_t)column;
}

/* 0 hidden, 1 explored, 2 visible. */
static inline int fog_state(uint8_t cell) { return ((cell & FOG_EXPLORED) != 0) + ((cell & FOG_VISIBLE) != 0); }

#endif
