/* The lower envelope of a set of edges: the nearest edge in every direction from an eye.
 *
 * Coordinates are relative to the eye, and mirrored if necessary so that left to right runs from +x toward +y. Every
 * "angle" in this folder is a pseudo-angle (see pseudo_angle.h).
 *
 * A function that runs out of memory sets `out_of_memory`, and later calls do nothing until the envelope is reset. */
#ifndef PERCEPTION_VIEW_ENVELOPE_ENVELOPE_H
#define PERCEPTION_VIEW_ENVELOPE_ENVELOPE_H

#include "base/array.h"
#include "view/envelope/pseudo_angle.h"
#include "view/envelope/span_tree.h"
#include "view/open_wedges.h"
#include "view/viewpoint.h"

/* Angles are divided into buckets, with 64 per quadrant so that a quadrant's flags fill one word. The quadrant around
 * +x has two words, because the angles wrap around in the middle of it. */
#define BUCKET_WORDS 5

/* Two sentinel edges: EDGE_NONE is farther than any real edge, and EDGE_BLOCKED is nearer. */
enum { EDGE_NONE, EDGE_BLOCKED, FIRST_REAL_EDGE };

/* An edge in the envelope's frame, with p to the left of q. A kernel writes it as eight doubles, in this order. */
typedef struct EnvelopeEdge {
    Vec2 p, q;
    double p_angle, q_angle;
    double extent;      /* the largest absolute coordinate of p and q */
    double line_offset; /* cross(p, q - p): the distance of its line from the eye, times its length */
} EnvelopeEdge;

/* The circle of directions, divided into spans that each know their nearest edge. Its memory is reused from one view to
 * the next. */
typedef struct Envelope {
    Allocator *allocator;
    ARRAY(EnvelopeEdge) edges;
    ARRAY(Span) spans; /* in order of creation, and linked in order of angle */
    /* For each bucket whose bit is set in `has_bucket_start`, a span that starts at or shortly before the bucket. */
    uint32_t bucket_start[64 * BUCKET_WORDS];
    uint64_t has_bucket_start[BUCKET_WORDS];
    SpanTree tree;
    uint64_t long_walk_steps; /* taken instead of searching the tree, since it was last searched */
    bool has_crossings;       /* two edges crossed, so the result may depend on the order of insertion */
    bool out_of_memory;

    IndexArray open_spans; /* those of the first `spans_examined` spans that may reach the latest ring */
    uint32_t spans_examined;
    OpenWedges wedges;

    /* The result: spans from left to right, with matching neighbours joined. Each ends at the next one's `start`, and
     * an extra span marks the end of the last. */
    ARRAY(Span) merged;
    ARRAY(double) touching_angles; /* toward the ends of the current shape's edges that the eye is on */
    double touching_error;         /* the most that rounding may have turned one of those */
    double blocked_error;          /* the same, for the borders of all the blocked directions */
} Envelope;

/* Positive for a point on the eye's side of an edge's line, and negative for one behind it. */
static inline double edge_side(const EnvelopeEdge *edge, Vec2 point) {
    return v2_cross(v2_sub(edge->q, edge->p), point) + edge->line_offset;
}

/* The most that edge_side is off by, for a point with no absolute coordinate greater than `extent`. */
static inline double edge_side_error_bound(const EnvelopeEdge *edge, double extent) {
    return 4e-15 * edge->extent * (edge->extent + extent);
}

/* Converts a vector from the core's axes to the envelope's, or back. */
static inline Vec2 envelope_mirror(const Viewpoint *viewpoint, Vec2 v) {
    return v2(v.x, v.y * axes_rightward(viewpoint->axes));
}

void pc_envelope_free(Envelope *envelope, Allocator *allocator);

/* Empties the envelope, leaving every direction blocked until it is given a range. */
void pc_envelope_reset(Envelope *envelope, Allocator *allocator);

/* Sets how far the eye sees between two angles, or all around if they are equal. Once there are edges, the range can
 * only be set to 0, which blocks those directions. */
void pc_envelope_set_range(Envelope *envelope, double from_angle, double to_angle, double range);

#endif
