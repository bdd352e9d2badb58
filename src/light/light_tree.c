#include "light/light_tree.h"

#include "base/sort.h"

#define LIGHTS_PER_LEAF 8
#define LIGHT_TREE_DEPTH 32

void pc_light_tree_free(LightTree *tree, Allocator *allocator) {
    ARRAY_FREE(allocator, tree->areas);
    ARRAY_FREE(allocator, tree->nodes);
}

static bool area_is_left_of(const LightArea *a, const LightArea *b) {
    return box2_centre(a->bounds).x < box2_centre(b->bounds).x;
}

static bool area_is_below(const LightArea *a, const LightArea *b) {
    return box2_centre(a->bounds).y < box2_centre(b->bounds).y;
}

DEFINE_SORT(sort_areas_by_x, LightArea, area_is_left_of)
DEFINE_SORT(sort_areas_by_y, LightArea, area_is_below)

static void sort_along_longer_side(LightArea *areas, uint32_t count) {
    Box2 centres = box2_empty();
    for (uint32_t i = 0; i < count; i++) centres = box2_with(centres, box2_centre(areas[i].bounds));
    if (box2_size(centres).x > box2_size(centres).y) {
        sort_areas_by_x(areas, count);
    } else {
        sort_areas_by_y(areas, count);
    }
}

bool pc_light_tree_build(LightTree *tree, Allocator *allocator) {
    const uint32_t count = tree->areas.count;
    uint32_t leaves = 1;
    while (leaves * LIGHTS_PER_LEAF < count) leaves *= 2;
    if (!ARRAY_RESERVE(allocator, tree->nodes, 2 * (size_t)leaves)) return false;
    tree->first_leaf = leaves;
    tree->nodes.count = 2 * leaves;
    for (uint32_t span = leaves * LIGHTS_PER_LEAF; span > LIGHTS_PER_LEAF; span /= 2) {
        for (uint32_t first = 0; first + span / 2 < count; first += span)
            sort_along_longer_side(tree->areas.at + first, count - first < span ? count - first : span);
    }
    for (uint32_t node = 0; node < tree->nodes.count; node++) tree->nodes.at[node] = box2_empty();
    for (uint32_t area_index = 0; area_index < count; area_index++)
        pc_light_tree_move(tree, area_index, tree->areas.at[area_index].bounds);
    return true;
}

void pc_light_tree_move(LightTree *tree, uint32_t area_index, Box2 bounds) {
    PC_ASSERT(area_index < tree->areas.count);
    tree->areas.at[area_index].bounds = bounds;
    for (uint32_t node = tree->first_leaf + area_index / LIGHTS_PER_LEAF; node > 0; node /= 2)
        tree->nodes.at[node] = box2_union(tree->nodes.at[node], bounds);
}

/* It has no branches, since the answer is hard to predict. Without fast paths, every light is tried. */
PC_INLINE bool area_holds(const Box2 *box, Vec2 point) {
    if (!PC_FAST_PATHS) return true;
    return (box->low.x <= point.x) & (point.x <= box->high.x) & (box->low.y <= point.y) & (point.y <= box->high.y);
}

void pc_light_tree_find(const LightTree *tree, Vec2 point, IndexArray *found) {
    PC_ASSERT(found->capacity > tree->areas.count);
    uint32_t stack[LIGHT_TREE_DEPTH] = {1}, count = 0;
    for (uint32_t depth = tree->areas.count > 0; depth > 0;) {
        const uint32_t node = stack[--depth];
        if (node < tree->first_leaf) {
            for (uint32_t child = 2 * node; child <= 2 * node + 1; child++) {
                stack[depth] = child;
                depth += area_holds(&tree->nodes.at[child], point);
            }
            continue;
        }
        const uint32_t first = (node - tree->first_leaf) * LIGHTS_PER_LEAF;
        for (uint32_t area_index = first; area_index < first + LIGHTS_PER_LEAF && area_index < tree->areas.count;
             area_index++) {
            found->at[count] = tree->areas.at[area_index].light;
            count += area_holds(&tree->areas.at[area_index].bounds, point);
        }
    }
    found->count = count;
}
