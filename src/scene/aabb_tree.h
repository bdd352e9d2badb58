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

#define MAX_NEARBY_NODES 8

/* Lists a few nodes that between them hold every obstacle that a line within `bounds` may touch. They are as low in the
 * tree as so few can be. Returns how many there are, which is 0 if no obstacle is near. */
uint32_t pc_tree_nodes_near(const AabbTree *tree, Box3 bounds, uint32_t nearby[MAX_NEARBY_NODES]);

/* Whether a line within `bounds` may touch an obstacle. It stops at the first that it finds. */
bool pc_tree_is_near(const AabbTree *tree, Box3 bounds);

/* Goes through the obstacles under a node whose bounds a line may touch, roughly from near to far. */
typedef struct TreeWalk {
    uint32_t stack[TREE_MAX_DEPTH], depth;
} TreeWalk;

static inline void tree_walk_start(TreeWalk *walk, uint32_t node) {
    PC_ASSERT(node != NO_NODE);
    walk->stack[0] = node;
    walk->depth = 1;
}

/* NULL at the end. */
const Obstacle *pc_tree_walk_next(const AabbTree *tree, TreeWalk *walk, const Trace *trace);

/* Both are for the obstacles under `node`. */
void pc_tree_trace(const AabbTree *tree, uint32_t node, Trace *trace, const Filter *filter);
bool pc_tree_blocks(const AabbTree *tree, uint32_t node, const Vec3 *a, const Vec3 *b, const Filter *filter);

#endif
