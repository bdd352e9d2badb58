#include "view/envelope/merge.h"

#include "view/envelope/insert.h"
#include "view/envelope/spans.h"

#define MIN_SPAN_WIDTH 1e-13 /* anything narrower is a sliver left by rounding */

static inline bool spans_match(const Span *a, const Span *b) { return a->edge == b->edge && a->range == b->range; }

/* Whether a merged span's edge is beyond the range at the span's right end, so that the span ends in an arc. */
static bool ends_out_of_range(const Envelope *envelope, const Span *span) {
    Vec2 direction = pseudo_angle_direction(span[1].start);
    return edge_side(&envelope->edges.at[span->edge], v2_scale(direction, span->range / v2_length(direction))) > 0;
}

/* Removes the last merged span, a sliver, by letting `span` absorb it. If the sliver follows an arc, the arc absorbs it
 * instead: whether edges that are out of range were inserted depends on the scene's indexes, so they must not move a
 * border. Returns the new last span. */
static PC_NOINLINE Span *replace_sliver(const Envelope *envelope, Span *last, const Span *span) {
    bool is_first = last == envelope->merged.at;
    if (!is_first && spans_match(last - 1, span)) return last - 1;
    if (!is_first && last[-1].range == last->range && ends_out_of_range(envelope, last - 1)) last->start = span->start;
    last->range = span->range;
    last->edge = span->edge;
    return last;
}

/* Appends a span to the merged ones, or joins it to the last of them. Returns the new last span. */
PC_INLINE Span *append_merged(const Envelope *envelope, Span *last, const Span *span) {
    if (spans_match(last, span)) return last;
    if (pseudo_angle_width(last->start, span->start) < MIN_SPAN_WIDTH) return replace_sliver(envelope, last, span);
    PC_ASSERT(last + 1 < envelope->merged.at + envelope->merged.capacity);
    last[1] = *span;
    return last + 1;
}

/* Whether the last span is a sliver of an edge that is in range. Such an edge is seen end on, so where a ray meets it
 * is all rounding. */
static bool is_final_sliver(const Envelope *envelope, const Span *last, double to_angle) {
    return pseudo_angle_width(last->start, to_angle) < MIN_SPAN_WIDTH && last->edge >= FIRST_REAL_EDGE &&
           1.5 * envelope->edges.at[last->edge].extent <= last->range;
}

void pc_envelope_merge(Envelope *envelope, double from_angle, double to_angle) {
    PC_ASSERT(from_angle >= 0 && from_angle < FULL_CIRCLE);
    PC_ASSERT(to_angle >= 0 && to_angle < FULL_CIRCLE);
    if (envelope->has_crossings) pc_envelope_reinsert_sorted(envelope);
    envelope->out_of_memory |= !ARRAY_RESERVE(envelope->allocator, envelope->merged, (size_t)envelope->spans.count + 2);
    if (envelope->out_of_memory) return;

    const Span *spans = envelope->spans.at, *span = &spans[find_span(envelope, from_angle)];
    Span *first = envelope->merged.at, *last = first;
    *first = *span;
    first->start = from_angle;
    if (from_angle >= to_angle) {
        while (span->next != 0) last = append_merged(envelope, last, span = &spans[span->next]);
        if (to_angle > 0) last = append_merged(envelope, last, span = spans);
    }
    while (span->end < to_angle) last = append_merged(envelope, last, span = &spans[span->next]);
    if (last > first && is_final_sliver(envelope, last, to_angle)) last--;
    PC_ASSERT(last + 1 < first + envelope->merged.capacity);
    last[1] = *last;
    last[1].start = to_angle;
    envelope->merged.count = (uint32_t)(last - first) + 2;
}
