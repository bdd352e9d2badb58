/* Inserts edges into an envelope: each takes over the directions in which it is the nearest so far. */
#ifndef PERCEPTION_VIEW_ENVELOPE_INSERT_H
#define PERCEPTION_VIEW_ENVELOPE_INSERT_H

#include "view/envelope/envelope.h"

/* Inserts the edges from `first_edge` to the end of `envelope->edges`. */
void pc_envelope_insert(Envelope *envelope, uint32_t first_edge);

/* Inserts all the edges again, in an order that does not depend on the scene's indexes. */
void pc_envelope_reinsert_sorted(Envelope *envelope);

#endif
