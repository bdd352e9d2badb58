/* Draws the cross-sections of a scene into a scan's depths, near ones first, and skips what those already hide. */
#ifndef PERCEPTION_VIEW_DEPTH_BUFFER_H
#define PERCEPTION_VIEW_DEPTH_BUFFER_H

#include "view/scan.h"

#define SCAN_RAY_BATCH 32 /* the most that a kernel takes, and so may run past the last ray */

typedef enum DepthBufferResult {
    DEPTH_BUFFER_FILLED,   /* all but for the rays left in `close_calls`, which must be cast */
    DEPTH_BUFFER_UNUSABLE, /* the eye is in or on something, so every ray must be cast */
    DEPTH_BUFFER_NO_MEMORY
} DepthBufferResult;

/* Fills the scratch's `distances` for its rays. */
DepthBufferResult pc_fill_depth_buffer(Scene *scene, ScanScratch *scratch, const Viewpoint *viewpoint);

#endif
