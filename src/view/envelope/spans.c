#include "view/envelope/spans.h"

#define STEPS_PER_TREE_NODE 4 /* about what it costs to add a node */

PC_NOINLINE uint32_t pc_envelope_search_spans(Envelope *envelope, double angle) {
    const Span *spans = envelope->spans.at;
    /* Keep walking until long walks have cost as much as bringing the tree up to date would. */
    uint64_t budget = STEPS_PER_TREE_NODE * (uint64_t)(envelope->spans.count - envelope->tree.count);
    uint32_t span = span_hint(envelope, angle);
    for (; envelope->long_walk_steps < budget; envelope->long_walk_steps++, span = spans[span].next) {
        if (spans[span].end > angle) return span;
    }
    envelope->long_walk_steps = 0;
    span = pc_span_tree_find(&envelope->tree, envelope->allocator, spans, envelope->spans.count, angle);
    if (span != PC_NONE) return span;
    /* The caller still needs a valid span, so fall back on walking the list. */
    envelope->out_of_memory = true;
    for (span = 0; spans[span].end <= angle;) span = spans[span].next;
    return span;
}
