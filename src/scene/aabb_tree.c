#include "scene/aabb_tree.h"

static uint32_t take_node(AabbTree *tree) {
    uint32_t node = tree->free_node;
    if (!node) return tree->nodes.count++;
    tree->free_node = tree->nodes.at[node].parent;
    return node;
}

static void release_node(AabbTree *tree, uint32_t node) {
    tree->nodes.at[node].parent = tree->free_node;
    tree->free_node = node;
}

static void join_nodes(TreeNode *nodes, uint32_t parent, uint32_t a, uint32_t b) {
    nodes[parent].holds.children[0] = a;
    nodes[parent].holds.children[1] = b;
    nodes[parent].bounds = box3_union(nodes[a].bounds, nodes[b].bounds);
    nodes[parent].height = 1 + (nodes[a].height > nodes[b].height ? nodes[a].height : nodes[b].height);
    nodes[a].parent = nodes[b].parent = parent;
}

static void replace_child(AabbTree *tree, uint32_t parent, uint32_t old_child, uint32_t new_child) {
    tree->nodes.at[new_child].parent = parent;
    if (parent) {
        uint32_t *children = tree->nodes.at[parent].holds.children;
        children[children[1] == old_child] = new_child;
    } else {
        tree->root = new_child;
    }
}

static int taller_side(const TreeNode *nodes, uint32_t node) {
    return nodes[nodes[node].holds.children[1]].height > nodes[nodes[node].holds.children[0]].height;
}

/* Mends bounds and balance from `node` up. Where one child is two taller, its taller child swaps with the short one. */
static void refit_upward(AabbTree *tree, uint32_t node) {
    TreeNode *nodes = tree->nodes.at;
    for (; node; node = nodes[node].parent) {
        int side = taller_side(nodes, node);
        uint32_t tall = nodes[node].holds.children[side], other = nodes[node].holds.children[!side];
        if (nodes[tall].height > nodes[other].height + 1) {
            side = taller_side(nodes, tall);
            uint32_t promoted = nodes[tall].holds.children[side];
            join_nodes(nodes, tall, nodes[tall].holds.children[!side], other);
            other = promoted;
        }
        join_nodes(nodes, node, tall, other);
    }
}

static double half_perimeter(Box2 box) { return box2_size(box).x + box2_size(box).y; }

/* What it costs to put `bounds` under a node: its growth, with nearness to settle the case of no growth. */
static double cost_under(const TreeNode *node, Box2 bounds) {
    Vec2 apart = v2_sub(box2_centre(node->bounds.area), box2_centre(bounds));
    return half_perimeter(box2_union(node->bounds.area, bounds)) - half_perimeter(node->bounds.area) +
           (fabs(apart.x) + fabs(apart.y)) / 8;
}

bool pc_tree_reserve(AabbTree *tree, Allocator *allocator) {
    return ARRAY_RESERVE(allocator, tree->nodes, 2 * (size_t)tree->count + 3);
}

bool pc_tree_insert(AabbTree *tree, Allocator *allocator, Obstacle *obstacle) {
    if (!pc_tree_reserve(tree, allocator)) return false;
    if (tree->nodes.count == 0) tree->nodes.count = 1;
    TreeNode *nodes = tree->nodes.at;
    const Shape *shape = obstacle_shape(obstacle);
    Box2 bounds = shape->bounds;
    tree->see_through += is_see_through(obstacle);
    uint32_t leaf = obstacle->indexed_at.node = take_node(tree);
    nodes[leaf].bounds = box3(bounds, shape_bottom(shape), shape_top(shape));
    nodes[leaf].holds.obstacle = obstacle;
    nodes[leaf].height = 0;
    if (tree->count++ == 0) {
        replace_child(tree, 0, 0, leaf);
        return true;
    }

    uint32_t sibling = tree->root;
    while (nodes[sibling].height > 0) {
        const uint32_t *children = nodes[sibling].holds.children;
        sibling = children[cost_under(&nodes[children[1]], bounds) < cost_under(&nodes[children[0]], bounds)];
    }
    uint32_t branch = take_node(tree);
    replace_child(tree, nodes[sibling].parent, sibling, branch);
    join_nodes(nodes, branch, sibling, leaf);
    refit_upward(tree, nodes[branch].parent);
    return true;
}

void pc_tree_remove(AabbTree *tree, const Obstacle *obstacle) {
    TreeNode *nodes = tree->nodes.at;
    uint32_t leaf = obstacle->indexed_at.node, branch = nodes[leaf].parent;
    release_node(tree, leaf);
    tree->count--;
    tree->see_through -= is_see_through(obstacle);
    if (!branch) {
        tree->root = 0;
        return;
    }
    uint32_t above = nodes[branch].parent;
    replace_child(tree, above, branch, nodes[branch].holds.children[nodes[branch].holds.children[0] == leaf]);
    release_node(tree, branch);
    refit_upward(tree, above);
}
