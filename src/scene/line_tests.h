/* Tests a batch of sight lines against a whole scene, which must have been flushed. */
#ifndef PERCEPTION_SCENE_LINE_TESTS_H
#define PERCEPTION_SCENE_LINE_TESTS_H

#include "scene/line_batch.h"
#include "scene/scene.h"
#include "scene/scratch.h"

/* Fills in the batch's results: `blocked` is what pc_scene_blocked would say. False when memory runs out. */
bool pc_scene_test_lines(const Scene *scene, SceneScratch *scratch, LineBatch *batch);

/* Fills scratch->crossings with the see-through obstacles that a clear line of a tested batch crosses, oldest first.
 * False when memory runs out. */
bool pc_scene_find_cover(const Scene *scene, SceneScratch *scratch, const LineBatch *batch, size_t line);

/* A batch knows nothing of agents' lists of ignored obstacles. For a line that has such a list, call the first of these
 * after pc_scene_test_lines, and the second after pc_scene_find_cover. The list may be NULL. */
void pc_scene_retest_line(const Scene *scene, LineBatch *batch, size_t line, const ObstacleId *also_ignored);
void pc_drop_ignored_cover(SceneScratch *scratch, const ObstacleId *ignored);

#endif
