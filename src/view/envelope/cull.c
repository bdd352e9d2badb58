#include "view/envelope/cull.h"

#include "view/envelope/crowded_spans.h"
#include "view/envelope/spans.h"

#define PSEUDO_ANGLE_MARGIN 1e-12 /* widens a box's silhouette to cover rounding */

/* From 0 to 4, where 4 is the part of quadrant 0 just before the angles wrap around. */
PC_INLINE int angle_quadrant(double angle) { return (int)(angle_bucket(angle) / 64); }

/* The slope of a direction relative to its quadrant's axis, as an OpenWedge measures it. */
PC_INLINE float angle_slope(double angle, int quadrant) {
    float from_axis = (float)(angle - quadrant);
    return from_axis / (1 - fabsf(from_axis));
}

/* Examines only the spans that reached the previous ring and those created since. A span that has fallen short of one
 * ring cannot reach a later one, because its edge can only be replaced by a nearer one. */
void pc_envelope_list_open_wedges(Envelope *envelope, const CellRing *ring) {
    const Span *spans = envelope->spans.at;
    const EnvelopeEdge *edges = envelope->edges.at;
    if (ring->number == 0) envelope->open_spans.count = envelope->spans_examined = 0;
    PC_ASSERT(envelope->spans_examined <= envelope->spans.count);
    uint32_t old = envelope->open_spans.count, listed = old + envelope->spans.count - envelope->spans_examined,
             count = 0;
    envelope->out_of_memory |= !open_wedges_reset(&envelope->wedges, envelope->allocator, listed) ||
                               !ARRAY_RESERVE(envelope->allocator, envelope->open_spans, listed);
    if (envelope->out_of_memory) return;

    uint32_t *open_spans = envelope->open_spans.at, first_new = envelope->spans_examined - old;
    double starts[BUCKET_WORDS];
    for (int quadrant = 0; quadrant < BUCKET_WORDS; quadrant++)
        starts[quadrant] = maximum(ring->start[quadrant % QUADRANTS], DBL_MIN);
    for (size_t i = 0; i < listed; i++) {
        uint32_t index = i < old ? open_spans[i] : first_new + (uint32_t)i;
        const Span *span = &spans[index];
        open_spans[count] = index;
        count += minimum(edges[span->edge].extent, span->range) >= starts[angle_quadrant(span->start)];
    }
    for (uint32_t i = 0; i < count; i++) {
        const Span *span = &spans[open_spans[i]];
        const EnvelopeEdge *edge = &edges[span->edge];
        int quadrant = angle_quadrant(span->start);
        OpenWedge wedge = {quadrant % QUADRANTS,
                           angle_slope(span->start, quadrant),
                           angle_slope(span->end, quadrant),
                           span->range,
                           v2_sub(edge->q, edge->p),
                           fabs(edge->line_offset) + edge_side_error_bound(edge, 0)};
        open_wedges_set(&envelope->wedges, i, wedge);
    }
    envelope->open_spans.count = envelope->wedges.count = count;
    envelope->spans_examined = envelope->spans.count;
}

/* Whether a box is wholly behind an edge's line, or farther away than both of its ends. `nearest_squared` is the box's
 * squared distance from the eye. */
PC_INLINE bool edge_hides_box(const EnvelopeEdge *edge, Box2 box, double nearest_squared) {
    Vec2 along = v2_sub(edge->q, edge->p);
    Vec2 front_corner = v2(along.y > 0 ? box.low.x : box.high.x, along.x > 0 ? box.high.y : box.low.y);
    return (int)(v2_cross(along, v2_sub(front_corner, edge->p)) < 0) |
           (nearest_squared > maximum(v2_dot(edge->p, edge->p), v2_dot(edge->q, edge->q)));
}

bool pc_envelope_box_visible(Envelope *envelope, Vec2 low, Vec2 high) {
    PC_ASSERT(low.x <= high.x && low.y <= high.y);
    if (envelope->out_of_memory) return false;
    Box2 box = box2(low, high);
    double nearest_squared = box2_distance_squared(box, v2(0, 0));
    if (nearest_squared == 0) return true;

    Vec2 corners[2];
    box2_silhouette(box, corners);
    double from = pseudo_angle(corners[0]) - PSEUDO_ANGLE_MARGIN, to = pseudo_angle(corners[1]) + PSEUDO_ANGLE_MARGIN;
    double width = pseudo_angle_width(from, to);
    if (from < 0) from += FULL_CIRCLE;

    double end = from + width;
    int steps = 0;
    for (uint32_t at = find_span(envelope, minimum(from, FULL_CIRCLE - PSEUDO_ANGLE_MARGIN));;) {
        const Span *span = &envelope->spans.at[at];
        if (nearest_squared <= span->range * span->range &&
            (span->edge == EDGE_NONE || !edge_hides_box(&envelope->edges.at[span->edge], box, nearest_squared))) {
            return true;
        }
        if (span->end > end) return false;
        at = span->next;
        if (++steps > MAX_SPAN_WALK && at != 0) {
            at = pc_envelope_skip_nearer_spans(envelope, at, sqrt(nearest_squared));
            if ((at == 0 ? FULL_CIRCLE : envelope->spans.at[at].start) > end) return false;
            steps = 0;
        }
        if (at == 0) end -= FULL_CIRCLE;
    }
}
