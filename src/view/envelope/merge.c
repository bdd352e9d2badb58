/* Joins the pieces of a finished horizon into runs. */
#include "view/envelope/spans.h"

#define NARROWEST_RUN 1e-13 /* anything less is a crack left by rounding */

static inline bool are_alike(const Piece *a, const Piece *b) { return a->edge == b->edge && a->range == b->range; }

static bool ends_out_of_range(const Envelope *horizon, const Piece *run) {
    Vec2 direction = key_direction(run[1].start);
    return edge_clearance(&horizon->edges.at[run->edge], v2_scale(direction, run->range / v2_length(direction))) > 0;
}

/* The last run is too narrow to be real, so `run` takes its place. Edges out of range may or may not have been offered,
 * so they must not move a border: after an arc, the arc takes the place instead. Returns the new last. */
static PC_NOINLINE Piece *replace_narrow_run(const Envelope *horizon, Piece *last, const Piece *run) {
    bool is_first = last == horizon->runs.at;
    if (!is_first && are_alike(last - 1, run)) return last - 1;
    if (!is_first && last[-1].range == last->range && ends_out_of_range(horizon, last - 1)) last->start = run->start;
    last->range = run->range;
    last->edge = run->edge;
    return last;
}

/* Returns the new last run. */
PC_INLINE Piece *add_run(const Envelope *horizon, Piece *last, const Piece *run) {
    if (are_alike(last, run)) return last;
    if (key_span(last->start, run->start) < NARROWEST_RUN) return replace_narrow_run(horizon, last, run);
    last[1] = *run;
    return last + 1;
}

void pc_horizon_finish(Envelope *horizon, double from_key, double to_key) {
    if (horizon->has_crossings) pc_horizon_offer_again(horizon);
    horizon->out_of_memory |= !ARRAY_RESERVE(horizon->allocator, horizon->runs, (size_t)horizon->pieces.count + 2);
    if (horizon->out_of_memory) return;

    const Piece *pieces = horizon->pieces.at, *piece = &pieces[piece_at(horizon, from_key)];
    Piece *first = horizon->runs.at, *last = first;
    *first = *piece;
    first->start = from_key;
    if (from_key >= to_key) {
        while (piece->next != 0) last = add_run(horizon, last, piece = &pieces[piece->next]);
        if (to_key > 0) last = add_run(horizon, last, piece = pieces);
    }
    while (piece->end < to_key) last = add_run(horizon, last, piece = &pieces[piece->next]);
    last[1] = *last;
    last[1].start = to_key;
    horizon->runs.count = (uint32_t)(last - first) + 2;
}
