/* Each line's cells are listed before it walks. A walk steps to the next column or the next row, and only some of its
 * steps are along the line's shorter axis. `slope` is the share that are, and `drift` is how near the start is to the
 * first of them. So of the first k steps, drift + k * slope are along the shorter axis, rounded down. */
#include "scene/grid_ray_stream.h"

#include "scene/grid_cull.h"
#include "scene/grid_trace.h"
#include "simd/double.h"

/* Within this the cells' numbers are exact as floats, and a walk strays by under a quarter of the padding. */
#define STREAM_MAX_SIDE 4096

/* Taken off the drift and slope, so that rounding never carries a walk past its last cell's row or column. */
#define DRIFT_BIAS (1.0f / (1 << 20))

/* What stays the same for all the rounds of one pass. */
typedef struct StreamPass {
    const Grid *grid;
    RayStream *stream;
    LineBatch *batch;
    LayerBits suspect;
    double low, high; /* the heights that all the lines lie between */
} StreamPass;

/* Whether some lanes are touched and none is blocking, with one comparison. */
PC_INLINE bool is_in_doubt(uint32_t touched, uint32_t blocking) { return touched > blocking << PC_BLOCK; }

/* Whether a line has a next cell and is not blocked, with one comparison. A cell's number is under STREAM_MAX_SIDE
 * squared, which is 2^24. */
PC_INLINE bool goes_on(uint32_t cell, uint32_t blocking) { return cell > blocking << 24; }

/* All lanes if the filter surely takes every obstacle of the block, else none. */
PC_INLINE uint32_t trusted_lanes(const GridBlock *block, uint32_t suspect) {
    return -(uint32_t)((block->layer_bits & suspect) == 0);
}

/* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it loses count of lists made without a branch */
PC_INLINE size_t walker_line(StreamWalker walker) { return walker.slot % LINES_AT_ONCE; }

/* Returns whether the line is blocked, and notes its cover. */
static bool settle_doubt(const StreamPass *pass, const StreamDoubt *doubt) {
    const GridBlock *block = &pass->grid->blocks.at[doubt->walker.block];
    size_t line = walker_line(doubt->walker);
    ObstacleId ignored[2];
    Filter filter = batch_line_filter(pass->batch, pass->grid->pool, line, ignored);
    uint32_t to_trace = 0;
    for (uint32_t lanes = doubt->lanes & 0xff; lanes; lanes &= lanes - 1) {
        unsigned lane = lowest_bit(lanes);
        const Obstacle *obstacle = lane_obstacle(pass->grid, block, lane);
        bool is_crossed = doubt->lanes >> (PC_BLOCK + lane) & 1;
        if (!filter_includes(&filter, obstacle)) continue;
        if (is_see_through(obstacle) && !pass->batch->is_sound) {
            batch_note_cover(pass->batch, line, obstacle,
                             is_crossed && !block->holds_edges && pc_fills_grid_entry(obstacle));
        } else if (is_crossed && block->blocks >> lane & 1) {
            return true;
        } else {
            to_trace |= 1u << lane;
        }
    }
    if (!to_trace) return false;
    Trace trace;
    int previous_cell =
        doubt->walker.slot >= LINES_AT_ONCE ? pass->stream->cells[doubt->walker.slot - LINES_AT_ONCE] : -1;
    trace_symmetric(&trace, TRACE_ANY, pass->batch->from[line], pass->batch->to[line]);
    pc_grid_trace_lanes(pass->grid, block, to_trace, previous_cell, &trace, &filter);
    return trace.found;
}

/* Settles a round's doubts. Returns whether any line turned out to be blocked. */
static PC_NOINLINE bool settle_doubts(const StreamPass *pass) {
    const RayStream *stream = pass->stream;
    uint8_t *blocked = pass->batch->blocked;
    for (size_t i = 0; i < stream->doubt_count; i++) {
        const StreamDoubt *doubt = &stream->doubts[i];
        const char *obstacle = (const char *)lane_obstacle(pass->grid, &pass->grid->blocks.at[doubt->walker.block],
                                                           lowest_bit(doubt->lanes));
        for (size_t offset = 0; offset < 256; offset += 64) PC_PREFETCH(obstacle + offset); /* to a box's corners */
    }
    bool has_blocked = false;
    for (size_t i = 0; i < stream->doubt_count; i++) {
        uint8_t *line_is_blocked = &blocked[walker_line(stream->doubts[i].walker)];
        bool is_blocked = !*line_is_blocked && settle_doubt(pass, &stream->doubts[i]);
        *line_is_blocked |= is_blocked;
        has_blocked |= is_blocked;
    }
    return has_blocked;
}

