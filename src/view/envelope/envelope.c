#include "view/envelope/spans.h"

void pc_envelope_free(Envelope *horizon, Allocator *allocator) {
    ARRAY_FREE(allocator, horizon->edges);
    ARRAY_FREE(allocator, horizon->pieces);
    ARRAY_FREE(allocator, horizon->tree);
    ARRAY_FREE(allocator, horizon->runs);
    ARRAY_FREE(allocator, horizon->touching);
    ARRAY_FREE(allocator, horizon->open);
    ARRAY_FREE(allocator, horizon->beams.blocks);
}

void pc_horizon_clear(Envelope *horizon, Allocator *allocator) {
    static const HorizonEdge sky = {{0, 0}, {0, 0}, 0, 0, 2 * PC_MAX_COORDINATE, 1},
                             blindfold = {{0, 0}, {0, 0}, 0, 0, 0, -1};
    horizon->allocator = allocator;
    horizon->edges.count = horizon->pieces.count = horizon->tree.count = 0;
    horizon->has_crossings = false;
    horizon->out_of_memory = !ARRAY_PUSH(allocator, horizon->edges, sky) ||
                             !ARRAY_PUSH(allocator, horizon->edges, blindfold) ||
                             !ARRAY_RESERVE(allocator, horizon->pieces, HORIZON_WORDS);
    if (horizon->out_of_memory) return;
    PC_ZERO(horizon->has_lead);
    for (uint32_t word = 0; word < HORIZON_WORDS; word++) {
        Piece side = {maximum(word - 0.5, 0), minimum(word + 0.5, FULL_TURN), 0, BLINDFOLD, (word + 1) % HORIZON_WORDS};
        ARRAY_PUT(horizon->pieces, side);
        set_lead(horizon, bucket_of_key(side.start), word);
    }
}

PC_NOINLINE uint32_t pc_horizon_crowded_piece_at(Envelope *horizon, double key) {
    const Piece *pieces = horizon->pieces.at;
    uint32_t piece = pc_piece_tree_find(&horizon->tree, horizon->allocator, pieces, horizon->pieces.count, key);
    if (piece != PC_NONE) return piece;
    horizon->out_of_memory = true;
    for (piece = 0; pieces[piece].end <= key;) piece = pieces[piece].next;
    return piece;
}

static void set_range_within_turn(Envelope *horizon, double from, double to, double range) {
    if (from >= to || !reserve_pieces(horizon, 2)) return;
    for (uint32_t at = piece_at(horizon, from);;) {
        Piece *piece = carve_piece(horizon, &horizon->pieces.at[at], from, to);
        piece->range = range;
        piece->edge = range > 0 ? OPEN_SKY : BLINDFOLD;
        if (piece->end >= to) return;
        at = piece->next;
    }
}

void pc_horizon_set_range(Envelope *horizon, double from_key, double to_key, double range) {
    set_range_within_turn(horizon, from_key, from_key < to_key ? to_key : FULL_TURN, range);
    if (from_key >= to_key) set_range_within_turn(horizon, 0, to_key, range);
}
