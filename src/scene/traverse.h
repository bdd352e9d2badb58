/* The obstacles in an area of a flushed scene, from near to far. */
#ifndef PERCEPTION_SCENE_TRAVERSE_H
#define PERCEPTION_SCENE_TRAVERSE_H

#include "scene/scene.h"
#include "scene/scratch.h"

/* The order depends on the indexes, so it must not show in what a visitor works out. */
typedef struct Visitor {
    Search *search;
    void *user;
    void (*whole)(void *user, const Obstacle *obstacle); /* once per obstacle */
    /* If not NULL, may be given the edges of a wall instead, some more than once. */
    void (*edge)(void *user, const Obstacle *wall, uint32_t edge);
    /* If not NULL, may go through a grid in a way of its own, and says whether it did. */
    bool (*grid)(void *user, const Grid *grid);
} Visitor;

/* False when memory runs out, before anything is visited. */
bool pc_scene_visit(const Scene *scene, SceneScratch *scratch, const Filter *filter, const Visitor *visitor);

/* For a visitor that goes through a grid in a way of its own. */
void pc_visit_grid_cell(SceneScratch *scratch, const Filter *filter, const Visitor *visitor, const Grid *grid,
                        int column, int row);

#endif
