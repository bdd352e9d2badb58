/* The ground: the highest surface at a point. */
#ifndef PERCEPTION_PLACEMENT_GROUND_H
#define PERCEPTION_PLACEMENT_GROUND_H

#include "placement/placement_def.h"
#include "scene/query_box.h"

/* The highest surface among the listed obstacles that the filter takes; the oldest's of equals. Returns its obstacle,
 * or NULL. */
const Obstacle *pc_ground_at(const ObstacleList *list, const Filter *filter, Vec2 at, Ground *ground);

/* The height of the highest such surface that is not above `max_height`, or -HUGE_VAL. A mesh may have several. */
double pc_ground_height_at(const ObstacleList *list, const Filter *filter, Vec2 at, double max_height);

#endif
