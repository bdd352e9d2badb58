#include "sight/target_tree.h"

#include "sight/observer_classes.h"

#define TARGETS_PER_LEAF 8

void pc_target_tree_free(TargetTree *tree, Allocator *allocator) {
    ARRAY_FREE(allocator, tree->targets);
    ARRAY_FREE(allocator, tree->nodes);
}

PC_INLINE double coordinate_of(const TreeTarget *target, bool is_y) { return is_y ? target->eye.y : target->eye.x; }

static bool is_left_of(const TreeTarget *a, const TreeTarget *b) { return a->eye.x < b->eye.x; }
static bool is_below(const TreeTarget *a, const TreeTarget *b) { return a->eye.y < b->eye.y; }

DEFINE_SORT(sort_by_x, TreeTarget, is_left_of)
DEFINE_SORT(sort_by_y, TreeTarget, is_below)

/* Quickselect: leaves no target before the middle with a greater coordinate than one after. If its pivots keep turning
 * out badly, it sorts what is left instead. */
static void split_at_middle(TreeTarget *targets, int count, bool is_y) {
    int low = 0, high = count - 1;
    for (int tries = 0; low < high && tries < 64; tries++) {
        double pivot = coordinate_of(&targets[count / 2], is_y);
        int i = low, j = high;
        while (i <= j) {
            while (coordinate_of(&targets[i], is_y) < pivot) i++;
            while (coordinate_of(&targets[j], is_y) > pivot) j--;
            if (i > j) break;
            TreeTarget swapped = targets[i];
            targets[i++] = targets[j];
            targets[j--] = swapped;
        }
        if (j < count / 2) low = i;
        if (count / 2 < i) high = j;
    }
    if (low < high) (is_y ? sort_by_y : sort_by_x)(targets + low, (size_t)(high - low) + 1);
}

static void build_node(TargetTree *tree, const Agent *rows, size_t number, TreeTarget *targets, uint32_t count) {
    TargetNode *node = &tree->nodes.at[number];
    PC_ASSERT(number < tree->nodes.capacity);
    node->bounds = box3_empty();
    node->largest_extent = 0;
    for (uint32_t i = 0; i < count; i++)
        node->bounds = box3_union(node->bounds, box3_spanning(&targets[i].eye, &targets[i].eye));
    if (count <= TARGETS_PER_LEAF) {
        for (uint32_t i = 0; i < count; i++)
            node->largest_extent = maximum(node->largest_extent, rows[targets[i].row].extent);
        return;
    }
    Vec2 size = box2_size(node->bounds.area);
    split_at_middle(targets, (int)count, size.y > size.x);
    build_node(tree, rows, 2 * number, targets, count / 2);
    build_node(tree, rows, 2 * number + 1, targets + count / 2, count - count / 2);
    node->largest_extent =
        maximum(tree->nodes.at[2 * number].largest_extent, tree->nodes.at[2 * number + 1].largest_extent);
}

bool pc_build_target_tree(TargetTree *tree, Allocator *allocator, const AgentTable *agents, const uint32_t *members,
                          uint32_t count) {
    PC_ASSERT(count > 0);
    size_t leaves = 1;
    while (leaves * TARGETS_PER_LEAF < count) leaves *= 2;
    if (!ARRAY_RESERVE(allocator, tree->targets, count) || !ARRAY_RESERVE(allocator, tree->nodes, 2 * leaves))
        return false;
    tree->targets.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        TreeTarget target = {agents->rows.at[members[i]].eye, members[i]};
        if (agents->rows.at[members[i]].visibility > 0) ARRAY_PUT(tree->targets, target);
    }
    build_node(tree, agents->rows.at, 1, tree->targets.at, tree->targets.count);
    tree->is_built = true;
    return true;
}

typedef struct TreeSearch {
    const TargetTree *tree;
    const Agent *rows, *observer;
    SortItem last;
    uint32_t wanted, count;
    SortItem *found; /* once it is full, a heap of negated items, so that the furthest is first */
} TreeSearch;

static SortItem negated(SortItem item) { return sort_item(-item.key, ~item.serial, NULL); }

