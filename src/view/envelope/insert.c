#include "view/envelope/insert.h"

#include "base/predicates.h"
#include "base/sort.h"
#include "view/envelope/crowded_spans.h"
#include "view/envelope/spans.h"

static bool edge_precedes(const EnvelopeEdge *a, const EnvelopeEdge *b) {
    return segment_precedes(a->p, a->q, b->p, b->q);
}

DEFINE_SORT(sort_edges, EnvelopeEdge, edge_precedes)

/* The angle at which two edges cross. The result has the same bits whichever edge is given first. */
static double crossing_angle(const EnvelopeEdge *a, const EnvelopeEdge *b) {
    const EnvelopeEdge *first = edge_precedes(a, b) ? a : b, *second = first == a ? b : a;
    Vec2 along = v2_sub(second->q, second->p);
    double before = fabs(v2_cross(along, v2_sub(first->p, second->p))),
           after = fabs(v2_cross(along, v2_sub(first->q, second->p)));
    Vec2 toward = v2_add(v2_scale(first->p, after), v2_scale(first->q, before));
    return toward.x == 0 && toward.y == 0 ? first->p_angle : pseudo_angle(toward);
}

/* Narrows the angles from `*low` to `*high`, which both edges cover, to those where `incoming` is nearer than `old`.
 * Uses exact predicates, and relies on the eye being on the positive side of every edge. */
static PC_NOINLINE void keep_where_nearer(Envelope *envelope, const EnvelopeEdge *incoming, const EnvelopeEdge *old,
                                          double *low, double *high) {
    PC_ASSERT(*low < *high);
    int p_side = orientation(old->p, old->q, incoming->p), q_side = orientation(old->p, old->q, incoming->q);
    int nearer = p_side + q_side;
    if (p_side == 0 && q_side == 0) {
        /* The edges are collinear, so break the tie by an order that does not depend on which came first. */
        nearer = edge_precedes(incoming, old);
    } else if (nearer == 0) {
        nearer = -orientation(incoming->p, incoming->q, old->p) - orientation(incoming->p, incoming->q, old->q);
        if (nearer == 0) {
            /* The edges cross within 180 degrees of this interval, but the angles may wrap around in between. */
            double angle = crossing_angle(incoming, old), middle = (*low + *high) / 2;
            angle += angle < middle - 2 ? FULL_CIRCLE : angle > middle + 2 ? -FULL_CIRCLE : 0;
            *(p_side > 0 ? high : low) = clamped(angle, *low, *high);
            envelope->has_crossings = true;
            return;
        }
    }
    if (nearer <= 0) *high = *low;
}

/* Gives an edge the part of span `at` in which it is nearer, when the quick test could not tell. Returns the rightmost
 * of the spans that this one was split into, or NULL when memory runs out. Leaves room for `reserved` more spans. */
static PC_NOINLINE Span *insert_into_span_exact(Envelope *envelope, uint32_t at, uint32_t edge, double from, double to,
                                                size_t reserved) {
    if (!reserve_spans(envelope, reserved + 2)) return NULL;
    Span *span = &envelope->spans.at[at];
    double end = span->end, low = maximum(from, span->start), high = minimum(to, end);
    PC_ASSERT(span->edge >= FIRST_REAL_EDGE);
    keep_where_nearer(envelope, &envelope->edges.at[edge], &envelope->edges.at[span->edge], &low, &high);
    if (low >= high) return span;
    span = isolate_span(envelope, span, low, high);
    span->edge = edge;
    return span->end < end ? &envelope->spans.at[span->next] : span;
}

typedef enum DepthOrder { DEPTH_ORDER_BEHIND, DEPTH_ORDER_IN_FRONT, DEPTH_ORDER_UNKNOWN } DepthOrder;

/* Whether `incoming` is in front of `old` or behind it, in plain doubles. The order is known only if one edge is
 * clearly all on one side of the other's line, apart from a corner that they share. */
PC_INLINE DepthOrder quick_depth_order(const EnvelopeEdge *incoming, const EnvelopeEdge *old) {
    double p_side = edge_side(old, incoming->p), q_side = edge_side(old, incoming->q),
           error_bound = edge_side_error_bound(old, incoming->extent);
    double highest = maximum(p_side, q_side), lowest = minimum(p_side, q_side);
    if (lowest > error_bound) return DEPTH_ORDER_IN_FRONT;
    if (highest < -error_bound) return DEPTH_ORDER_BEHIND;
    if (!v2_equal(incoming->p, old->p) && !v2_equal(incoming->q, old->q)) {
        p_side = edge_side(incoming, old->p);
        q_side = edge_side(incoming, old->q);
        error_bound = edge_side_error_bound(incoming, old->extent);
        return maximum(p_side, q_side) < -error_bound  ? DEPTH_ORDER_IN_FRONT
               : minimum(p_side, q_side) > error_bound ? DEPTH_ORDER_BEHIND
                                                       : DEPTH_ORDER_UNKNOWN;
    }
    return highest > error_bound   ? DEPTH_ORDER_IN_FRONT
           : lowest < -error_bound ? DEPTH_ORDER_BEHIND
                                   : DEPTH_ORDER_UNKNOWN;
}

