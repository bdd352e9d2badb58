/* Keeps the work near n log n where each of many edges covers many spans, as along a row of teeth. An edge or a box
 * skips the spans that are clearly nearer than it, and the spans that one edge has taken over are joined. Private to
 * this folder. */
#ifndef PERCEPTION_VIEW_ENVELOPE_CROWDED_SPANS_H
#define PERCEPTION_VIEW_ENVELOPE_CROWDED_SPANS_H

#include "view/envelope/envelope.h"

/* A distance from the eye that the edge is no nearer than, between two angles that it covers. */
double pc_edge_least_depth(const EnvelopeEdge *edge, double from_angle, double to_angle);

/* Returns the first span, from span `at` rightward, that may see as far as `distance`. Returns 0 if there is none
 * before the angles wrap around. */
uint32_t pc_envelope_skip_nearer_spans(Envelope *envelope, uint32_t at, double distance);

/* Joins neighbours that have the same edge and range, from span `at` up to an angle. Leaves room for `reserved` more
 * spans, or returns false when memory runs out. */
bool pc_envelope_join_spans(Envelope *envelope, uint32_t at, double to_angle, size_t reserved);

#endif
