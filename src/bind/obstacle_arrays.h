/* Reads back the arrays that an obstacle was made from. Each function pushes a new table. */
#ifndef PERCEPTION_BIND_OBSTACLE_ARRAYS_H
#define PERCEPTION_BIND_OBSTACLE_ARRAYS_H

#include "bind/world.h"

void pc_push_points(Call call, const WorldObject *owner, const ObstacleDef *def);
void pc_push_vertices(Call call, const WorldObject *owner, const ObstacleDef *def);
void pc_push_triangles(Call call, const WorldObject *owner, const ObstacleDef *def);

/* The rows of tiles or of terrain. */
void pc_push_grid_rows(Call call, const WorldObject *owner, const ObstacleDef *def);

#endif
