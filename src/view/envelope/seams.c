/* A gap is closed only between things that are in range: corners, blocked directions and the limits of the view.
 * Whether an edge that is out of range was inserted depends on the scene's indexes, so it must not move a border. */
#include "view/envelope/seams.h"

/* The most that a corner of an edge can be moved and still count as the same corner. */
PC_INLINE double edge_tolerance(const EnvelopeEdge *edge, double eye_tolerance) {
    return eye_tolerance + PC_SURFACE_EPSILON * edge->extent;
}

/* The pseudo-angle that a span's shadow extends past one of its borders, or -1 if no corner in range makes that
 * border. */
static double shadow_past(const Envelope *envelope, const Span *span, bool is_left_border, double tolerance) {
    if (span->range == 0) return envelope->blocked_error;
    if (span->edge < FIRST_REAL_EDGE) return -1;
    const EnvelopeEdge *edge = &envelope->edges.at[span->edge];
    Vec2 corner = is_left_border ? edge->p : edge->q;
    if (v2_dot(corner, corner) > span->range * span->range) return -1;
    double width = minimum(edge_tolerance(edge, tolerance) / v2_max_abs(corner), MAX_SEAM_WIDTH);
    double apart = fabs(is_left_border ? edge->p_angle - span->start : edge->q_angle - span[1].start);
    return minimum(apart, FULL_CIRCLE - apart) <= width ? width : -1;
}

/* Returns the span on the far side of a seam that starts at `gap`, or `gap` itself if none does. `left_shadow` is cast
 * by what is left of it, and no seam wider than `limit` is looked for. */
static PC_NOINLINE Span *far_side_of_seam(const Envelope *envelope, Span *gap, double left_shadow, double limit,
                                          double tolerance) {
    const Span *end = envelope->merged.at + envelope->merged.count - 1;
    Span *far_side = gap;
    double width = 0;
    for (Span *span = gap + 1; span <= end && span[-1].range > 0; span++) {
        width += pseudo_angle_width(span[-1].start, span->start);
        if (width > limit) break;
        double right_shadow = span == end ? 0 : shadow_past(envelope, span, true, tolerance);
        if (right_shadow >= 0 && width <= left_shadow + right_shadow) far_side = span;
    }
    return far_side;
}

/* A quick test that the span after this one is too wide to be part of a seam. */
PC_INLINE bool next_span_is_wide(const Envelope *envelope, const Span *span, double tolerance) {
    const EnvelopeEdge *edge = &envelope->edges.at[span->edge];
    return span->edge >= FIRST_REAL_EDGE &&
           fabs(span[2].start - span[1].start) * v2_max_abs(edge->q) > 4 * edge_tolerance(edge, tolerance) &&
           span[2].start >= span[1].start;
}

void pc_envelope_close_seams(Envelope *envelope, double tolerance) {
    PC_ASSERT(envelope->merged.count >= 2);
    Span *first = envelope->merged.at, *end = first + envelope->merged.count - 1, *kept = first;
    if (envelope->merged.count == 2) return;

    double view_start = first->start;
    Span *span = far_side_of_seam(envelope, first, 0, MAX_SEAM_WIDTH, tolerance);
    while (span < end) {
        Span *next = span + 1;
        if (next < end && !(PC_FAST_PATHS && next_span_is_wide(envelope, span, tolerance))) {
            double shadow = shadow_past(envelope, span, false, tolerance);
            if (shadow >= 0)
                next =
                    far_side_of_seam(envelope, next, shadow, span->range == 0 ? MAX_SEAM_WIDTH : 2 * shadow, tolerance);
        }
        if (kept != span) *kept = *span;
        kept++;
        span = next;
    }
    if (kept == first) return; /* the whole view has no width */
    *kept = *end;
    first->start = view_start;
    envelope->merged.count = (uint32_t)(kept - first) + 1;
}
