/* Gives each edge the directions in which it is the nearest so far. */
#include "base/predicates.h"
#include "base/sort.h"
#include "view/envelope/spans.h"

static bool edge_precedes(const HorizonEdge *a, const HorizonEdge *b) {
    return segment_precedes(a->p, a->q, b->p, b->q);
}

DEFINE_SORT(sort_edges, HorizonEdge, edge_precedes)

/* The same bits whichever edge is given first. */
static double crossing_key(const HorizonEdge *a, const HorizonEdge *b) {
    const HorizonEdge *first = edge_precedes(a, b) ? a : b, *second = first == a ? b : a;
    Vec2 along = v2_sub(second->q, second->p);
    double before = fabs(v2_cross(along, v2_sub(first->p, second->p))),
           after = fabs(v2_cross(along, v2_sub(first->q, second->p)));
    Vec2 toward = v2_add(v2_scale(first->p, after), v2_scale(first->q, before));
    return toward.x == 0 && toward.y == 0 ? first->p_key : key_of(toward);
}

/* Narrows the keys from `*low` to `*high`, which both edges span, to those where `fresh` is the nearer. The eye is on
 * the positive side of every edge. */
static PC_NOINLINE void keep_where_nearer(Envelope *horizon, const HorizonEdge *fresh, const HorizonEdge *old,
                                          double *low, double *high) {
    int p_side = orientation(old->p, old->q, fresh->p), q_side = orientation(old->p, old->q, fresh->q);
    int nearer = p_side + q_side;
    if (p_side == 0 && q_side == 0) {
        nearer = edge_precedes(fresh, old);
    } else if (nearer == 0) {
        nearer = -orientation(fresh->p, fresh->q, old->p) - orientation(fresh->p, fresh->q, old->q);
        if (nearer == 0) {
            /* The crossing is within a half turn of these keys, but may be across key 0 from them. */
            double key = crossing_key(fresh, old), middle = (*low + *high) / 2;
            key += key < middle - 2 ? FULL_TURN : key > middle + 2 ? -FULL_TURN : 0;
            *(p_side > 0 ? high : low) = clamped(key, *low, *high);
            horizon->has_crossings = true;
            return;
        }
    }
    if (nearer <= 0) *high = *low;
}

/* Gives an edge as much of a piece as it is the nearer in, where that is not plain. Returns the last piece that this
 * one has become, or NULL when memory runs out. Leaves room for `spare` more. */
static PC_NOINLINE Piece *contest_piece(Envelope *horizon, uint32_t at, uint32_t edge, double from, double to,
                                        size_t spare) {
    if (!reserve_pieces(horizon, spare + 2)) return NULL;
    Piece *piece = &horizon->pieces.at[at];
    double end = piece->end, low = maximum(from, piece->start), high = minimum(to, end);
    keep_where_nearer(horizon, &horizon->edges.at[edge], &horizon->edges.at[piece->edge], &low, &high);
    if (low >= high) return piece;
    piece = carve_piece(horizon, piece, low, high);
    piece->edge = edge;
    return piece->end < end ? &horizon->pieces.at[piece->next] : piece;
}

typedef enum Standing { STANDS_BEHIND, STANDS_BEFORE, STANDING_UNSURE } Standing;

/* Where `fresh` plainly is from `old`: one is all to one side of the other's line, but for a corner that they share. */
PC_INLINE Standing standing_of(const HorizonEdge *fresh, const HorizonEdge *old) {
    double p_side = edge_clearance(old, fresh->p), q_side = edge_clearance(old, fresh->q),
           doubt = clearance_doubt(old, fresh->reach);
    double most = maximum(p_side, q_side), least = minimum(p_side, q_side);
    if (least > doubt) return STANDS_BEFORE;
    if (most < -doubt) return STANDS_BEHIND;
    if (!v2_equal(fresh->p, old->p) && !v2_equal(fresh->q, old->q)) {
        p_side = edge_clearance(fresh, old->p);
        q_side = edge_clearance(fresh, old->q);
        doubt = clearance_doubt(fresh, old->reach);
        return maximum(p_side, q_side) < -doubt  ? STANDS_BEFORE
               : minimum(p_side, q_side) > doubt ? STANDS_BEHIND
                                                 : STANDING_UNSURE;
    }
    return most > doubt ? STANDS_BEFORE : least < -doubt ? STANDS_BEHIND : STANDING_UNSURE;
}

/* There is room for `spare` more pieces, of which this takes at most two. */
PC_INLINE void offer_within_turn(Envelope *horizon, uint32_t edge, uint32_t lead, double from, double to,
                                 size_t spare) {
    const HorizonEdge *edges = horizon->edges.at;
    for (uint32_t at = piece_from_lead(horizon, lead, from);;) {
        Piece *piece = &horizon->pieces.at[at];
        double end = piece->end;
        Standing standing = piece->edge == OPEN_SKY ? STANDS_BEFORE : standing_of(&edges[edge], &edges[piece->edge]);
        if (standing == STANDS_BEFORE) {
            piece = carve_piece(horizon, piece, from, to);
            piece->edge = edge;
        } else if (standing == STANDING_UNSURE) {
            piece = contest_piece(horizon, at, edge, from, to, spare);
            if (!piece) return;
        }
        if (end >= to) return;
        at = piece->next;
    }
}

static PC_NOINLINE void offer_start_of_turn(Envelope *horizon, uint32_t edge, size_t spare) {
    double to = horizon->edges.at[edge].q_key;
    if (to > 0) offer_within_turn(horizon, edge, 0, 0, to, spare);
}

void pc_horizon_offer(Envelope *horizon, uint32_t first_edge) {
    uint32_t end = horizon->edges.count;
    size_t spare = 2 * (size_t)(end - first_edge);
    if (first_edge == end || !reserve_pieces(horizon, spare)) return;
    const HorizonEdge *edges = horizon->edges.at;
    /* Each lead is looked up an edge early, so that a mispredicted branch does not have to wait for it. */
    uint32_t next_lead = close_lead_at(horizon, edges[first_edge].p_key);
    for (uint32_t edge = first_edge; edge < end; edge++) {
        uint32_t lead = next_lead;
        next_lead = close_lead_at(horizon, edges[edge + (edge + 1 < end)].p_key);
        double from = edges[edge].p_key, to = edges[edge].q_key;
        if (from >= to) {
            if (from == to) continue;
            offer_start_of_turn(horizon, edge, spare);
            to = FULL_TURN;
        }
        offer_within_turn(horizon, edge, lead, from, to, spare);
    }
}

/* Where edges cross, rounding can make the outcome depend on the order that they came in, which is the index's. Edges
 * that near the horizon are never culled, so offering all again in a fixed order gives the same bits from any index. */
void pc_horizon_offer_again(Envelope *horizon) {
    HorizonEdge *edges = horizon->edges.at;
    sort_edges(edges + FIRST_EDGE, horizon->edges.count - FIRST_EDGE);
    for (Piece *piece = horizon->pieces.at; piece < horizon->pieces.at + horizon->pieces.count; piece++)
        piece->edge = piece->range > 0 ? OPEN_SKY : BLINDFOLD;
    pc_horizon_offer(horizon, FIRST_EDGE);
}
