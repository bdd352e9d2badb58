/* Finds and splits the spans of an envelope. A lookup gets a nearby span from the table of buckets, then walks the list
 * from there, and turns to the span tree if the walk gets long. Private to this folder. */
#ifndef PERCEPTION_VIEW_ENVELOPE_SPANS_H
#define PERCEPTION_VIEW_ENVELOPE_SPANS_H

#include "base/bits.h"
#include "view/envelope/envelope.h"

#define MAX_SPAN_WALK 32      /* spans; beyond this the tree is faster */
#define STEPS_BEFORE_NEWEST 3 /* of a walk, before it tries the newest span */

/* Returns the span that contains an angle, for a walk that got long. */
uint32_t pc_envelope_search_spans(Envelope *envelope, double angle);

/* The offset of half a word makes each quadrant begin on a word boundary. */
PC_INLINE unsigned angle_bucket(double angle) { return (unsigned)(int)(angle * 64) + 32; }

PC_INLINE void set_bucket_start(Envelope *envelope, unsigned bucket, uint32_t span) {
    PC_ASSERT(bucket < PC_COUNT(envelope->bucket_start));
    PC_ASSERT(span < envelope->spans.count);
    envelope->bucket_start[bucket] = span;
    envelope->has_bucket_start[bucket / 64] |= (uint64_t)1 << bucket % 64;
}

/* A span that starts at or before an angle, from the nearest bucket that has one. Span 0 is always correct, but
 * slow. */
PC_INLINE uint32_t span_hint(const Envelope *envelope, double angle) {
    PC_ASSERT(angle >= 0 && angle < FULL_CIRCLE);
    if (!PC_FAST_PATHS) return 0;
    unsigned bucket = angle_bucket(angle);
    uint64_t at_or_before = envelope->has_bucket_start[bucket / 64] << (63 - bucket % 64);
    PC_ASSERT(at_or_before != 0);
    return envelope->bucket_start[bucket - 63 + highest_bit(at_or_before)];
}

/* Like span_hint, but takes the first step of the walk if one is needed. That happens about half the time, so it is
 * done without a branch. */
PC_INLINE uint32_t closer_span_hint(const Envelope *envelope, double angle) {
    uint32_t hint = span_hint(envelope, angle);
    const Span *span = &envelope->spans.at[hint];
    return hint ^ ((hint ^ span->next) & -(uint32_t)(span->end <= angle));
}

/* Returns the span that contains an angle, walking rightward from a hint. */
PC_INLINE uint32_t find_span_from(Envelope *envelope, uint32_t span, double angle) {
    PC_ASSERT(span < envelope->spans.count);
    PC_ASSERT(envelope->spans.at[span].start <= angle && angle < FULL_CIRCLE);
    const Span *spans = envelope->spans.at;
    for (int steps = 0; spans[span].end <= angle; span = spans[span].next) {
        if (PC_FAST_PATHS && ++steps == STEPS_BEFORE_NEWEST) {
            /* In a row of edges, each starts in the span that the one before it split off. */
            uint32_t newest = envelope->spans.count - 1;
            if (spans[newest].start <= angle && angle < spans[newest].end) return newest;
        }
        if (steps > MAX_SPAN_WALK) return pc_envelope_search_spans(envelope, angle);
    }
    return span;
}

static inline uint32_t find_span(Envelope *envelope, double angle) {
    return find_span_from(envelope, span_hint(envelope, angle), angle);
}

static inline bool reserve_spans(Envelope *envelope, size_t more) {
    envelope->out_of_memory =
        envelope->out_of_memory || !ARRAY_RESERVE_MORE(envelope->allocator, envelope->spans, more);
    return !envelope->out_of_memory;
}

/* Splits a span at an angle, and returns the new right-hand part. */
PC_INLINE Span *split_span(Envelope *envelope, Span *span, double angle) {
    PC_ASSERT(span->start < angle && angle < span->end);
    PC_ASSERT(envelope->spans.count < envelope->spans.capacity);
    uint32_t index = envelope->spans.count++;
    Span *added = &envelope->spans.at[index];
    Span rest = {angle, span->end, span->range, span->edge, span->next};
    *added = rest;
    span->end = angle;
    span->next = index;
    set_bucket_start(envelope, angle_bucket(angle) + 1, index);
    return added;
}

/* Splits a span up to twice, and returns the part of it that lies between two angles. */
PC_INLINE Span *isolate_span(Envelope *envelope, Span *span, double from, double to) {
    PC_ASSERT(from < to && from < span->end && to > span->start);
    double end = span->end;
    if (from > span->start) span = split_span(envelope, span, from);
    if (to < end) split_span(envelope, span, to);
    return span;
}

#endif
