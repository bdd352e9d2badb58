#include "scene/tree_trace.h"

#include "shape/prism.h"
#include "shape/terrain/block_test.h"
#include "shape/terrain/terrain.h"
#include "shape/tile_lines.h"

#define MAX_EDGES_TO_CHECK 64

/* A wall around a whole level has bounds that hold every line, although its edges are near few. */
static bool has_no_edge_in(const Obstacle *obstacle, Box2 area) {
    const Prism *wall = (const Prism *)obstacle_shape(obstacle);
    if (!PC_FAST_PATHS || obstacle_kind(obstacle) != SHAPE_WALL || prism_edge_count(wall) > MAX_EDGES_TO_CHECK)
        return false;
    for (uint32_t edge = 0; edge < prism_edge_count(wall); edge++) {
        if (box2_overlaps(area, box2_spanning(prism_corners(wall)[edge], prism_edge_end(wall, edge)))) return false;
    }
    return true;
}

static bool node_is_near(const TreeNode *node, Box3 bounds, double largest) {
    double tolerance = PC_SURFACE_EPSILON * maximum(largest, box2_max_abs(node->bounds.area));
    return box3_overlaps(box3_grown(node->bounds, 4 * tolerance), bounds) &&
           !(node->height == 0 && has_no_edge_in(node->holds.obstacle, box2_grown(bounds.area, 4 * tolerance)));
}

uint32_t pc_tree_nodes_near(const AabbTree *tree, Box3 bounds, uint32_t nearby[MAX_NEARBY_NODES]) {
    PC_ASSERT(tree->count > 0);
    const TreeNode *nodes = tree->nodes.at;
    const double largest = box3_max_abs(bounds);
    uint32_t count = node_is_near(&nodes[tree->root], bounds, largest);
    nearby[0] = tree->root;
    /* Each branch is replaced by those of its children that are near, for as long as there is room. */
    for (uint32_t at = 0; at < count;) {
        if (nodes[nearby[at]].height == 0 || count == MAX_NEARBY_NODES) {
            at++;
            continue;
        }
        const uint32_t *children = nodes[nearby[at]].holds.children;
        nearby[at] = nearby[--count];
        for (int side = 0; side < 2; side++) {
            if (node_is_near(&nodes[children[side]], bounds, largest)) nearby[count++] = children[side];
        }
    }
    return count;
}

static bool is_terrain_under(const Obstacle *obstacle, Box3 bounds) {
    return PC_FAST_PATHS && obstacle_kind(obstacle) == SHAPE_TERRAIN &&
           pc_terrain_is_under((const Terrain *)obstacle_shape(obstacle), bounds);
}

bool pc_tree_is_near(const AabbTree *tree, Box3 bounds) {
    const double largest = box3_max_abs(bounds);
    TreeWalk walk;
    if (tree->count == 0) return false;
    for (tree_walk_start(&walk, tree->root); walk.depth > 0;) {
        const TreeNode *node = &tree->nodes.at[walk.stack[--walk.depth]];
        if (!node_is_near(node, bounds, largest)) continue;
        if (node->height == 0 && is_terrain_under(node->holds.obstacle, bounds)) continue;
        if (node->height == 0) return true;
        walk.stack[walk.depth++] = node->holds.children[0];
        walk.stack[walk.depth++] = node->holds.children[1];
    }
    return false;
}

/* Separating axes: the three of the box, and the one across the line on the ground. */
static bool line_may_touch(const Trace *trace, Box3 box) {
    Vec3 end = trace_point(trace, trace->limit);
    box = box3_grown(box, 4 * trace_tolerance(trace, box2_max_abs(box.area)));
    /* A ray's end is rounded at its own size, which its tolerance does not cover. */
    box.top += PC_SURFACE_EPSILON * fabs(end.z);
    box.bottom -= PC_SURFACE_EPSILON * fabs(end.z);
    if (!box3_overlaps(box, box3_spanning(&trace->from, &end))) return false;
    Vec2 step = v3_xy(trace->step), size = box2_size(box.area);
    return 2 * fabs(v2_cross(step, v2_sub(box2_centre(box.area), v3_xy(trace->from)))) <=
           fabs(step.x) * size.y + fabs(step.y) * size.x;
}

const Obstacle *pc_tree_walk_next(const AabbTree *tree, TreeWalk *walk, const Trace *trace) {
    const TreeNode *nodes = tree->nodes.at;
    while (walk->depth > 0) {
        const TreeNode *node = &nodes[walk->stack[--walk->depth]];
        if (!line_may_touch(trace, node->bounds)) continue;
        if (node->height == 0) return node->holds.obstacle;
        const uint32_t *children = node->holds.children;
        Vec2 apart = v2_sub(box2_centre(nodes[children[1]].bounds.area), box2_centre(nodes[children[0]].bounds.area));
        int nearer = v2_dot(apart, v3_xy(trace->step)) < 0;
        PC_ASSERT(walk->depth + 2 <= TREE_MAX_DEPTH);
        walk->stack[walk->depth++] = children[!nearer];
        walk->stack[walk->depth++] = children[nearer];
    }
    return NULL;
}

/* A lone obstacle is usually the terrain or mesh that the whole level is on, and its own test culls as well as the
 * tree's. NULL if the node is a branch, or the obstacle is neither. */
static const Obstacle *lone_surface(const AabbTree *tree, uint32_t node) {
    const Obstacle *lone = tree->nodes.at[node].height == 0 ? tree->nodes.at[node].holds.obstacle : NULL;
    return PC_FAST_PATHS && lone && obstacle_shape(lone)->type->faces ? lone : NULL;
}

void pc_tree_trace(const AabbTree *tree, uint32_t node, Trace *trace, const Filter *filter) {
    const Obstacle *obstacle = lone_surface(tree, node);
    if (obstacle) {
        obstacle_trace(obstacle, trace, filter);
        return;
    }
    TreeWalk walk;
    tree_walk_start(&walk, node);
    while (!trace->done && (obstacle = pc_tree_walk_next(tree, &walk, trace)) != NULL)
        obstacle_trace(obstacle, trace, filter);
}

bool pc_tree_blocks(const AabbTree *tree, uint32_t node, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    const Obstacle *lone = lone_surface(tree, node);
    if (lone && obstacle_kind(lone) == SHAPE_TERRAIN && filter_accepts(filter, lone)) {
        Occlusion occlusion = pc_terrain_test_fast((const Terrain *)obstacle_shape(lone), a, b);
        if (occlusion != OCCLUSION_UNKNOWN) return occlusion == OCCLUSION_BLOCKED;
    }
    const Obstacle *leaf = tree->nodes.at[node].height == 0 ? tree->nodes.at[node].holds.obstacle : NULL;
    if (PC_FAST_PATHS && leaf && obstacle_kind(leaf) == SHAPE_TILES && filter_accepts(filter, leaf)) {
        Occlusion occlusion = pc_tiles_test_fast((const Tiles *)obstacle_shape(leaf), a, b);
        if (occlusion != OCCLUSION_UNKNOWN) return occlusion == OCCLUSION_BLOCKED;
    }
    Trace trace;
    trace_symmetric(&trace, TRACE_ANY, a, b);
    pc_tree_trace(tree, node, &trace, filter);
    return trace.found;
}
