/* Lists the obstacles in a box. */
#ifndef PERCEPTION_SCENE_QUERY_BOX_H
#define PERCEPTION_SCENE_QUERY_BOX_H

#include "base/sort.h"
#include "scene/scene.h"
#include "scene/scratch.h"

/* Obstacles, oldest first. */
typedef ARRAY(SortItem) ObstacleList;

static inline const Obstacle *listed_obstacle(const ObstacleList *list, uint32_t index) {
    PC_ASSERT(index < list->count);
    return (const Obstacle *)list->at[index].item;
}

/* Lists the enabled obstacles whose bounds touch an area of a flushed scene, and perhaps others. The list grows with
 * the scratch's allocator. False when memory runs out. */
bool pc_list_obstacles(const Scene *scene, SceneScratch *scratch, Box2 area, ObstacleList *list);

#endif
