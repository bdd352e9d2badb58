/* The ground: the highest surface at a point. */
#ifndef PERCEPTION_PLACEMENT_GROUND_H
#define PERCEPTION_PLACEMENT_GROUND_H

#include "base/sort.h"
#include "scene/scene.h"

typedef struct Ground {
    Surface surface;
    const Obstacle *obstacle; /* NULL for the game's own ground */
} Ground;

/* Obstacles, oldest first. */
typedef ARRAY(SortItem) ObstacleList;

static inline const Obstacle *listed_obstacle(const ObstacleList *list, uint32_t index) {
    return (const Obstacle *)list->at[index].item;
}

/* Lists the enabled obstacles whose bounds touch an area of a settled scene, and perhaps others. False when memory runs
 * out. */
bool pc_list_obstacles(Scene *scene, Box2 area, ObstacleList *list);

/* The highest surface among those listed that the filter takes; the oldest's of equals. */
bool pc_ground_at(const ObstacleList *list, const Filter *filter, Vec2 at, Ground *ground);

static inline Filter ground_filter(Layers layers) {
    Filter filter = {layers, NULL, 0, ANY_OPACITY};
    return filter;
}

#endif
