/* Reads and writes all that can change in an obstacle: its fields as one copy, and the cells of tiles and terrain one
 * by one. */
#ifndef PERCEPTION_SCENE_OBSTACLE_STATE_H
#define PERCEPTION_SCENE_OBSTACLE_STATE_H

#include "scene/scene.h"

/* Two copies are of the same state if their bytes are equal. */
typedef struct ObstacleState {
    Obstacle fields; /* with zeros for where it is indexed */
    Vec3 position;
    double height;
    Vec2 size; /* a box's; a circle or sphere has its radius in x */
} ObstacleState;

void pc_obstacle_save(const Obstacle *obstacle, ObstacleState *state);

/* Whether the obstacle that the state was taken from is in that state now. */
bool pc_obstacle_is_as_saved(const Scene *scene, const ObstacleState *state);

/* Puts the state back, which may remove the obstacle or bring it back. It needs no memory. */
void pc_obstacle_restore(Scene *scene, const ObstacleState *state);

/* The cells of tiles or terrain, counted row by row. A terrain's are its samples, and a solid tile is 1. */
uint32_t pc_cell_count(const Obstacle *obstacle);
uint32_t pc_cell_number(const Obstacle *obstacle, int column, int row);
double pc_cell_value(const Obstacle *obstacle, uint32_t cell);
void pc_set_cell_value(Scene *scene, Obstacle *obstacle, uint32_t cell, double value);

#endif
