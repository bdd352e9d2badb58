/* Finding and splitting the pieces of a horizon, for the files that work on one. */
#ifndef PERCEPTION_VIEW_ENVELOPE_SPANS_H
#define PERCEPTION_VIEW_ENVELOPE_SPANS_H

#include "view/envelope/envelope.h"

#define LONGEST_WALK 32 /* pieces; past this the tree is quicker */

uint32_t pc_horizon_crowded_piece_at(Envelope *horizon, double key);

/* Sides begin where words do. */
PC_INLINE unsigned bucket_of_key(double key) { return (unsigned)(int)(key * 64) + 32; }

PC_INLINE void set_lead(Envelope *horizon, unsigned bucket, uint32_t piece) {
    horizon->leads[bucket] = piece;
    horizon->has_lead[bucket / 64] |= (uint64_t)1 << bucket % 64;
}

/* A piece that starts at or shortly before a key. */
PC_INLINE uint32_t lead_at(const Envelope *horizon, double key) {
    unsigned bucket = bucket_of_key(key);
    return horizon->leads[bucket - 63 + highest_bit(horizon->has_lead[bucket / 64] << (63 - bucket % 64))];
}

/* The same, but one step nearer if there is one to take, with no branch, since that is as likely as not. */
PC_INLINE uint32_t close_lead_at(const Envelope *horizon, double key) {
    uint32_t lead = lead_at(horizon, key);
    const Piece *piece = &horizon->pieces.at[lead];
    return lead ^ ((lead ^ piece->next) & -(uint32_t)(piece->end <= key));
}

PC_INLINE uint32_t piece_from_lead(Envelope *horizon, uint32_t piece, double key) {
    const Piece *pieces = horizon->pieces.at;
    for (int steps = 0; pieces[piece].end <= key; piece = pieces[piece].next) {
        if (++steps > LONGEST_WALK) return pc_horizon_crowded_piece_at(horizon, key);
    }
    return piece;
}

static inline uint32_t piece_at(Envelope *horizon, double key) {
    return piece_from_lead(horizon, lead_at(horizon, key), key);
}

static inline bool reserve_pieces(Envelope *horizon, size_t more) {
    horizon->out_of_memory = horizon->out_of_memory || !ARRAY_RESERVE_MORE(horizon->allocator, horizon->pieces, more);
    return !horizon->out_of_memory;
}

/* Returns the new piece that starts at `key`, which is strictly inside this one. There is room for it. */
PC_INLINE Piece *split_piece(Envelope *horizon, Piece *piece, double key) {
    uint32_t index = horizon->pieces.count++;
    Piece *fresh = &horizon->pieces.at[index];
    Piece rest = {key, piece->end, piece->range, piece->edge, piece->next};
    *fresh = rest;
    piece->end = key;
    piece->next = index;
    set_lead(horizon, bucket_of_key(key) + 1, index);
    return fresh;
}

/* Returns a piece of its own for as much of one as is between two keys. There is room for two more. */
PC_INLINE Piece *carve_piece(Envelope *horizon, Piece *piece, double from, double to) {
    double end = piece->end;
    if (from > piece->start) piece = split_piece(horizon, piece, from);
    if (to < end) split_piece(horizon, piece, to);
    return piece;
}

#endif
