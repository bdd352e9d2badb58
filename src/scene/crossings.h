/* Everything that a line passes through, for see-through cover and for muffling. */
#ifndef PERCEPTION_SCENE_CROSSINGS_H
#define PERCEPTION_SCENE_CROSSINGS_H

#include "scene/scene.h"
#include "scene/scratch.h"

/* Fills scratch->crossings, oldest obstacle first. The scene has been flushed. False when memory runs out. */
bool pc_scene_find_crossings(const Scene *scene, SceneScratch *scratch, const Vec3 *a, const Vec3 *b,
                             const Filter *filter);

/* The same, but obstacles of one layer that touch or overlap along the line make one stretch. Each stretch is a
 * crossing of its own, and names the obstacle with which it begins. */
bool pc_scene_find_layer_stretches(const Scene *scene, SceneScratch *scratch, const Vec3 *a, const Vec3 *b,
                                   const Filter *filter);

/* Given a crossing that names a see-through obstacle, fills in its stretches, of which there may be none. False when
 * memory runs out. */
bool pc_count_stretches(SceneScratch *scratch, const Vec3 *a, const Vec3 *b, Crossing *crossing);

#endif