/* Inserts an edge into at most MAX_SPAN_WALK spans, from span `at` up to the angle `to`. Returns the span to go on
 * from, or PC_NONE if none is left. The caller has made room for `reserved` more spans. Only a span at either end of
 * the edge is split unless the exact test is needed, so this uses up at most two of them. */
PC_INLINE uint32_t insert_into_spans(Envelope *envelope, uint32_t edge, uint32_t at, double from, double to,
                                     size_t reserved) {
    PC_ASSERT(edge >= FIRST_REAL_EDGE && edge < envelope->edges.count);
    PC_ASSERT(from >= 0 && from < to && to <= FULL_CIRCLE);
    const EnvelopeEdge *edges = envelope->edges.at;
    for (int steps = 0; !PC_FAST_PATHS || steps < MAX_SPAN_WALK; steps++) {
        Span *span = &envelope->spans.at[at];
        double end = span->end;
        DepthOrder order = span->edge == EDGE_NONE      ? DEPTH_ORDER_IN_FRONT
                           : PC_FAST_PATHS              ? quick_depth_order(&edges[edge], &edges[span->edge])
                           : span->edge == EDGE_BLOCKED ? DEPTH_ORDER_BEHIND
                                                        : DEPTH_ORDER_UNKNOWN;
        if (order == DEPTH_ORDER_IN_FRONT) {
            span = isolate_span(envelope, span, from, to);
            span->edge = edge;
        } else if (order == DEPTH_ORDER_UNKNOWN) {
            span = insert_into_span_exact(envelope, at, edge, from, to, reserved);
            if (!span) return PC_NONE;
        }
        if (end >= to) return PC_NONE;
        at = span->next;
    }
    return at;
}

/* Goes on with an edge that covers many spans. It skips those that are clearly nearer, and joins those that it takes
 * over, so that later edges need not walk them all again. */
static PC_NOINLINE void insert_into_many_spans(Envelope *envelope, uint32_t edge, uint32_t at, double from, double to,
                                               size_t reserved) {
    while (at != PC_NONE) {
        double nearest = pc_edge_least_depth(&envelope->edges.at[edge], envelope->spans.at[at].start, to);
        uint32_t first = pc_envelope_skip_nearer_spans(envelope, at, nearest);
        if (first == 0 || envelope->spans.at[first].start >= to) return;
        at = insert_into_spans(envelope, edge, first, from, to, reserved);
        double end = at == PC_NONE ? to : envelope->spans.at[at].start;
        if (!pc_envelope_join_spans(envelope, first, end, reserved)) return;
    }
}

/* Inserts an edge between two angles that do not wrap around. */
PC_INLINE void insert_unwrapped(Envelope *envelope, uint32_t edge, uint32_t hint, double from, double to,
                                size_t reserved) {
    uint32_t rest = insert_into_spans(envelope, edge, find_span_from(envelope, hint, from), from, to, reserved);
    if (rest != PC_NONE) insert_into_many_spans(envelope, edge, rest, from, to, reserved);
}

/* For an edge that straddles angle 0, inserts the part from 0 to q. */
static PC_NOINLINE void insert_wrapped_part(Envelope *envelope, uint32_t edge, size_t reserved) {
    double to = envelope->edges.at[edge].q_angle;
    if (to > 0) insert_unwrapped(envelope, edge, 0, 0, to, reserved);
}

void pc_envelope_insert(Envelope *envelope, uint32_t first_edge) {
    PC_ASSERT(first_edge >= FIRST_REAL_EDGE && first_edge <= envelope->edges.count);
    uint32_t end = envelope->edges.count;
    size_t reserved = 2 * (size_t)(end - first_edge);
    if (first_edge == end || !reserve_spans(envelope, reserved)) return;
    const EnvelopeEdge *edges = envelope->edges.at;
    /* Each hint is looked up one edge early, so that it is ready after a mispredicted branch. */
    uint32_t next_hint = closer_span_hint(envelope, edges[first_edge].p_angle);
    for (uint32_t edge = first_edge; edge < end; edge++) {
        uint32_t hint = next_hint;
        next_hint = closer_span_hint(envelope, edges[edge + (edge + 1 < end)].p_angle);
        double from = edges[edge].p_angle, to = edges[edge].q_angle;
        if (from >= to) {
            if (from == to) continue;
            insert_wrapped_part(envelope, edge, reserved);
            to = FULL_CIRCLE;
        }
        insert_unwrapped(envelope, edge, hint, from, to, reserved);
    }
}

/* Where edges cross, rounding can make the result depend on the order of insertion, which comes from the scene's
 * indexes. An edge within rounding error of the envelope is never culled, so inserting all the edges again in sorted
 * order gives the same bits with any index. */
void pc_envelope_reinsert_sorted(Envelope *envelope) {
    PC_ASSERT(envelope->edges.count >= FIRST_REAL_EDGE);
    EnvelopeEdge *edges = envelope->edges.at;
    sort_edges(edges + FIRST_REAL_EDGE, envelope->edges.count - FIRST_REAL_EDGE);
    for (Span *span = envelope->spans.at; span < envelope->spans.at + envelope->spans.count; span++)
        span->edge = span->range > 0 ? EDGE_NONE : EDGE_BLOCKED;
    envelope->tree.count = 0; /* its depths no longer hold */
    pc_envelope_insert(envelope, FIRST_REAL_EDGE);
}
