/* A scan's one-dimensional depth buffer, with one depth per ray. The scene's cross-sections are drawn into it from near
 * to far, and whatever is already hidden is skipped. */
#ifndef PERCEPTION_VIEW_DEPTH_BUFFER_H
#define PERCEPTION_VIEW_DEPTH_BUFFER_H

#include "scene/scene.h"
#include "scene/scratch.h"
#include "view/scan_scratch.h"
#include "view/viewpoint.h"

#define SCAN_RAY_BATCH 32 /* the most rays that a kernel handles at once, and so may run past the last ray */

typedef enum DepthBufferResult {
    DEPTH_BUFFER_FILLED,   /* except for the rays in `ambiguous_rays`, which must be cast */
    DEPTH_BUFFER_UNUSABLE, /* the eye is in or on an obstacle, so every ray must be cast */
    DEPTH_BUFFER_NO_MEMORY
} DepthBufferResult;

/* Fills `scratch->distances` for the rays whose directions are in the scratch. */
DepthBufferResult pc_fill_depth_buffer(const Scene *scene, SceneScratch *scene_scratch, ScanScratch *scratch,
                                       const Viewpoint *viewpoint);

#endif
