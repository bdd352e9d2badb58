#include "query/horizon.h"

#include "base/exact.h"
#include "base/sort.h"

#define MANY_PIECES 512
#define KEY_MARGIN 1e-12
#define NARROWEST_RUN 1e-13 /* anything less is a crack left by rounding */

void pc_horizon_free(Horizon *horizon, Allocator *allocator) {
    ARRAY_FREE(allocator, horizon->edges);
    ARRAY_FREE(allocator, horizon->pieces);
    ARRAY_FREE(allocator, horizon->runs);
    ARRAY_FREE(allocator, horizon->touching);
    ARRAY_FREE(allocator, horizon->open);
    ARRAY_FREE(allocator, horizon->beams.blocks);
}

/* Sides begin where words do. */
PC_INLINE unsigned bucket_of_key(double key) { return (unsigned)(int)(key * 64) + 32; }

PC_INLINE void set_lead(Horizon *horizon, unsigned bucket, uint32_t piece) {
    horizon->leads[bucket] = piece;
    horizon->has_lead[bucket / 64] |= (uint64_t)1 << bucket % 64;
}

void pc_horizon_clear(Horizon *horizon, Allocator *allocator) {
    static const HorizonEdge sky = {{0, 0}, {0, 0}, 0, 0, DBL_MAX, 1};
    horizon->allocator = allocator;
    horizon->edges.count = horizon->pieces.count = horizon->last_cut = 0;
    horizon->has_crossings = false;
    horizon->out_of_memory =
        !ARRAY_PUSH(allocator, horizon->edges, sky) || !ARRAY_RESERVE(allocator, horizon->pieces, HORIZON_WORDS);
    if (horizon->out_of_memory) return;
    PC_ZERO(horizon->has_lead);
    for (uint32_t word = 0; word < HORIZON_WORDS; word++) {
        Piece side = {greater(word - 0.5, 0), lesser(word + 0.5, FULL_TURN), 0, OPEN_SKY, (word + 1) % HORIZON_WORDS};
        ARRAY_PUT(horizon->pieces, side);
        set_lead(horizon, bucket_of_key(side.start), word);
    }
}

/* `yes` or `no`, with no branch to mispredict. */
PC_INLINE uint32_t index_if(bool condition, uint32_t yes, uint32_t no) {
    return no ^ ((yes ^ no) & -(uint32_t)condition);
}

PC_INLINE uint32_t piece_at(const Horizon *horizon, double key) {
    const Piece *pieces = horizon->pieces.at;
    unsigned bucket = bucket_of_key(key);
    uint32_t piece = horizon->leads[bucket - 63 + highest_bit(horizon->has_lead[bucket / 64] << (63 - bucket % 64))];
    if (horizon->pieces.count > MANY_PIECES && pieces[horizon->last_cut].start <= key &&
        pieces[horizon->last_cut].start > pieces[piece].start) {
        piece = horizon->last_cut;
    }
    piece = index_if(pieces[piece].end <= key, pieces[piece].next, piece); /* one step is as likely as none */
    while (pieces[piece].end <= key) piece = pieces[piece].next;
    return piece;
}

/* Returns a piece of its own for the part of one from `low` to `high`, or NULL when memory runs out. */
PC_INLINE Piece *carve_piece(Horizon *horizon, uint32_t piece, double low, double high) {
    if (!ARRAY_RESERVE_MORE(horizon->allocator, horizon->pieces, 2)) {
        horizon->out_of_memory = true;
        return NULL;
    }
    /* What is left on either hand is written whether or not there is any, and then counted or not. */
    Piece *pieces = horizon->pieces.at, old = pieces[piece];
    bool has_head = low > old.start, has_tail = high < old.end;
    uint32_t tail = horizon->pieces.count, spare = tail + has_tail;
    uint32_t after = index_if(has_tail, tail, old.next), carved = index_if(has_head, spare, piece);
    Piece rest = {high, old.end, old.range, old.edge, old.next}, part = {low, high, old.range, old.edge, after};
    pieces[tail] = rest;
    pieces[piece].end = low;
    pieces[piece].next = spare;
    pieces[carved] = part;
    horizon->pieces.count = spare + has_head;
    horizon->last_cut = piece;
    set_lead(horizon, bucket_of_key(low) + 1, carved);
    set_lead(horizon, bucket_of_key(high) + 1, after);
    return &pieces[carved];
}