/* Returns how many are left. */
static size_t drop_blocked_walkers(const LineBatch *batch, StreamWalker *walkers, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        StreamWalker walker = walkers[kept] = walkers[i];
        kept += !batch->blocked[walker_line(walker)];
    }
    return kept;
}

static void drop_blocked_doubts(const StreamPass *pass) {
    RayStream *stream = pass->stream;
    size_t kept = 0;
    for (size_t i = 0, count = stream->doubt_count; i < count; i++) {
        StreamDoubt doubt = stream->doubts[kept] = stream->doubts[i];
        kept += !pass->batch->blocked[walker_line(doubt.walker)];
    }
    stream->doubt_count = kept;
}

/* Puts a walker at the first edges of each open line. Returns how many there are. */
static size_t start_walkers(const StreamPass *pass) {
    const uint32_t *heads = grid_heads(pass->grid, EDGE_BLOCKS);
    const int32_t *cells = pass->stream->cells;
    const uint8_t *blocked = pass->batch->blocked;
    StreamWalker *walkers = pass->stream->walkers[0];
    size_t count = 0;
    for (uint32_t line = 0, lines = pass->batch->count; line < lines; line++) {
        uint32_t cell = (uint32_t)cells[line];
        walkers[count].block = heads[cell];
        walkers[count].slot = line;
        count += goes_on(cell, blocked[line]);
    }
    return count;
}

/* Lists the first slot of each open line. Returns how many there are. */
static size_t list_open_lines(const StreamPass *pass, uint32_t *slots) {
    const int32_t *cells = pass->stream->cells;
    const uint8_t *blocked = pass->batch->blocked;
    size_t count = 0;
    for (uint32_t line = 0, lines = pass->batch->count; line < lines; line++) {
        slots[count] = line;
        count += goes_on((uint32_t)cells[line], blocked[line]);
    }
    return count;
}

/* Queues the first block of bounds in the cell of each slot, and moves the slots on a cell. Returns how many go on. */
static size_t queue_bounds(const StreamPass *pass, uint32_t *slots, size_t count, size_t *queued) {
    const uint32_t *heads = grid_heads(pass->grid, BOUNDS_BLOCKS);
    const int32_t *cells = pass->stream->cells;
    StreamWalker *queue = pass->stream->queue;
    size_t going = 0, length = *queued;
    PC_ASSERT(length + count <= STREAM_QUEUE);
    for (size_t i = 0; i < count; i++) {
        size_t slot = slots[i];
        uint32_t block = heads[cells[slot]], next_cell = (uint32_t)cells[slot + LINES_AT_ONCE];
        queue[length].block = block;
        queue[length].slot = (uint32_t)slot;
        length += block != 0;
        slots[going] = (uint32_t)slot + LINES_AT_ONCE;
        going += next_cell != 0;
    }
    *queued = length;
    return going;
}

/* Returns how many are left. */
static size_t drop_blocked_slots(const LineBatch *batch, uint32_t *slots, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = slots[kept] = slots[i];
        kept += !batch->blocked[slot % LINES_AT_ONCE];
    }
    return kept;
}

#define KERNELS "scene/grid_ray_stream.inc"
#include "simd/instantiate.inc"

void pc_grid_stream_lines(const Grid *grid, RayStream *stream, LineBatch *batch, LayerBits suspect) {
    PC_ASSERT(grid->count > 0 && batch->count <= LINES_AT_ONCE);
    bool fits = grid->cells.columns <= STREAM_MAX_SIDE && grid->cells.rows <= STREAM_MAX_SIDE;
    memset(stream->unfinished, fits ? 0 : 0xff, sizeof stream->unfinished);
    StreamPass pass = {grid, stream, batch, suspect, HUGE_VAL, -HUGE_VAL};
    if (fits) BEST_KERNEL(stream_lines)(&pass);
}
