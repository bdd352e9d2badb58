/* The pieces of a horizon, and a search tree over them for where a finely drawn curve has crowded them together. */
#ifndef PERCEPTION_VIEW_ENVELOPE_SPAN_TREE_H
#define PERCEPTION_VIEW_ENVELOPE_SPAN_TREE_H

#include "base/array.h"

/* A run of directions within one side. Pieces are split but never joined, so an index and its `start` stay good. */
typedef struct Span {
    double start, end;
    double range;  /* 0 where nothing can be seen */
    uint32_t edge; /* BLINDFOLD there, and only there */
    uint32_t next; /* the last piece leads back to piece 0 */
} Span;

typedef struct SpanNode {
    uint32_t children[2]; /* 0 for none, since piece 0 is the root */
} SpanNode;

/* A node for each of the first pieces. Only a search adds to it, so most horizons never pay for one. */
typedef ARRAY(SpanNode) SpanTree;

/* The last of `count` pieces to start at or before a key, or PC_NONE when memory runs out. */
uint32_t pc_span_tree_find(SpanTree *tree, Allocator *allocator, const Span *spans, uint32_t count, double angle);

#endif