static void set_range_within_turn(Horizon *horizon, double low, double high, double range) {
    if (horizon->out_of_memory || low >= high) return;
    for (uint32_t at = piece_at(horizon, low); low < high;) {
        Piece *piece = carve_piece(horizon, at, low, lesser(high, horizon->pieces.at[at].end));
        if (!piece) return;
        piece->range = range;
        low = piece->end;
        at = piece->next;
    }
}

void pc_horizon_set_range(Horizon *horizon, double from_key, double to_key, double range) {
    set_range_within_turn(horizon, from_key, from_key < to_key ? to_key : FULL_TURN, range);
    if (from_key >= to_key) set_range_within_turn(horizon, 0, to_key, range);
}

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
static PC_NOINLINE void keep_where_nearer(Horizon *horizon, const HorizonEdge *fresh, const HorizonEdge *old,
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

/* 1 if all of `fresh` is plainly on the eye's side of the line of `old`, -1 if plainly behind it, else 0. */
PC_INLINE int plain_side(const HorizonEdge *fresh, const HorizonEdge *old) {
    Vec2 along = v2_sub(old->q, old->p), to_p = v2_sub(fresh->p, old->p), to_q = v2_sub(fresh->q, old->p);
    double p_side = v2_cross(along, to_p), q_side = v2_cross(along, to_q);
    double doubt = 1e-15 * v2_largest(along) * greater(v2_largest(to_p), v2_largest(to_q));
    return (lesser(p_side, q_side) > doubt) - (greater(p_side, q_side) < -doubt);
}

PC_INLINE void offer_within_turn(Horizon *horizon, uint32_t edge, double from, double to) {
    const HorizonEdge *edges = horizon->edges.at;
    for (uint32_t piece = piece_at(horizon, from); from < to;) {
        const Piece *old = &horizon->pieces.at[piece];
        double low = from, high = lesser(to, old->end);
        uint32_t here = piece;
        from = high;
        piece = old->next;
        int side = old->range == 0 ? -1 : old->edge == OPEN_SKY ? 1 : plain_side(&edges[edge], &edges[old->edge]);
        if (side < 0) continue;
        if (side == 0) keep_where_nearer(horizon, &edges[edge], &edges[old->edge], &low, &high);
        if (low >= high) continue;
        Piece *won = carve_piece(horizon, here, low, high);
        if (!won) return;
        won->edge = edge;
    }
}

static void offer_edge(Horizon *horizon, uint32_t edge) {
    double from = horizon->edges.at[edge].p_key, to = horizon->edges.at[edge].q_key;
    if (from > to) offer_within_turn(horizon, edge, 0, to);
    offer_within_turn(horizon, edge, from, from <= to ? to : FULL_TURN);
}

void pc_horizon_offer(Horizon *horizon, uint32_t first_edge) {
    for (uint32_t edge = first_edge; edge < horizon->edges.count && !horizon->out_of_memory; edge++)
        offer_edge(horizon, edge);
}

PC_INLINE int side_of_key(double key) { return (int)(bucket_of_key(key) / 64); }

PC_INLINE float slope_of_key(double key, int side) {
    float aside = (float)(key - side);
    return aside / (1 - fabsf(aside));
}

/* A piece that once falls short of a ring is not looked at again, since its edge can only give way to nearer ones. */
void pc_horizon_aim(Horizon *horizon, const Ring *ring) {
    const Piece *pieces = horizon->pieces.at;
    const HorizonEdge *edges = horizon->edges.at;
    if (ring->number == 0) horizon->open.count = horizon->pieces_aimed = 0;
    uint32_t old = horizon->open.count, listed = old + horizon->pieces.count - horizon->pieces_aimed, count = 0;
    horizon->out_of_memory |= !beams_begin(&horizon->beams, horizon->allocator, listed) ||
                              !ARRAY_RESERVE(horizon->allocator, horizon->open, listed);
    if (horizon->out_of_memory) return;

    uint32_t *open = horizon->open.at;
    for (uint32_t i = 0, first_new = horizon->pieces_aimed; i < listed; i++) {
        open[count] = i < old ? open[i] : first_new + i - old;
        const Piece *piece = &pieces[open[count]];
        double reach = lesser(edges[piece->edge].reach, piece->range);
        count += reach >= greater(ring->start[side_of_key(piece->start) % BEAM_SIDES], DBL_MIN);
    }
    for (uint32_t i = 0; i < count; i++) {
        const Piece *piece = &pieces[open[i]];
        const HorizonEdge *edge = &edges[piece->edge];
        int side = side_of_key(piece->start);
        Beam beam = {side % BEAM_SIDES, slope_of_key(piece->start, side), slope_of_key(piece->end, side),
                     piece->range,      v2_sub(edge->q, edge->p),         edge->moment};
        beams_put(&horizon->beams, i, beam);
    }
    horizon->open.count = horizon->beams.count = count;
    horizon->pieces_aimed = horizon->pieces.count;
}

PC_INLINE bool edge_hides_box(const HorizonEdge *edge, Box2 box, double nearest_squared) {
    Vec2 along = v2_sub(edge->q, edge->p);
    Vec2 foremost = v2(along.y > 0 ? box.low.x : box.high.x, along.x > 0 ? box.high.y : box.low.y);
    return (int)(v2_cross(along, v2_sub(foremost, edge->p)) < 0) |
           (nearest_squared > greater(v2_dot(edge->p, edge->p), v2_dot(edge->q, edge->q)));
}

bool pc_horizon_shows(Horizon *horizon, Box2 box) {
    if (horizon->out_of_memory) return false;
    double nearest_squared = box2_distance_squared(box, v2(0, 0));
    if (nearest_squared == 0) return true;

    Vec2 corners[2];
    box2_silhouette(box, corners);
    double from = key_of(corners[0]) - KEY_MARGIN, to = key_of(corners[1]) + KEY_MARGIN;
    double span = to >= from ? to - from : to - from + FULL_TURN;
    if (from < 0) from += FULL_TURN;

    double end = from + span;
    for (uint32_t at = piece_at(horizon, lesser(from, FULL_TURN - KEY_MARGIN));;) {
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

/* Where edges cross, rounding can make the outcome depend on the order that they came in, which is the index's. Edges
 * that near the horizon are never culled, so offering all again in a fixed order gives the same bits from any index. */
static void offer_again_in_order(Horizon *horizon) {
    sort_edges(horizon->edges.at + 1, horizon->edges.count - 1);
    for (uint32_t piece = 0; piece < horizon->pieces.count; piece++) horizon->pieces.at[piece].edge = OPEN_SKY;
    for (uint32_t edge = 1; edge < horizon->edges.count && !horizon->out_of_memory; edge++) {
        if (edge == 1 || edge_precedes(&horizon->edges.at[edge - 1], &horizon->edges.at[edge]))
            offer_edge(horizon, edge);
    }
}

static inline bool are_alike(const Piece *a, const Piece *b) { return a->edge == b->edge && a->range == b->range; }

/* A run too narrow to be real gives its place to the next. */
PC_INLINE void add_run(Horizon *horizon, Piece run) {
    Piece *runs = horizon->runs.at;
    uint32_t count = horizon->runs.count;
    if (run.range == 0) run.edge = OPEN_SKY;
    if (count > 0 && are_alike(&runs[count - 1], &run)) return;
    if (count > 0 && key_span(runs[count - 1].start, run.start) < NARROWEST_RUN) {
        run.start = runs[--count].start;
        horizon->runs.count = count;
        if (count > 0 && are_alike(&runs[count - 1], &run)) return;
    }
    ARRAY_PUT(horizon->runs, run);
}

void pc_horizon_finish(Horizon *horizon, double from_key, double to_key) {
    if (horizon->has_crossings) offer_again_in_order(horizon);
    horizon->runs.count = 0;
    horizon->out_of_memory |= !ARRAY_RESERVE(horizon->allocator, horizon->runs, (size_t)horizon->pieces.count + 2);
    if (horizon->out_of_memory) return;

    uint32_t at = piece_at(horizon, from_key);
    bool has_wrapped = from_key < to_key;
    Piece run = horizon->pieces.at[at];
    for (run.start = from_key; !has_wrapped || run.start < to_key; run = horizon->pieces.at[at]) {
        add_run(horizon, run);
        at = run.next;
        if (at == 0 && has_wrapped) break;
        has_wrapped |= at == 0;
    }
    run.start = to_key;
    ARRAY_PUT(horizon->runs, run);
}
