#include "scene/traverse.h"

#include "shape/prism.h"

static void visit_block(const GridBlock *block, uint32_t visit, const Filter *filter, const Visitor *visitor) {
    /* Sifting first, with no branch, lets the obstacles load from memory together. */
    uint32_t fresh = 0;
    for (unsigned lane = 0, first = lowest_bit(block->used); lane < PC_BLOCK; lane++) {
        fresh |= (uint32_t)(block->obstacle[block->used >> lane & 1 ? lane : first]->last_visit != visit) << lane;
    }
    bool by_edge = block->holds_edges && visitor->edge;
    for (uint32_t lanes = fresh & block->used; lanes; lanes &= lanes - 1) {
        unsigned lane = lowest_bit(lanes);
        Obstacle *obstacle = block->obstacle[lane];
        if (!filter_accepts(filter, obstacle)) continue;
        if (by_edge) {
            if (prism_edge_count((const Prism *)obstacle_shape(obstacle)) == 1) obstacle->last_visit = visit;
            visitor->edge(visitor->context, obstacle, block->edge[lane]);
        } else if (obstacle->last_visit != visit) {
            obstacle->last_visit = visit;
            if (search_wants(visitor->search, obstacle_shape(obstacle)->bounds))
                visitor->whole(visitor->context, obstacle);
        }
    }
}

static void visit_grid(const Grid *grid, uint32_t visit, const Filter *filter, const Visitor *visitor) {
    CellSearch walk;
    CellRect cell;
    pc_cell_search_start(&walk, &grid->cells, visitor->search, 1);
    while (pc_cell_search_next(&walk, &cell)) {
        for (uint32_t at = *grid_head(grid, cell.first_column, cell.first_row); at; at = grid->blocks.at[at].next) {
            visit_block(&grid->blocks.at[at], visit, filter, visitor);
        }
    }
}

static void visit_tree(const AabbTree *tree, const Filter *filter, const Visitor *visitor) {
    const TreeNode *nodes = tree->nodes.at;
    Vec2 from = visitor->search->from;
    uint32_t stack[TREE_MAX_DEPTH], depth = 0;
    stack[depth++] = tree->root;
    while (depth > 0) {
        const TreeNode *node = &nodes[stack[--depth]];
        if (!search_wants(visitor->search, node->bounds)) continue;
        if (node->height == 0) {
            if (filter_accepts(filter, node->holds.obstacle)) visitor->whole(visitor->context, node->holds.obstacle);
            continue;
        }
        const uint32_t *children = node->holds.children;
        int nearer = box2_distance_squared(nodes[children[1]].bounds, from) <
                     box2_distance_squared(nodes[children[0]].bounds, from);
        stack[depth++] = children[!nearer];
        stack[depth++] = children[nearer];
    }
}

void pc_scene_visit(Scene *scene, const Filter *filter, const Visitor *visitor) {
    if (++scene->visits == 0) {
        for (uint32_t rank = 0; rank < scene->obstacles.count; rank++) scene->obstacles.at[rank]->last_visit = 0;
        scene->visits = 1;
    }
    /* The tree first: what is too large for the grid, such as a tile map, usually hides the most. */
    if (scene->tree.count > 0) visit_tree(&scene->tree, filter, visitor);
    for (const Grid *grid = scene->grids; grid < scene->grids + 2; grid++) {
        if (grid->count == 0 || (visitor->grid && visitor->grid(visitor->context, grid))) continue;
        visit_grid(grid, scene->visits, filter, visitor);
    }
}
