/* The obstacles in an area of a settled scene, from near to far. */
#ifndef PERCEPTION_SCENE_TRAVERSE_H
#define PERCEPTION_SCENE_TRAVERSE_H

#include "scene/scene.h"

/* The order depends on the indexes, so it must not show in what a visitor works out. */
typedef struct Visitor {
    Search *search;
    void *context;
    void (*whole)(void *context, const Obstacle *obstacle); /* once an obstacle */
    /* If not NULL, may be given the edges of a wall in its stead, some more than once. */
    void (*edge)(void *context, const Obstacle *wall, uint32_t edge);
    /* If not NULL, may go through a grid in a way of its own, and says whether it did. */
    bool (*grid)(void *context, const Grid *grid);
} Visitor;

void pc_scene_visit(Scene *scene, const Filter *filter, const Visitor *visitor);

#endif
