#include "scene/traverse.h"

#include "shape/prism.h"

typedef struct Traversal {
    SceneScratch *scratch;
    const Filter *filter;
    const Visitor *visitor;
} Traversal;

static void visit_block(const Traversal *traversal, const Grid *grid, const GridBlock *block) {
    const Visitor *visitor = traversal->visitor;
    SceneScratch *scratch = traversal->scratch;
    bool by_edge = block->holds_edges && visitor->edge;
    for (uint32_t lanes = block->used; lanes; lanes &= lanes - 1) {
        unsigned lane = lowest_bit(lanes);
        if (scratch->last_visits.at[block->obstacle[lane]] == scratch->visit) continue;
        const Obstacle *obstacle = lane_obstacle(grid, block, lane);
        /* A wall of several edges has to be visited again for its others. */
        if (!by_edge || prism_edge_count((const Prism *)obstacle_shape(obstacle)) == 1)
            visit_once(scratch, obstacle->id.index);
        if (!filter_accepts(traversal->filter, obstacle)) continue;
        if (by_edge) {
            visitor->edge(visitor->user, obstacle, block->edge[lane]);
        } else if (search_wants(visitor->search, obstacle_shape(obstacle)->bounds)) {
            visitor->whole(visitor->user, obstacle);
        }
    }
}

static void visit_grid_cell(const Traversal *traversal, const Grid *grid, int column, int row) {
    for (uint32_t at = grid->heads.at[grid_cell(grid, column, row)]; at; at = grid->blocks.at[at].next)
        visit_block(traversal, grid, &grid->blocks.at[at]);
}

void pc_visit_grid_cell(SceneScratch *scratch, const Filter *filter, const Visitor *visitor, const Grid *grid,
                        int column, int row) {
    const Traversal traversal = {scratch, filter, visitor};
    visit_grid_cell(&traversal, grid, column, row);
}

static void visit_grid(const Traversal *traversal, const Grid *grid) {
    CellSearch walk;
    CellRect cell;
    pc_cell_search_start(&walk, &grid->cells, traversal->visitor->search, 1);
    while (pc_cell_search_next(&walk, &cell)) visit_grid_cell(traversal, grid, cell.first_column, cell.first_row);
}

static void visit_tree(const AabbTree *tree, const Filter *filter, const Visitor *visitor) {
    const TreeNode *nodes = tree->nodes.at;
    Vec2 from = visitor->search->from;
    uint32_t stack[TREE_MAX_DEPTH], depth = 0;
    stack[depth++] = tree->root;
    while (depth > 0) {
        const TreeNode *node = &nodes[stack[--depth]];
        if (!search_wants(visitor->search, node->bounds.area)) continue;
        if (node->height == 0) {
            if (filter_accepts(filter, node->holds.obstacle)) visitor->whole(visitor->user, node->holds.obstacle);
            continue;
        }
        const uint32_t *children = node->holds.children;
        int nearer = box2_distance_squared(nodes[children[1]].bounds.area, from) <
                     box2_distance_squared(nodes[children[0]].bounds.area, from);
        stack[depth++] = children[!nearer];
        stack[depth++] = children[nearer];
    }
}

/* Gives the traversal a number that no obstacle has been marked with. */
static bool begin_visit(const Scene *scene, SceneScratch *scratch) {
    IndexArray *marks = &scratch->last_visits;
    if (!ARRAY_RESERVE(scratch->allocator, *marks, scene->pool.ids.slots.count)) return false;
    if (++scratch->visit == 0) {
        marks->count = 0;
        scratch->visit = 1;
    }
    while (marks->count < scene->pool.ids.slots.count) ARRAY_PUT(*marks, 0);
    return true;
}

bool pc_scene_visit(const Scene *scene, SceneScratch *scratch, const Filter *filter, const Visitor *visitor) {
    PC_ASSERT(scene_is_flushed(scene));
    if (!begin_visit(scene, scratch)) return false;
    Traversal traversal = {scratch, filter, visitor};
    /* The tree first: what is too large for a grid, such as a tile map, usually hides the most. */
    if (scene->tree.count > 0) visit_tree(&scene->tree, filter, visitor);
    for (uint32_t i = 0; i < scene->grid_count; i++) {
        const Grid *grid = scene->grids[i];
        if (!scene_grid_is_near(scene, grid, visitor->search->area, 0) ||
            (visitor->grid && visitor->grid(visitor->user, grid)))
            continue;
        visit_grid(&traversal, grid);
    }
    return true;
}
