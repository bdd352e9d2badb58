#include "query/horizon.h"

#include "base/exact.h"
#include "base/sort.h"

#define LONGEST_WALK 32 /* pieces; past this the tree is quicker */
#define KEY_MARGIN 1e-12
#define NARROWEST_RUN 1e-13 /* anything less is a crack left by rounding */

void pc_horizon_free(Horizon *horizon, Allocator *allocator) {
    ARRAY_FREE(allocator, horizon->edges);
    ARRAY_FREE(allocator, horizon->pieces);
    ARRAY_FREE(allocator, horizon->tree);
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
    static const HorizonEdge sky = {{0, 0}, {0, 0}, 0, 0, 1e30, 1}, blindfold = {{0, 0}, {0, 0}, 0, 0, 0, -1};
    horizon->allocator = allocator;
    horizon->edges.count = horizon->pieces.count = horizon->tree.count = 0;
    horizon->has_crossings = false;
    horizon->out_of_memory = !ARRAY_PUSH(allocator, horizon->edges, sky) ||
                             !ARRAY_PUSH(allocator, horizon->edges, blindfold) ||
                             !ARRAY_RESERVE(allocator, horizon->pieces, HORIZON_WORDS);
    if (horizon->out_of_memory) return;
    PC_ZERO(horizon->has_lead);
    for (uint32_t word = 0; word < HORIZON_WORDS; word++) {
        Piece side = {greater(word - 0.5, 0), lesser(word + 0.5, FULL_TURN), 0, BLINDFOLD, (word + 1) % HORIZON_WORDS};
        ARRAY_PUT(horizon->pieces, side);
        set_lead(horizon, bucket_of_key(side.start), word);
    }
}

static PC_NOINLINE uint32_t crowded_piece_at(Horizon *horizon, double key) {
    const Piece *pieces = horizon->pieces.at;
    uint32_t piece = pc_piece_tree_find(&horizon->tree, horizon->allocator, pieces, horizon->pieces.count, key);
    if (piece != PC_NONE) return piece;
    horizon->out_of_memory = true;
    for (piece = 0; pieces[piece].end <= key;) piece = pieces[piece].next;
    return piece;
}

/* A piece that starts at or shortly before a key. */
PC_INLINE uint32_t lead_at(const Horizon *horizon, double key) {
    unsigned bucket = bucket_of_key(key);
    return horizon->leads[bucket - 63 + highest_bit(horizon->has_lead[bucket / 64] << (63 - bucket % 64))];
}

/* The same, but one step nearer if there is one to take, with no branch, since that is as likely as not. */
PC_INLINE uint32_t close_lead_at(const Horizon *horizon, double key) {
    uint32_t lead = lead_at(horizon, key);
    const Piece *piece = &horizon->pieces.at[lead];
    return lead ^ ((lead ^ piece->next) & -(uint32_t)(piece->end <= key));
}

PC_INLINE uint32_t piece_from_lead(Horizon *horizon, uint32_t piece, double key) {
    const Piece *pieces = horizon->pieces.at;
    for (int steps = 0; pieces[piece].end <= key; piece = pieces[piece].next) {
        if (++steps > LONGEST_WALK) return crowded_piece_at(horizon, key);
    }
    return piece;
}

static uint32_t piece_at(Horizon *horizon, double key) { return piece_from_lead(horizon, lead_at(horizon, key), key); }

static bool reserve_pieces(Horizon *horizon, size_t more) {
    horizon->out_of_memory = horizon->out_of_memory || !ARRAY_RESERVE_MORE(horizon->allocator, horizon->pieces, more);
    return !horizon->out_of_memory;
}

