/* A k-d tree over one set of targets, for observers whose nearest targets are far away. The grid would have to search
 * all the ground between. A tree is built only in an update that needs it. */
#ifndef PERCEPTION_SIGHT_TARGET_TREE_H
#define PERCEPTION_SIGHT_TARGET_TREE_H

#include "agent/agent_table.h"
#include "base/sort.h"

typedef struct TreeTarget {
    Vec3 eye;
    uint32_t row;
} TreeTarget;

/* Node 1 is the root, and node n has the children 2n and 2n + 1, which each take half of its targets. */
typedef struct TargetNode {
    Box3 bounds; /* of its targets' eyes */
    double largest_extent;
} TargetNode;

/* All zeros is a tree that is not built. */
typedef struct TargetTree {
    bool is_built;
    uint32_t requests; /* in this update; a few searches do not repay the building */
    ARRAY(TreeTarget) targets;
    ARRAY(TargetNode) nodes;
} TargetTree;

void pc_target_tree_free(TargetTree *tree, Allocator *allocator);

/* False when memory runs out. */
bool pc_build_target_tree(TargetTree *tree, Allocator *allocator, const AgentTable *agents, const uint32_t *members,
                          uint32_t count);

/* Targets are ordered by their squared distance from the observer's eye as the key, and their row as the serial. Fills
 * `nearest`, in no order, with the first `wanted` after `last` that the observer looks for, leaving out some that it
 * cannot see. Returns how many there are. */
uint32_t pc_find_nearest_targets(const TargetTree *tree, const AgentTable *agents, const Agent *observer, SortItem last,
                                 uint32_t wanted, SortItem *nearest);

#endif
