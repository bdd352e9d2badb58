/* Settles most of an observer's cells without a line to each, by drawing the shadows of obstacles across them. */
#ifndef PERCEPTION_FOG_SHADOWS_H
#define PERCEPTION_FOG_SHADOWS_H

#include "fog/fog_pass.h"
#include "simd/bits.h"

#define MASK_WORD_CELLS 64

/* Two sets of cells of a rectangle, as bits. Each row starts a new word, at the rectangle's first column. */
typedef struct ShadowMask {
    CellRect cells;
    int columns, rows, row_words;
    uint64_t *open;     /* those that may be seen */
    uint64_t *doubtful; /* of the open ones, those to which the line has to be tested */
} ShadowMask;

/* Lines from one eye to the centres of cells. */
typedef struct ShadowQuery {
    Vec3 eye;
    double lowest, highest; /* of the eye and of every point looked at */
    const Filter *filter;

    /* A result: a terrain under the eye that has been left for the caller to test every line against, or NULL. */
    const Obstacle *terrain;
} ShadowQuery;

/* The bits of one word of a row for the columns from `first` to before `end`, counted from the row's start. */
static inline uint64_t mask_word_between(int word, int first, int end) {
    return run_of_bits(greatest_of(first - word * MASK_WORD_CELLS, 0),
                       least_of(end - word * MASK_WORD_CELLS, MASK_WORD_CELLS));
}

/* Lays out a mask in the pass's scratch memory, with no doubtful cell. The caller then sets every word of `open`. False
 * when memory runs out. */
bool pc_shadow_mask_init(FogPass *pass, CellRect cells, ShadowMask *mask);

/* Takes out of `open` the cells that an obstacle surely hides, and marks as doubtful all that one may hide. False when
 * memory runs out. */
bool pc_cast_shadows(FogPass *pass, ShadowQuery *query, const ShadowMask *mask);

#endif
