/* Whether there is room around a point, so that many short lines from it need not each be tested. */
#ifndef PERCEPTION_SCENE_CLEARANCE_H
#define PERCEPTION_SCENE_CLEARANCE_H

#include "scene/scene.h"

/* True only if no opaque obstacle comes within `radius` of the point on the level plane through it. It may be false
 * even so. `ignored` is the index of an obstacle that does not count, or NO_INDEX. The scene has been flushed. */
bool pc_scene_is_clear_around(const Scene *scene, const Vec3 *point, double radius, uint32_t ignored);

#endif
