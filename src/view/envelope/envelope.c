#include "view/envelope/envelope.h"

#include "view/envelope/spans.h"

void pc_envelope_free(Envelope *envelope, Allocator *allocator) {
    ARRAY_FREE(allocator, envelope->edges);
    ARRAY_FREE(allocator, envelope->spans);
    ARRAY_FREE(allocator, envelope->tree);
    ARRAY_FREE(allocator, envelope->merged);
    ARRAY_FREE(allocator, envelope->touching_angles);
    ARRAY_FREE(allocator, envelope->open_spans);
    ARRAY_FREE(allocator, envelope->wedges.blocks);
}

void pc_envelope_reset(Envelope *envelope, Allocator *allocator) {
    /* The sentinels have no length, so edge_side returns their line offset, 1 or -1, for every point. */
    static const EnvelopeEdge none = {{0, 0}, {0, 0}, 0, 0, 2 * PC_MAX_COORDINATE, 1},
                              blocked = {{0, 0}, {0, 0}, 0, 0, 0, -1};
    envelope->allocator = allocator;
    envelope->edges.count = envelope->spans.count = envelope->tree.count = 0;
    envelope->long_walk_steps = 0;
    envelope->has_crossings = false;
    envelope->out_of_memory = !ARRAY_PUSH(allocator, envelope->edges, none) ||
                              !ARRAY_PUSH(allocator, envelope->edges, blocked) ||
                              !ARRAY_RESERVE(allocator, envelope->spans, BUCKET_WORDS);
    if (envelope->out_of_memory) return;
    PC_ZERO(envelope->has_bucket_start);
    /* Start with one span per word of buckets. These are never joined, so no span will cross a quadrant's border. */
    for (uint32_t word = 0; word < BUCKET_WORDS; word++) {
        Span span = {maximum(word - 0.5, 0), minimum(word + 0.5, FULL_CIRCLE), 0, EDGE_BLOCKED,
                     (word + 1) % BUCKET_WORDS};
        ARRAY_PUT(envelope->spans, span);
        set_bucket_start(envelope, angle_bucket(span.start), word);
    }
}

static void set_range_unwrapped(Envelope *envelope, double from, double to, double range) {
    if (from >= to || !reserve_spans(envelope, 2)) return;
    for (uint32_t at = find_span(envelope, from);;) {
        Span *span = isolate_span(envelope, &envelope->spans.at[at], from, to);
        span->range = range;
        span->edge = range > 0 ? EDGE_NONE : EDGE_BLOCKED;
        if (span->end >= to) return;
        at = span->next;
    }
}

void pc_envelope_set_range(Envelope *envelope, double from_angle, double to_angle, double range) {
    PC_ASSERT(from_angle >= 0 && from_angle < FULL_CIRCLE);
    PC_ASSERT(to_angle >= 0 && to_angle < FULL_CIRCLE);
    PC_ASSERT(range == 0 || (range > 0 && envelope->edges.count <= FIRST_REAL_EDGE));
    set_range_unwrapped(envelope, from_angle, from_angle < to_angle ? to_angle : FULL_CIRCLE, range);
    if (from_angle >= to_angle) set_range_unwrapped(envelope, 0, to_angle, range);
}
