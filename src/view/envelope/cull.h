/* Occlusion culling against a partly built envelope. It reports what is not yet hidden, as open wedges for the ring
 * traversal or one box at a time for other searches. */
#ifndef PERCEPTION_VIEW_ENVELOPE_CULL_H
#define PERCEPTION_VIEW_ENVELOPE_CULL_H

#include "view/envelope/envelope.h"

/* Whether any part of a box in the envelope's frame might be visible. */
bool pc_envelope_box_visible(Envelope *envelope, Vec2 low, Vec2 high);

/* Fills `envelope->wedges` with one wedge per span that may reach the ring. Rings must come in order, from 0. */
void pc_envelope_list_open_wedges(Envelope *envelope, const CellRing *ring);

#endif
