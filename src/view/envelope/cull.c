/* What a horizon does not yet hide: as beams for a sweep, and box by box for a search. */
#include "view/envelope/spans.h"

#define KEY_MARGIN 1e-12

PC_INLINE int side_of_key(double key) { return (int)(bucket_of_key(key) / 64); }

PC_INLINE float slope_of_key(double key, int side) {
    float aside = (float)(key - side);
    return aside / (1 - fabsf(aside));
}

/* A piece that once falls short of a ring is not looked at again, since its edge can only give way to nearer ones. */
void pc_horizon_aim(Envelope *horizon, const Ring *ring) {
    const Piece *pieces = horizon->pieces.at;
    const HorizonEdge *edges = horizon->edges.at;
    if (ring->number == 0) horizon->open.count = horizon->pieces_aimed = 0;
    uint32_t old = horizon->open.count, listed = old + horizon->pieces.count - horizon->pieces_aimed, count = 0;
    horizon->out_of_memory |= !beams_begin(&horizon->beams, horizon->allocator, listed) ||
                              !ARRAY_RESERVE(horizon->allocator, horizon->open, listed);
    if (horizon->out_of_memory) return;

    uint32_t *open = horizon->open.at, first_new = horizon->pieces_aimed - old;
    double starts[HORIZON_WORDS];
    for (int side = 0; side < HORIZON_WORDS; side++) starts[side] = maximum(ring->start[side % BEAM_SIDES], DBL_MIN);
    for (size_t i = 0; i < listed; i++) {
        uint32_t index = i < old ? open[i] : first_new + (uint32_t)i;
        const Piece *piece = &pieces[index];
        open[count] = index;
        count += minimum(edges[piece->edge].reach, piece->range) >= starts[side_of_key(piece->start)];
    }
    for (uint32_t i = 0; i < count; i++) {
        const Piece *piece = &pieces[open[i]];
        const HorizonEdge *edge = &edges[piece->edge];
        int side = side_of_key(piece->start);
        Beam beam = {
            side % BEAM_SIDES, slope_of_key(piece->start, side), slope_of_key(piece->end, side),
            piece->range,      v2_sub(edge->q, edge->p),         fabs(edge->moment) + clearance_doubt(edge, 0)};
        beams_put(&horizon->beams, i, beam);
    }
    horizon->open.count = horizon->beams.count = count;
    horizon->pieces_aimed = horizon->pieces.count;
}

PC_INLINE bool edge_hides_box(const HorizonEdge *edge, Box2 box, double nearest_squared) {
    Vec2 along = v2_sub(edge->q, edge->p);
    Vec2 foremost = v2(along.y > 0 ? box.low.x : box.high.x, along.x > 0 ? box.high.y : box.low.y);
    return (int)(v2_cross(along, v2_sub(foremost, edge->p)) < 0) |
           (nearest_squared > maximum(v2_dot(edge->p, edge->p), v2_dot(edge->q, edge->q)));
}

bool pc_horizon_shows(Envelope *horizon, Vec2 low, Vec2 high) {
    if (horizon->out_of_memory) return false;
    Box2 box = box2(low, high);
    double nearest_squared = box2_distance_squared(box, v2(0, 0));
    if (nearest_squared == 0) return true;

    Vec2 corners[2];
    box2_silhouette(box, corners);
    double from = key_of(corners[0]) - KEY_MARGIN, to = key_of(corners[1]) + KEY_MARGIN;
    double span = to >= from ? to - from : to - from + FULL_TURN;
    if (from < 0) from += FULL_TURN;

    double end = from + span;
    for (uint32_t at = piece_at(horizon, minimum(from, FULL_TURN - KEY_MARGIN));;) {
        const Piece *piece = &horizon->pieces.at[at];
        if (nearest_squared <= piece->range * piece->range &&
            (piece->edge == OPEN_SKY || !edge_hides_box(&horizon->edges.at[piece->edge], box, nearest_squared))) {
            return true;
        }
        if (piece->end > end) return false;
        at = piece->next;
        if (at == 0) end -= FULL_TURN;
    }
}
