/* A fog of war: its settings, and which of its cells a team sees and has seen. */
#ifndef PERCEPTION_FOG_FOG_GRID_H
#define PERCEPTION_FOG_FOG_GRID_H

#include "base/grid_layout.h"
#include "scene/filter.h"

#define CHUNK_SIDE 32 /* cells; a row of a chunk is one word of bits */
#define CHUNK_CELLS ((size_t)CHUNK_SIDE * CHUNK_SIDE)
#define NO_MIN_STRENGTH (-1.0)

typedef enum FogMethod { FOG_EXACT, FOG_APPROXIMATE } FogMethod;
typedef enum FogState { FOG_HIDDEN, FOG_EXPLORED, FOG_VISIBLE } FogState;

/* The host owns the arrays. */
typedef struct FogDef {
    GridLayout cells;
    double level;        /* z of its position, which is the ground of cells that have none */
    double height;       /* above the ground, at which a cell is looked at */
    double max_rise;     /* above `level`, of what counts as ground; may be infinite */
    double min_strength; /* or NO_MIN_STRENGTH */
    FogMethod method;
    const uint32_t *teams; /* in rising order */
    uint32_t team_count;
    Layers observers;
    Layers blocked_by; /* for the approximate method */
} FogDef;

/* The host owns it, and the memory that it points to, apart from the cache.
 *
 * Cells are grouped in square chunks, so that an update need touch only those in which something is seen. Chunks are
 * numbered down each column of chunks in turn. Each set of cells has a bit per cell and a word per row of a chunk, so
 * the words of a column of chunks are consecutive. Bits outside the grid are 0. */
typedef struct Fog {
    FogDef def;
    int chunk_columns, chunk_rows;
    uint32_t *explored, *visible;
    uint32_t *seen, *walls; /* found by the update under way: see fog/walls.h for the second */
    uint32_t *active;       /* the chunks that may have a bit in `visible`, `seen` or `walls` */
    uint32_t active_count;
    uint8_t *is_active;     /* by chunk */
    bool is_unfinished;     /* an update has begun and not ended, so `seen` and `walls` may not be empty */
    struct FogCache *cache; /* the world owns it; NULL until the first update */
} Fog;

static inline size_t fog_cell_count(const Fog *fog) {
    return (size_t)fog->def.cells.columns * (size_t)fog->def.cells.rows;
}

static inline size_t fog_chunk_count(const Fog *fog) { return (size_t)fog->chunk_columns * (size_t)fog->chunk_rows; }

static inline uint32_t fog_chunk(const Fog *fog, int chunk_column, int chunk_row) {
    PC_ASSERT(chunk_column >= 0 && chunk_column < fog->chunk_columns && chunk_row >= 0 && chunk_row < fog->chunk_rows);
    return (uint32_t)(chunk_column * fog->chunk_rows + chunk_row);
}

/* The chunk's column or row that holds a cell's, and the cell's place in that chunk. */
static inline int chunk_of(int cell) { return (int)((unsigned)cell / CHUNK_SIDE); }
static inline int within_chunk(int cell) { return (int)((unsigned)cell % CHUNK_SIDE); }

static inline CellRect chunks_under(CellRect cells) {
    return cell_rect(chunk_of(cells.first_column), chunk_of(cells.first_row), chunk_of(cells.last_column),
                     chunk_of(cells.last_row));
}

static inline CellRect cells_of_chunk(const Fog *fog, uint32_t chunk) {
    const int column = (int)chunk / fog->chunk_rows * CHUNK_SIDE, row = (int)chunk % fog->chunk_rows * CHUNK_SIDE;
    return cell_rect(column, row, least_of(column + CHUNK_SIDE, fog->def.cells.columns) - 1,
                     least_of(row + CHUNK_SIDE, fog->def.cells.rows) - 1);
}

/* The index of a row's word in a column of chunks. */
static inline size_t fog_word(const Fog *fog, int chunk_column, int row) {
    PC_ASSERT(chunk_column >= 0 && chunk_column < fog->chunk_columns && row >= 0 && row < fog->def.cells.rows);
    return (size_t)chunk_column * (size_t)fog->chunk_rows * CHUNK_SIDE + (size_t)row;
}

/* The bits of such a word that are within the grid. */
static inline uint32_t fog_word_mask(const Fog *fog, int chunk_column) {
    return UINT32_MAX >> greatest_of((chunk_column + 1) * CHUNK_SIDE - fog->def.cells.columns, 0);
}

static inline bool fog_has(const Fog *fog, const uint32_t *set, int column, int row) {
    return set[fog_word(fog, chunk_of(column), row)] >> within_chunk(column) & 1;
}

static inline FogState fog_state(const Fog *fog, int column, int row) {
    return (FogState)(fog_has(fog, fog->explored, column, row) + fog_has(fog, fog->visible, column, row));
}

static inline void fog_activate(Fog *fog, uint32_t chunk) {
    if (fog->is_active[chunk]) return;
    fog->is_active[chunk] = true;
    fog->active[fog->active_count++] = chunk;
}

/* Call before setting bits of `seen` or `walls` in these chunks. */
static inline void fog_activate_all(Fog *fog, CellRect chunks) {
    for (int column = chunks.first_column; column <= chunks.last_column; column++) {
        for (int row = chunks.first_row; row <= chunks.last_row; row++) fog_activate(fog, fog_chunk(fog, column, row));
    }
}

/* The memory that a fog of these cells needs, apart from the Fog itself. */
size_t pc_fog_bytes(const GridLayout *cells);

/* `memory` is that many bytes of zeros, aligned for a uint32_t. Every cell starts hidden. */
void pc_fog_init(Fog *fog, const FogDef *def, void *memory);

/* An update begins with nothing seen. No cell changes its state until it ends, which it need never do. */
void pc_fog_begin_update(Fog *fog);
void pc_fog_end_update(Fog *fog);

/* A byte per cell, row by row: 0 hidden, 128 explored, 255 visible. */
void pc_fog_save(const Fog *fog, uint8_t *bytes);

/* The inverse. If a byte has another value, it changes nothing, gives that byte's index and returns false. */
bool pc_fog_load(Fog *fog, const uint8_t *bytes, size_t *wrong);

#endif
