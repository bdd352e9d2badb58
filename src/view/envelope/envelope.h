/* The nearest edge in every direction from an eye.
 *
 * Everything here is measured from the eye, and mirrored if need be so that left to right is from +x toward +y. A
 * direction is a "key" from 0 to 4: the way round a diamond. It takes one correctly rounded division, so whole-number
 * corners in line with the eye get the very same key, and edges that share a corner leave no gap. */
#ifndef PERCEPTION_VIEW_ENVELOPE_ENVELOPE_H
#define PERCEPTION_VIEW_ENVELOPE_ENVELOPE_H

#include <float.h>

#include "base/array.h"
#include "view/open_wedges.h"
#include "view/envelope/span_tree.h"
#include "view/viewpoint.h"
#include "scene/scene.h"

#define FULL_CIRCLE 4.0
#define MAX_PSEUDO_ANGLE (FULL_CIRCLE * (1 - DBL_EPSILON / 2))
#define BUCKET_WORDS 5 /* of 64 buckets: one for each side, and the side of +x again at the end of the turn */

/* The first edges stand for none: every edge is before the one, and behind the other. */
enum { EDGE_NONE, EDGE_BLOCKED, FIRST_REAL_EDGE };

/* p comes before q, from left to right. A kernel fills it as eight doubles, in this order. */
typedef struct EnvelopeEdge {
    Vec2 p, q;
    double p_angle, q_angle;
    double extent;      /* its largest coordinate */
    double line_offset; /* the cross product of p with the step to q */
} EnvelopeEdge;

typedef struct Envelope {
    Allocator *allocator;
    ARRAY(EnvelopeEdge) edges;
    ARRAY(Span) spans;
    /* For each bucket of keys that has its bit, a piece that starts shortly before it. */
    uint32_t bucket_start[64 * BUCKET_WORDS];
    uint64_t has_bucket_start[BUCKET_WORDS];
    SpanTree tree;
    bool has_crossings, out_of_memory;

    IndexArray open_spans; /* of the first `pieces_aimed` pieces, those that may reach the last ring */
    uint32_t spans_examined;
    OpenWedges wedges;

    ARRAY(Span) merged;            /* from left to right with like neighbours joined, and one more to end the last */
    ARRAY(double) touching_angles; /* keys of one shape's edges that the eye is on */
} Envelope;

static inline double pseudo_angle(Vec2 v) {
    double fraction = v.y / (fabs(v.x) + fabs(v.y));
    static const double starts[] = {0, FULL_CIRCLE, 2, 2},
                        signs[] = {1, 1, -1, -1}; /* a table, to spare two branches */
    int sign_bits = 2 * (v.x < 0) + (v.y < 0);
    return minimum(starts[sign_bits] + signs[sign_bits] * fraction, MAX_PSEUDO_ANGLE);
}

/* Not of unit length. */
static inline Vec2 pseudo_angle_direction(double angle) {
    return v2(maximum(1 - angle, angle - 3), maximum(minimum(angle, 2 - angle), angle - FULL_CIRCLE));
}

/* How far round from one key to another. */
static inline double pseudo_angle_width(double from, double to) {
    return to >= from ? to - from : to - from + FULL_CIRCLE;
}

/* Positive on the eye's side of the edge's line, and negative behind it. */
static inline double edge_side(const EnvelopeEdge *edge, Vec2 point) {
    return v2_cross(v2_sub(edge->q, edge->p), point) + edge->line_offset;
}

/* The most that a clearance is off by, for a point with no coordinate over `reach`. */
static inline double edge_side_error_bound(const EnvelopeEdge *edge, double extent) {
    return 4e-15 * edge->extent * (edge->extent + extent);
}

/* Into the horizon's frame from the core's, or back. */
static inline Vec2 envelope_mirror(const Viewpoint *viewpoint, Vec2 v) {
    return v2(v.x, v.y * axes_rightward(viewpoint->axes));
}

void pc_envelope_free(Envelope *envelope, Allocator *allocator);

/* Starts with nothing to be seen. These set `out_of_memory`, and from then on do nothing. */
void pc_envelope_reset(Envelope *envelope, Allocator *allocator);
void pc_envelope_set_range(Envelope *envelope, double from_angle, double to_angle,
                           double range); /* all round if they are equal; once there are edges, only to 0 */
void pc_envelope_insert(Envelope *envelope, uint32_t first_edge); /* from there to the end of `edges` */
void pc_envelope_reinsert_sorted(Envelope *envelope);             /* all, in an order that owes nothing to the index */

/* Whether any of a box might be seen. */
bool pc_envelope_box_visible(Envelope *envelope, Vec2 low, Vec2 high);

/* Fills `beams`, with one for each piece that may reach the ring. */
void pc_envelope_list_open_wedges(Envelope *envelope, const CellRing *ring);

/* Fills `runs` for the directions between two keys, all round if they are equal. */
void pc_envelope_merge(Envelope *envelope, double from_angle, double to_angle);

/* Works out the horizon of a settled scene from a viewpoint that has a sector. Discs are drawn to `tolerance`. False
 * when memory runs out. */
bool pc_envelope_build(Envelope *envelope, Scene *scene, const Viewpoint *viewpoint, double arc_error);

#endif
