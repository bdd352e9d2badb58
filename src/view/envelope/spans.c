#include "view/envelope/spans.h"

PC_NOINLINE uint32_t pc_envelope_search_spans(Envelope *envelope, double angle) {
    const Span *spans = envelope->spans.at;
    uint32_t span = pc_span_tree_find(&envelope->tree, envelope->allocator, spans, envelope->spans.count, angle);
    if (span != PC_NONE) return span;
    /* The caller still needs a valid span, so fall back on walking the list. */
    envelope->out_of_memory = true;
    for (span = 0; spans[span].end <= angle;) span = spans[span].next;
    return span;
}