/* It rounds as the distance to a target in the box does, so it is never more than that. */
static double least_distance_squared(const Box3 *box, Vec3 eye) {
    Vec3 nearest = v3(clamped(eye.x, box->area.low.x, box->area.high.x),
                      clamped(eye.y, box->area.low.y, box->area.high.y), clamped(eye.z, box->bottom, box->top));
    Vec3 offset = v3_sub(nearest, eye);
    return v3_dot(offset, offset);
}

/* Whether a ball may reach into one of the observer's cull cones. */
static bool may_see_ball(const Agent *observer, Vec3 centre, double radius) {
    const Vision *vision = observer->vision;
    Vec3 offset = v3_sub(centre, observer->eye);
    double along = v3_dot(offset, observer->forward), across = v3_length(v3_cross(offset, observer->forward));
    radius = radius * (1 + 1e-6) + 4 * PC_SURFACE_EPSILON * v3_max_abs(centre) + 1e-15;
    for (uint32_t i = 0; i <= vision->cull_cone_count; i++) {
        const CullCone *cone = i < vision->cull_cone_count ? &vision->cull_cones[i] : &vision->lose_cone;
        double range = cone->range + radius;
        if (squared_range_to(vision, offset) <= range * range && across * cone->cosine - along * cone->sine <= radius)
            return true;
    }
    return false;
}

static void search_leaf(TreeSearch *search, const TreeTarget *targets, uint32_t count) {
    for (const TreeTarget *target = targets; target < targets + count; target++) {
        Vec3 offset = v3_sub(target->eye, search->observer->eye);
        SortItem item = sort_item(v3_dot(offset, offset), target->row, NULL), heap_item = negated(item);
        bool is_full = search->count == search->wanted;
        if (!sort_item_precedes(&search->last, &item) ||
            (is_full && !sort_item_precedes(&search->found[0], &heap_item)))
            continue;
        const Agent *agent = &search->rows[target->row];
        if (agent == search->observer || !looks_for(search->observer, agent) ||
            !may_see_ball(search->observer, agent->eye, agent->extent))
            continue;
        search->found[is_full ? 0 : search->count++] = heap_item;
        if (is_full) sift_down(search->found, search->count, 0);
        if (!is_full && search->count == search->wanted) make_heap(search->found, search->count);
    }
}

static void search_node(TreeSearch *search, size_t number, const TreeTarget *targets, uint32_t count, double least) {
    if (search->count == search->wanted && least > -search->found[0].key) return;
    const TargetNode *nodes = search->tree->nodes.at;
    const Box3 *box = &nodes[number].bounds;
    Vec3 centre = v2_at_height(box2_centre(box->area), (box->bottom + box->top) / 2);
    double radius = v3_length(v2_at_height(box2_size(box->area), box->top - box->bottom)) / 2;
    if (!may_see_ball(search->observer, centre, radius + nodes[number].largest_extent)) return;
    if (count <= TARGETS_PER_LEAF) {
        search_leaf(search, targets, count);
        return;
    }
    const double distances[] = {least_distance_squared(&nodes[2 * number].bounds, search->observer->eye),
                                least_distance_squared(&nodes[2 * number + 1].bounds, search->observer->eye)};
    for (size_t turn = 0; turn < 2; turn++) {
        size_t side = turn ^ (distances[1] < distances[0]);
        search_node(search, 2 * number + side, targets + (side ? count / 2 : 0), side ? count - count / 2 : count / 2,
                    distances[side]);
    }
}

uint32_t pc_find_nearest_targets(const TargetTree *tree, const AgentTable *agents, const Agent *observer, SortItem last,
                                 uint32_t wanted, SortItem *nearest) {
    PC_ASSERT(tree->is_built && wanted > 0);
    TreeSearch search = {tree, agents->rows.at, observer, last, wanted, 0, nearest};
    if (tree->targets.count > 0) search_node(&search, 1, tree->targets.at, tree->targets.count, 0);
    for (uint32_t i = 0; i < search.count; i++) nearest[i] = negated(nearest[i]);
    return search.count;
}
