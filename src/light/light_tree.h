/* Finds the lights whose range may hold a point. It is a complete binary tree of boxes on the ground, with a few lights
 * in each leaf. */
#ifndef PERCEPTION_LIGHT_LIGHT_TREE_H
#define PERCEPTION_LIGHT_LIGHT_TREE_H

#include "base/array.h"
#include "base/vec.h"

/* The square on the ground that a light can reach. */
typedef struct LightArea {
    Box2 bounds;
    uint32_t light; /* the index of its id */
} LightArea;

/* All zeros is an empty tree. */
typedef struct LightTree {
    ARRAY(LightArea) areas; /* the caller fills this, and building puts it in the order of the leaves */
    ARRAY(Box2) nodes;      /* the root is node 1, and the children of node n are 2n and 2n + 1 */
    uint32_t first_leaf;
} LightTree;

void pc_light_tree_free(LightTree *tree, Allocator *allocator);

/* False when memory runs out. */
bool pc_light_tree_build(LightTree *tree, Allocator *allocator);

/* Gives new bounds to one of the areas. Boxes only grow, so many moves make the tree slow. */
void pc_light_tree_move(LightTree *tree, uint32_t area_index, Box2 bounds);

/* Fills `found` with the lights whose area holds the point, in no order. It needs room for one more than there are
 * lights. */
void pc_light_tree_find(const LightTree *tree, Vec2 point, IndexArray *found);

#endif
