/* The spans of an envelope, and a search tree over them. The tree is needed only where a finely divided curve has
 * crowded many spans into one bucket. */
#ifndef PERCEPTION_VIEW_ENVELOPE_SPAN_TREE_H
#define PERCEPTION_VIEW_ENVELOPE_SPAN_TREE_H

#include "base/array.h"

/* An interval of pseudo-angles within one quadrant that has one nearest edge and one range. Spans are split but never
 * joined, so a span's index and `start` never change. */
typedef struct Span {
    double start, end;
    double range;  /* 0 where the view is blocked */
    uint32_t edge; /* EDGE_BLOCKED if and only if the range is 0 */
    uint32_t next; /* the span to the right; the last links back to span 0 */
} Span;

typedef struct SpanNode {
    uint32_t children[2]; /* 0 for none, since span 0 is the root and so is no node's child */
} SpanNode;

/* Node i belongs to span i. Nodes are added only during a search, so most envelopes never pay for a tree. */
typedef ARRAY(SpanNode) SpanTree;

/* Returns the span that contains an angle, among `count` spans, or PC_NONE when memory runs out. */
uint32_t pc_span_tree_find(SpanTree *tree, Allocator *allocator, const Span *spans, uint32_t count, double angle);

#endif