/* Returns the new piece that starts at `key`, which is strictly inside this one. There is room for it. */
PC_INLINE Piece *split_piece(Horizon *horizon, Piece *piece, double key) {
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
PC_INLINE Piece *carve_piece(Horizon *horizon, Piece *piece, double from, double to) {
    double end = piece->end;
    if (from > piece->start) piece = split_piece(horizon, piece, from);
    if (to < end) split_piece(horizon, piece, to);
    return piece;
}

static void set_range_within_turn(Horizon *horizon, double from, double to, double range) {
    if (from >= to || !reserve_pieces(horizon, 2)) return;
    for (uint32_t at = piece_at(horizon, from);;) {
        Piece *piece = carve_piece(horizon, &horizon->pieces.at[at], from, to);
        piece->range = range;
        piece->edge = range > 0 ? OPEN_SKY : BLINDFOLD;
        if (piece->end >= to) return;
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

/* Positive on the eye's side of the edge's line, and negative behind it. */
PC_INLINE double clearance(const HorizonEdge *edge, Vec2 point) {
    return v2_cross(v2_sub(edge->q, edge->p), point) + edge->moment;
}

/* The most that a clearance is off by, for a point with no coordinate over `reach`. */
PC_INLINE double clearance_doubt(const HorizonEdge *edge, double reach) {
    return 4e-15 * edge->reach * (edge->reach + reach);
}

/* Gives an edge as much of a piece as it is the nearer in, where that is not plain. Returns the last piece that this
 * one has become, or NULL when memory runs out. Leaves room for `spare` more. */
static PC_NOINLINE Piece *contest_piece(Horizon *horizon, uint32_t at, uint32_t edge, double from, double to,
                                        size_t spare) {
    if (!reserve_pieces(horizon, spare + 2)) return NULL;
    Piece *piece = &horizon->pieces.at[at];
    double end = piece->end, low = greater(from, piece->start), high = lesser(to, end);
    keep_where_nearer(horizon, &horizon->edges.at[edge], &horizon->edges.at[piece->edge], &low, &high);
    if (low >= high) return piece;
    piece = carve_piece(horizon, piece, low, high);
    piece->edge = edge;
    return piece->end < end ? &horizon->pieces.at[piece->next] : piece;
}

typedef enum Standing { STANDS_BEHIND, STANDS_BEFORE, STANDING_UNSURE } Standing;

/* Where all of `fresh` plainly is, but for a corner that they share, from the line of `old`. */
PC_INLINE Standing standing_of(const HorizonEdge *fresh, const HorizonEdge *old) {
    double p_side = clearance(old, fresh->p), q_side = clearance(old, fresh->q),
           doubt = clearance_doubt(old, fresh->reach);
    double most = greater(p_side, q_side), least = lesser(p_side, q_side);
    if (least > doubt) return STANDS_BEFORE;
    if (most < -doubt) return STANDS_BEHIND;
    if (!v2_equal(fresh->p, old->p) && !v2_equal(fresh->q, old->q)) return STANDING_UNSURE;
    return most > doubt ? STANDS_BEFORE : least < -doubt ? STANDS_BEHIND : STANDING_UNSURE;
}

/* There is room for `spare` more pieces, of which this takes at most two. */
PC_INLINE void offer_within_turn(Horizon *horizon, uint32_t edge, uint32_t lead, double from, double to, size_t spare) {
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

static PC_NOINLINE void offer_start_of_turn(Horizon *horizon, uint32_t edge, size_t spare) {
    double to = horizon->edges.at[edge].q_key;
    if (to > 0) offer_within_turn(horizon, edge, 0, 0, to, spare);
}

void pc_horizon_offer(Horizon *horizon, uint32_t first_edge) {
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

    uint32_t *open = horizon->open.at, first_new = horizon->pieces_aimed - old;
    double starts[HORIZON_WORDS];
    for (int side = 0; side < HORIZON_WORDS; side++) starts[side] = greater(ring->start[side % BEAM_SIDES], DBL_MIN);
    for (size_t i = 0; i < listed; i++) {
        uint32_t index = i < old ? open[i] : first_new + (uint32_t)i;
        const Piece *piece = &pieces[index];
        open[count] = index;
        count += lesser(edges[piece->edge].reach, piece->range) >= starts[side_of_key(piece->start)];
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
    HorizonEdge *edges = horizon->edges.at;
    sort_edges(edges + FIRST_EDGE, horizon->edges.count - FIRST_EDGE);
    for (Piece *piece = horizon->pieces.at; piece < horizon->pieces.at + horizon->pieces.count; piece++)
        piece->edge = piece->range > 0 ? OPEN_SKY : BLINDFOLD;
    pc_horizon_offer(horizon, FIRST_EDGE);
}

static inline bool are_alike(const Piece *a, const Piece *b) { return a->edge == b->edge && a->range == b->range; }

static bool ends_out_of_range(const Horizon *horizon, const Piece *run) {
    Vec2 direction = key_direction(run[1].start);
    return clearance(&horizon->edges.at[run->edge], v2_scale(direction, run->range / v2_length(direction))) > 0;
}

/* The last run is too narrow to be real, so `run` takes its place. Edges out of range may or may not have been offered,
 * so they must not move a border: after an arc, the arc takes the place instead. Returns the new last. */
static PC_NOINLINE Piece *replace_narrow_run(const Horizon *horizon, Piece *last, const Piece *run) {
    bool is_first = last == horizon->runs.at;
    if (!is_first && are_alike(last - 1, run)) return last - 1;
    if (!is_first && last[-1].range == last->range && ends_out_of_range(horizon, last - 1)) last->start = run->start;
    last->range = run->range;
    last->edge = run->edge;
    return last;
}

/* Returns the new last run. */
PC_INLINE Piece *add_run(const Horizon *horizon, Piece *last, const Piece *run) {
    if (are_alike(last, run)) return last;
    if (key_span(last->start, run->start) < NARROWEST_RUN) return replace_narrow_run(horizon, last, run);
    last[1] = *run;
    return last + 1;
}

void pc_horizon_finish(Horizon *horizon, double from_key, double to_key) {
    if (horizon->has_crossings) offer_again_in_order(horizon);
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
