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

#define FULL_TURN 4.0
#define LAST_KEY (FULL_TURN * (1 - DBL_EPSILON / 2))
#define HORIZON_WORDS 5 /* of 64 buckets: one for each side, and the side of +x again at the end of the turn */

/* The first edges stand for none: every edge is before the one, and behind the other. */
enum { OPEN_SKY, BLINDFOLD, FIRST_EDGE };

/* p comes before q, from left to right. A kernel fills it as eight doubles, in this order. */
typedef struct HorizonEdge {
    Vec2 p, q;
    double p_key, q_key;
    double reach;  /* its largest coordinate */
    double moment; /* the cross product of p with the step to q */
} HorizonEdge;

typedef struct Envelope {
    Allocator *allocator;
    ARRAY(HorizonEdge) edges;
    ARRAY(Piece) pieces;
    /* For each bucket of keys that has its bit, a piece that starts shortly before it. */
    uint32_t leads[64 * HORIZON_WORDS];
    uint64_t has_lead[HORIZON_WORDS];
    PieceTree tree;
    bool has_crossings, out_of_memory;

    IndexArray open; /* of the first `pieces_aimed` pieces, those that may reach the last ring */
    uint32_t pieces_aimed;
    Beams beams;

    ARRAY(Piece) runs;      /* from left to right with like neighbours joined, and one more to end the last */
    ARRAY(double) touching; /* keys of one shape's edges that the eye is on */
} Envelope;

static inline double key_of(Vec2 v) {
    double share = v.y / (fabs(v.x) + fabs(v.y));
    static const double starts[] = {0, FULL_TURN, 2, 2}, senses[] = {1, 1, -1, -1}; /* a table, to spare two branches */
    int quadrant = 2 * (v.x < 0) + (v.y < 0);
    return minimum(starts[quadrant] + senses[quadrant] * share, LAST_KEY);
}

/* Not of unit length. */
static inline Vec2 key_direction(double key) {
    return v2(maximum(1 - key, key - 3), maximum(minimum(key, 2 - key), key - FULL_TURN));
}

/* How far round from one key to another. */
static inline double key_span(double from, double to) { return to >= from ? to - from : to - from + FULL_TURN; }

/* Positive on the eye's side of the edge's line, and negative behind it. */
static inline double edge_clearance(const HorizonEdge *edge, Vec2 point) {
    return v2_cross(v2_sub(edge->q, edge->p), point) + edge->moment;
}

/* The most that a clearance is off by, for a point with no coordinate over `reach`. */
static inline double clearance_doubt(const HorizonEdge *edge, double reach) {
    return 4e-15 * edge->reach * (edge->reach + reach);
}

/* Into the horizon's frame from the core's, or back. */
static inline Vec2 horizon_mirror(const Viewpoint *viewpoint, Vec2 v) {
    return v2(v.x, v.y * axes_rightward(viewpoint->axes));
}

void pc_envelope_free(Envelope *horizon, Allocator *allocator);

/* Starts with nothing to be seen. These set `out_of_memory`, and from then on do nothing. */
void pc_horizon_clear(Envelope *horizon, Allocator *allocator);
void pc_horizon_set_range(Envelope *horizon, double from_key, double to_key,
                          double range); /* all round if they are equal; once there are edges, only to 0 */
void pc_horizon_offer(Envelope *horizon, uint32_t first_edge); /* from there to the end of `edges` */
void pc_horizon_offer_again(Envelope *horizon);                /* all, in an order that owes nothing to the index */

/* Whether any of a box might be seen. */
bool pc_horizon_shows(Envelope *horizon, Vec2 low, Vec2 high);

/* Fills `beams`, with one for each piece that may reach the ring. */
void pc_horizon_aim(Envelope *horizon, const Ring *ring);

/* Fills `runs` for the directions between two keys, all round if they are equal. */
void pc_horizon_finish(Envelope *horizon, double from_key, double to_key);

/* Works out the horizon of a settled scene from a viewpoint that has a sector. Discs are drawn to `tolerance`. False
 * when memory runs out. */
bool pc_horizon_survey(Envelope *horizon, Scene *scene, const Viewpoint *viewpoint, double arc_error);

#endif
