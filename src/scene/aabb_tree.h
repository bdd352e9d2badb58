/* A balanced tree of bounding boxes. It takes any obstacle anywhere, so it holds whatever does not suit the grid. */
#ifndef PERCEPTION_SCENE_AABB_TREE_H
#define PERCEPTION_SCENE_AABB_TREE_H

#include "scene/obstacle.h"

/* The heights of two siblings differ by at most one, so no tree that fits in memory is deeper than this. */
#define TREE_MAX_DEPTH 64

#define NO_NODE 0

typedef struct TreeNode {
    Box3 bounds;
    union {
        Obstacle *obstacle;   /* of a leaf */
        uint32_t children[2]; /* of a branch */
    } holds;
    uint32_t parent; /* or the next free node; 0 for none */
    uint32_t height; /* 0 for a leaf */
} TreeNode;

/* All zeros is an empty tree. Node 0 is never used. */
typedef struct AabbTree {
    ARRAY(TreeNode) nodes;
    uint32_t root, free_node;
    uint32_t count, see_through; /* of its obstacles */
} AabbTree;

/* Makes room for one more obstacle than it has now. False when memory runs out. */
bool pc_tree_reserve(AabbTree *tree, Allocator *allocator);

/* False when memory runs out. */
bool pc_tree_insert(AabbTree *tree, Allocator *allocator, Obstacle *obstacle);
void pc_tree_remove(AabbTree *tree, const Obstacle *obstacle);

#endif
