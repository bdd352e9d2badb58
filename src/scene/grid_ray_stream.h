/* Many lines through a grid at once. One line alone spends most of its time on mispredicted branches and on waiting
 * for each block. Here every open line tests one block per round, with no branch, so the tests overlap. The lines pass
 * through the walls first, and those that are still open then pass through the other obstacles. */
#ifndef PERCEPTION_SCENE_GRID_RAY_STREAM_H
#define PERCEPTION_SCENE_GRID_RAY_STREAM_H

#include "scene/grid.h"
#include "scene/line_batch.h"

/* A line that crosses more cells than this is left unfinished. */
#define STREAM_CELLS 15

#define STREAM_QUEUE (LINES_AT_ONCE * 3 / 2)

/* A line's place in its walk. */
typedef struct StreamWalker {
    uint32_t block;
    uint32_t slot; /* in RayStream.cells, which also tells the line */
} StreamWalker;

/* Lanes of a walker's block that floats could not settle. */
typedef struct StreamDoubt {
    StreamWalker walker;
    uint32_t lanes; /* a bit for each that the line may touch, and above those a bit for each that it surely crosses */
} StreamDoubt;

/* Working memory for one batch. */
typedef struct RayStream {
    /* Each line as in GridLine, and the heights that it spans in the game's units. */
    float x[LINES_AT_ONCE], y[LINES_AT_ONCE], half_x[LINES_AT_ONCE], half_y[LINES_AT_ONCE], margin[LINES_AT_ONCE];
    float low[LINES_AT_ONCE], high[LINES_AT_ONCE], half_z[LINES_AT_ONCE];

    /* The first cell of each line, then the second of each, and so on; 0 past a line's last. */
    int32_t cells[(STREAM_CELLS + 1) * LINES_AT_ONCE];
    StreamWalker walkers[2][LINES_AT_ONCE]; /* of this round and the next */
    uint32_t slots[LINES_AT_ONCE];          /* of the lines that are walking among bounds */
    StreamWalker queue[STREAM_QUEUE];       /* blocks of bounds that wait to be tested */
    StreamDoubt doubts[STREAM_QUEUE];       /* of the last tests */
    size_t doubt_count;

    /* A bit for each line that was not followed from end to end, being too long or partly outside the grid. */
    uint32_t unfinished[LINES_AT_ONCE / 32];
} RayStream;

/* Marks the lines that the grid's obstacles block, and notes their cover. The batch's `from` and `to` are padded to a
 * multiple of PC_BLOCK. An obstacle with any of the `suspect` bits is checked against the line's filter. */
void pc_grid_stream_lines(const Grid *grid, RayStream *stream, LineBatch *batch, LayerBits suspect);

#endif
