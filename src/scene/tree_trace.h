/* Lines through the tree of bounding boxes. */
#ifndef PERCEPTION_SCENE_TREE_TRACE_H
#define PERCEPTION_SCENE_TREE_TRACE_H

#include "scene/aabb_tree.h"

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
