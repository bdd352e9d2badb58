/* Builds an envelope from the cross-sections of a scene's obstacles. */
#ifndef PERCEPTION_VIEW_ENVELOPE_BUILD_H
#define PERCEPTION_VIEW_ENVELOPE_BUILD_H

#include "scene/scene.h"
#include "scene/scratch.h"
#include "view/envelope/envelope.h"

/* Builds and merges the envelope seen from a viewpoint. The scene's indexes must be up to date. Discs become chords
 * that stray from them by at most `arc_error`. Returns false when memory runs out. */
bool pc_envelope_build(Envelope *envelope, const Scene *scene, SceneScratch *scene_scratch, const Viewpoint *viewpoint,
                       double arc_error);

#endif
