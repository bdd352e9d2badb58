/* Closes the gaps in an envelope that only rounding has opened, where a line would touch the corner beside the gap. */
#ifndef PERCEPTION_VIEW_ENVELOPE_SEAMS_H
#define PERCEPTION_VIEW_ENVELOPE_SEAMS_H

#include "view/envelope/envelope.h"

/* The widest gap that is closed, as a pseudo-angle. It matters only if the eye is all but on a corner. */
#define MAX_SEAM_WIDTH (1.0 / 64)

/* Removes the merged spans that are seen through such gaps. `tolerance` is the eye's. */
void pc_envelope_close_seams(Envelope *envelope, double tolerance);

#endif
