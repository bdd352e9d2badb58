/* Draws the cross-sections of a scene into a scan's depths, near ones first, and skips what those already hide. */
#ifndef PERCEPTION_VIEW_DEPTH_BUFFER_H
#define PERCEPTION_VIEW_DEPTH_BUFFER_H

#include "view/scan.h"

#define RAYS_AT_ONCE 32 /* the most that a kernel takes, and so may run past the last ray */

typedef enum DepthsOutcome {
    DEPTHS_DRAWN,   /* all but for the rays left in `close_calls`, which must be cast */
    DEPTHS_UNDRAWN, /* the eye is in or on something, so every ray must be cast */
    DEPTHS_NO_MEMORY
} DepthsOutcome;

/* Fills the scratch's `distances` for its rays. */
DepthsOutcome pc_scan_depths(Scene *scene, ScanScratch *scratch, const Viewpoint *viewpoint);

#endif
