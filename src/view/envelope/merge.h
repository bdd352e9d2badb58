/* The last step in building an envelope: joins neighbouring spans that have the same edge and range, and removes the
 * slivers that rounding leaves. */
#ifndef PERCEPTION_VIEW_ENVELOPE_MERGE_H
#define PERCEPTION_VIEW_ENVELOPE_MERGE_H

#include "view/envelope/envelope.h"

/* Fills `envelope->merged` for the directions between two angles, or all around if they are equal. */
void pc_envelope_merge(Envelope *envelope, double from_angle, double to_angle);

#endif
