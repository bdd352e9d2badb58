/* Finds the obstacles that an eye might see, from near to far, and feeds them to a slicer. */
#ifndef PERCEPTION_VIEW_SLICE_SCENE_H
#define PERCEPTION_VIEW_SLICE_SCENE_H

#include "view/slice.h"

/* Slices the slicer's scene, whose indexes must be up to date, and flushes the last edges to the sink. False when
 * memory runs out. */
bool pc_slice_scene(Slicer *slicer);

#endif
