/* The spans of an envelope, and a search tree over them. The tree is needed only where many spans are crowded together,
 * as along a finely divided curve or a row of teeth. */
#ifndef PERCEPTION_VIEW_ENVELOPE_SPAN_TREE_H
#define PERCEPTION_VIEW_ENVELOPE_SPAN_TREE_H

#include "base/array.h"

/* An interval of pseudo-angles within one quadrant that has one nearest edge and one range. A span's index and `start`
 * never change. Spans are joined only by retiring them in favour of a new one. */
typedef struct Span {
    double start, end;
    double range;  /* 0 where the view is blocked */
    uint32_t edge; /* EDGE_BLOCKED if and only if the range is 0 */
    uint32_t next; /* the span to the right; the last links back to span 0 */
} Span;

/* A retired span has no range and ends before every angle, and its `next` is the span that replaced it. A walk that
 * starts from an old hint thus finds its way back to the list. */
#define RETIRED_SPAN_END (-1.0)

static inline bool span_is_retired(const Span *span) { return span->end == RETIRED_SPAN_END; }

typedef struct SpanNode {
    uint32_t children[2]; /* 0 for none, since span 0 is the root and so is no node's child */
    double depth;         /* no span of this subtree sees farther; infinite until a search has measured it */
} SpanNode;

/* Node i belongs to span i. Nodes are added only during a search, so most envelopes never pay for a tree. */
typedef ARRAY(SpanNode) SpanTree;

/* Adds a node for each of `count` spans that has none yet. Returns false when memory runs out. */
bool pc_span_tree_update(SpanTree *tree, Allocator *allocator, const Span *spans, uint32_t count);

/* Removes the node of a span that is about to be retired, if it has one. */
void pc_span_tree_remove(SpanTree *tree, const Span *spans, uint32_t span);

/* Returns the span that contains an angle, among `count` spans, or PC_NONE when memory runs out. */
uint32_t pc_span_tree_find(SpanTree *tree, Allocator *allocator, const Span *spans, uint32_t count, double angle);

#endif
