/* The tree is a treap (Seidel and Aragon, "Randomized Search Trees", 1996) whose priorities are a hash of the index. */
#include "view/envelope/span_tree.h"

static uint32_t span_priority(uint32_t span) { return span * 0x9e3779b1u; }

static void span_tree_insert(SpanNode *nodes, const Span *spans, uint32_t added) {
    PC_ASSERT(added > 0);
    double angle = spans[added].start;
    uint32_t *link = &nodes[0].children[1];
    for (; span_priority(*link) > span_priority(added); link = &nodes[*link].children[spans[*link].start < angle])
        nodes[*link].depth = HUGE_VAL;
    nodes[added].depth = HUGE_VAL;

    /* The new node takes this subtree's position. Split the subtree at the angle to make its two children. */
    uint32_t *ends[] = {&nodes[added].children[0], &nodes[added].children[1]}, at = *link;
    for (*link = added; at != 0;) {
        int child = spans[at].start > angle;
        *ends[child] = at;
        ends[child] = &nodes[at].children[!child];
        at = *ends[child];
    }
    *ends[0] = *ends[1] = 0;
}

void pc_span_tree_remove(SpanTree *tree, const Span *spans, uint32_t span) {
    PC_ASSERT(span > 0 && !span_is_retired(&spans[span]));
    if (span >= tree->count) return;
    SpanNode *nodes = tree->at;
    uint32_t *link = &nodes[0].children[1];
    while (*link != span) link = &nodes[*link].children[spans[*link].start < spans[span].start];

    /* Zip the two subtrees together along their facing sides. */
    uint32_t sides[] = {nodes[span].children[0], nodes[span].children[1]};
    while (sides[0] != 0 && sides[1] != 0) {
        int side = span_priority(sides[1]) > span_priority(sides[0]);
        *link = sides[side];
        nodes[*link].depth = nodes[span].depth;
        link = &nodes[*link].children[!side];
        sides[side] = *link;
    }
    *link = sides[0] | sides[1];
}

bool pc_span_tree_update(SpanTree *tree, Allocator *allocator, const Span *spans, uint32_t count) {
    PC_ASSERT(count > 0 && tree->count <= count);
    if (!ARRAY_RESERVE(allocator, *tree, count)) return false;
    if (tree->count == 0) tree->at[tree->count++].children[1] = 0;
    for (; tree->count < count; tree->count++) {
        if (!span_is_retired(&spans[tree->count])) span_tree_insert(tree->at, spans, tree->count);
    }
    return true;
}

uint32_t pc_span_tree_find(SpanTree *tree, Allocator *allocator, const Span *spans, uint32_t count, double angle) {
    if (!pc_span_tree_update(tree, allocator, spans, count)) return PC_NONE;
    uint32_t found = 0;
    for (uint32_t at = tree->at[0].children[1]; at != 0; at = tree->at[at].children[found == at]) {
        if (spans[at].start <= angle) found = at;
    }
    PC_ASSERT(spans[found].start <= angle && angle < spans[found].end);
    return found;
}
