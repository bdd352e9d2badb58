#include "view/envelope/crowded_spans.h"

#include "view/envelope/spans.h"

#define DEPTH_MARGIN 1e-9        /* as a share of a distance */
#define DEPTH_ANGLE_MARGIN 1e-12 /* covers the rounding of a pseudo-angle, and of a product with its direction */

/* A bound on how far away an edge's line is at an angle: an upper one if `side` is 1, and a lower one if it is -1. */
static double line_depth_bound(const EnvelopeEdge *edge, double angle, double side) {
    Vec2 direction = pseudo_angle_direction(angle), along = v2_sub(edge->q, edge->p);
    double facing = fabs(v2_cross(direction, along)) - side * DEPTH_ANGLE_MARGIN * v2_max_abs(along);
    double offset = fabs(edge->line_offset) + side * edge_side_error_bound(edge, 0);
    return facing > 0 ? offset * v2_length(direction) / facing : HUGE_VAL;
}

double pc_edge_least_depth(const EnvelopeEdge *edge, double from_angle, double to_angle) {
    PC_ASSERT(from_angle < to_angle);
    Vec2 along = v2_sub(edge->q, edge->p);
    /* Unless the line's nearest point lies between the angles, the least depth is at one of them. */
    bool recedes = v2_dot(pseudo_angle_direction(from_angle), along) > 0;
    bool approaches = v2_dot(pseudo_angle_direction(to_angle), along) < 0;
    if (recedes || approaches)
        return minimum(line_depth_bound(edge, from_angle, -1), line_depth_bound(edge, to_angle, -1));
    return (fabs(edge->line_offset) - edge_side_error_bound(edge, 0)) / v2_length(along);
}

/* A distance that the span sees no farther than. It stays true, since an edge gives way only to a nearer one. */
static double span_depth(const Envelope *envelope, const Span *span) {
    if (span->edge < FIRST_REAL_EDGE) return span->edge == EDGE_NONE ? HUGE_VAL : 0;
    const EnvelopeEdge *edge = &envelope->edges.at[span->edge];
    double farther_end = sqrt(maximum(v2_dot(edge->p, edge->p), v2_dot(edge->q, edge->q)));
    return minimum(farther_end, maximum(line_depth_bound(edge, span->start, 1), line_depth_bound(edge, span->end, 1)));
}

static double subtree_depth(const SpanNode *nodes, uint32_t node) { return node == 0 ? 0 : nodes[node].depth; }

/* Searches a subtree for the first span that starts at or after an angle and may see as far as `distance`, or returns
 * 0. A subtree that it has to enter in vain gets a tighter depth, so that the next search can pass it by. */
static uint32_t first_span_reaching(Envelope *envelope, uint32_t node, double angle, double distance) {
    SpanNode *nodes = envelope->tree.at;
    if (node == 0 || nodes[node].depth < distance) return 0;
    const Span *span = &envelope->spans.at[node];
    const uint32_t *children = nodes[node].children;
    if (span->start < angle) return first_span_reaching(envelope, children[1], angle, distance);

    uint32_t found = first_span_reaching(envelope, children[0], angle, distance);
    if (found != 0) return found;
    double depth = span_depth(envelope, span);
    if (depth >= distance) return node;
    found = first_span_reaching(envelope, children[1], angle, distance);
    nodes[node].depth = maximum(depth, maximum(subtree_depth(nodes, children[0]), subtree_depth(nodes, children[1])));
    return found;
}

uint32_t pc_envelope_skip_nearer_spans(Envelope *envelope, uint32_t at, double distance) {
    PC_ASSERT(at > 0 && at < envelope->spans.count && !span_is_retired(&envelope->spans.at[at]));
    distance *= 1 - DEPTH_MARGIN;
    if (span_depth(envelope, &envelope->spans.at[at]) >= distance) return at;
    if (!pc_span_tree_update(&envelope->tree, envelope->allocator, envelope->spans.at, envelope->spans.count)) {
        envelope->out_of_memory = true;
        return at;
    }
    return first_span_reaching(envelope, envelope->tree.at[0].children[1], envelope->spans.at[at].start, distance);
}

/* The first spans start the quadrants, so they are never retired. */
static bool can_join_next(const Span *spans, uint32_t at, double to_angle) {
    const Span *span = &spans[at], *next = &spans[span->next];
    return at >= BUCKET_WORDS && span->next >= BUCKET_WORDS && next->end <= to_angle && next->edge == span->edge &&
           next->range == span->range;
}

/* The joined span is a new one, so that the list of open spans gets to examine it. The span before it must be known,
 * which is why span `at` itself is left as it is. */
bool pc_envelope_join_spans(Envelope *envelope, uint32_t at, double to_angle, size_t reserved) {
    for (; envelope->spans.at[at].end < to_angle; at = envelope->spans.at[at].next) {
        uint32_t old = envelope->spans.at[at].next;
        if (!can_join_next(envelope->spans.at, old, to_angle)) continue;
        if (!reserve_spans(envelope, reserved + 1)) return false;
        Span *spans = envelope->spans.at, joined = spans[old];
        uint32_t index = envelope->spans.count++;
        for (bool has_more = true; has_more; old = joined.next) {
            has_more = can_join_next(spans, old, to_angle);
            joined.end = spans[old].end;
            joined.next = spans[old].next;
            pc_span_tree_remove(&envelope->tree, spans, old);
            Span retired = {spans[old].start, RETIRED_SPAN_END, 0, EDGE_BLOCKED, index};
            spans[old] = retired;
        }
        spans[index] = joined;
        spans[at].next = index;
    }
    return !envelope->out_of_memory;
}
