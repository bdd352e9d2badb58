#include "scene/scene.h"

#include "base/sample_bounds.h"
#include "shape/prism.h"

/* Obstacle.index_kind. A grid's is IN_GRID plus its number. */
enum { NOT_INDEXED, IN_TREE, IN_GRID };

#define ENTRIES_PER_CELL 4.5 /* on average over the bulk of a level; measured best on Freedoom's */
#define MOVES_PER_FLUSH 32

void pc_scene_init(Scene *scene, Allocator *allocator, Axes axes) {
    PC_ZERO(*scene);
    scene->allocator = allocator;
    scene->axes = axes;
    scene->extent = box2_empty();
}

void pc_scene_free(Scene *scene) {
    pc_obstacle_pool_free(&scene->pool, scene->allocator);
    ARRAY_FREE(scene->allocator, scene->tree.nodes);
    ARRAY_FREE(scene->allocator, scene->layer_counts);
    for (int i = 0; i < MAX_GRIDS; i++) pc_grid_free(&scene->grids[i], scene->allocator);
}

static uint32_t entries_of(const Obstacle *obstacle) {
    return obstacle_kind(obstacle) == SHAPE_WALL ? prism_edge_count((const Prism *)obstacle_shape(obstacle)) : 1;
}

/* `change` is 1 or -1. */
static void count_obstacle(Scene *scene, const Obstacle *obstacle, int change) {
    PC_ASSERT(obstacle->layer < scene->layer_counts.count);
    scene->entry_count += (uint64_t)(change * (int64_t)entries_of(obstacle));
    scene->layer_counts.at[obstacle->layer] += (uint32_t)change;
    scene->layer_bit_counts[obstacle->layer % LAYER_BIT_COUNT] += (uint32_t)change;
    if (obstacle_shape(obstacle)->type->faces) scene->surface_count += (uint32_t)change;
}

bool pc_scene_reserve_layer(Scene *scene, uint32_t layer) {
    if (!ARRAY_RESERVE(scene->allocator, scene->layer_counts, (size_t)layer + 1)) return false;
    while (scene->layer_counts.count <= layer) ARRAY_PUT(scene->layer_counts, 0);
    return true;
}

void pc_scene_add(Scene *scene, Obstacle *obstacle) {
    obstacle->serial = scene->next_serial++;
    count_obstacle(scene, obstacle, 1);
    pc_scene_update_transform(scene, obstacle);
}

void pc_scene_remove(Scene *scene, Obstacle *obstacle) {
    pc_scene_mark_dirty(scene, obstacle);
    count_obstacle(scene, obstacle, -1);
    pc_obstacle_pool_remove(&scene->pool, obstacle);
}

void pc_scene_set_layer(Scene *scene, Obstacle *obstacle, uint32_t layer) {
    pc_scene_mark_dirty(scene, obstacle);
    count_obstacle(scene, obstacle, -1);
    obstacle->layer = layer;
    count_obstacle(scene, obstacle, 1);
}

void pc_scene_mark_dirty(Scene *scene, Obstacle *obstacle) {
    PC_ASSERT(!obstacle->removed);
    if (!obstacle_is_indexed(&scene->pool, obstacle)) return;
    if (obstacle->index_kind == IN_TREE) pc_tree_remove(&scene->tree, obstacle);
    if (obstacle->index_kind >= IN_GRID) pc_grid_remove(&scene->grids[obstacle->index_kind - IN_GRID], obstacle);
    obstacle->index_kind = NOT_INDEXED;
    pc_obstacle_pool_unindex(&scene->pool, obstacle);
}

void pc_scene_update_transform(const Scene *scene, Obstacle *obstacle) {
    PC_ASSERT(!obstacle_is_indexed(&scene->pool, obstacle));
    Shape *shape = obstacle_shape(obstacle);
    bool is_round = shape->type->kind == SHAPE_CIRCLE || shape->type->kind == SHAPE_SPHERE;
    shape->type->set_transform(shape, is_round ? v2(1, 0) : axes_rotation(scene->axes, obstacle->heading));
}

static uint32_t count_of_layer(const Scene *scene, uint32_t layer) {
    return layer < scene->layer_counts.count ? scene->layer_counts.at[layer] : 0;
}

bool pc_scene_has_layer(const Scene *scene, const Layers *layers) {
    for (uint32_t i = 0; i < layers->count; i++) {
        if (count_of_layer(scene, layers->ids[i]) > 0) return true;
    }
    return !layers->limited && scene->pool.count > 0;
}

LayerBits pc_scene_bits_outside(const Scene *scene, const Layers *layers) {
    unsigned bits = layers->limited ? BODY_BIT - 1 : 0;
    for (uint32_t i = 0; i < layers->count; i++) {
        uint32_t bit = layers->ids[i] % LAYER_BIT_COUNT;
        if (count_of_layer(scene, layers->ids[i]) == scene->layer_bit_counts[bit]) bits &= ~(1u << bit);
    }
    return (LayerBits)bits;
}

/* False when memory runs out. */
static bool index_obstacle(Scene *scene, Obstacle *obstacle) {
    if (!obstacle->enabled) return true;
    /* A terrain is under everything, and a lone obstacle is everything: a line would pay for a walk only to find it. */
    bool suits_grid = obstacle_kind(obstacle) != SHAPE_TERRAIN && scene->entry_count > 1;
    if (suits_grid && pc_grid_insert(&scene->grids[scene->current_grid], scene->allocator, obstacle)) {
        obstacle->index_kind = (uint8_t)(IN_GRID + scene->current_grid);
        return true;
    }
    if (!pc_tree_insert(&scene->tree, scene->allocator, obstacle)) return false;
    obstacle->index_kind = IN_TREE;
    return true;
}

/* The bounds of one of the entries that an obstacle would make. */
static Box2 sample_entry(const Obstacle *obstacle, uint32_t sample) {
    if (obstacle_kind(obstacle) != SHAPE_WALL) return obstacle_shape(obstacle)->bounds;
    const Prism *wall = (const Prism *)obstacle_shape(obstacle);
    uint32_t edge = sample_index(sample, prism_edge_count(wall));
    return box2_spanning(prism_corners(wall)[edge], prism_edge_end(wall, edge));
}

/* Starts a new grid, sized for the bulk of the level and reaching as far again on each side. */
static void start_new_grid(Scene *scene) {
    PointSample sample;
    double sizes[SAMPLE_SIZE];
    sample.count = 0;
    for (uint32_t i = 0; i < SAMPLE_SIZE; i++) {
        Box2 entry = sample_entry(pool_obstacle(&scene->pool, sample_index(i, scene->pool.count)), i);
        sample_add(&sample, box2_centre(entry));
        sizes[i] = v2_max_abs(box2_size(entry));
    }
    sort_numbers(sizes, SAMPLE_SIZE);
    Box2 bulk = sample_bounds(&sample);

    /* Cells are no smaller than a usual entry, than rounding allows, or than their count allows. */
    double side = maximum(cell_side_for(bulk, (double)scene->entry_count / ENTRIES_PER_CELL), sizes[SAMPLE_SIZE / 2]);
    side = maximum(side, maximum(box2_max_abs(bulk) / 1e8, PC_MIN_CELL_SIZE));
    side = maximum(side, v2_max_abs(box2_size(bulk)) * 4 / GRID_MAX_SIDE);
    Vec2 reach = v2_add(box2_size(bulk), v2(4 * side, 4 * side));
    Box2 area = box2_intersection(box2(v2_sub(bulk.low, reach), v2_add(bulk.high, reach)), scene->extent);

    scene->entry_count_at_layout = scene->entry_count;
    if (pc_grid_lay_out(&scene->grids[!scene->current_grid], scene->allocator, &scene->pool, box2_grown(area, side),
                        side))
        scene->current_grid = !scene->current_grid;
    scene->left_to_move = scene->pool.indexed_count + 1;
}

static bool has_outgrown_grid(const Scene *scene) {
    if (scene->left_to_move > 0 || scene->pool.count == 0) return false;
    return scene->entry_count > 2 * scene->entry_count_at_layout ||
           scene->entry_count < scene->entry_count_at_layout / 4 ||
           scene->tree.count > scene->tree_count_at_layout + 2 + scene->pool.count / 8;
}

/* Looks at up to `most` obstacles, and marks as dirty those that are not in the current grid. */
static void move_some_to_new_grid(Scene *scene, uint32_t most) {
    if (scene->left_to_move > scene->pool.indexed_count + 1) scene->left_to_move = scene->pool.indexed_count + 1;
    for (; most > 0 && scene->left_to_move > 1; most--) {
        Obstacle *obstacle = pool_obstacle(&scene->pool, --scene->left_to_move - 1);
        if (obstacle->index_kind != IN_GRID + scene->current_grid) pc_scene_mark_dirty(scene, obstacle);
    }
}

bool pc_scene_reindex(Scene *scene) {
    ObstaclePool *pool = &scene->pool;
    for (uint32_t position = pool->indexed_count; position < pool->count; position++)
        scene->extent = box2_union(scene->extent, obstacle_shape(pool_obstacle(pool, position))->bounds);
    if (has_outgrown_grid(scene)) start_new_grid(scene);
    if (scene->left_to_move > 0) move_some_to_new_grid(scene, MOVES_PER_FLUSH + (pool->count - pool->indexed_count));

    for (; pool->indexed_count < pool->count; pool->indexed_count++) {
        if (!index_obstacle(scene, pool_obstacle(pool, pool->indexed_count))) return false;
    }
    Grid *grid = &scene->grids[scene->current_grid], *old_grid = &scene->grids[!scene->current_grid];
    if (scene->left_to_move == 1) {
        if (old_grid->count == 0) pc_grid_free(old_grid, scene->allocator);
        scene->left_to_move = old_grid->count > 0 ? pool->indexed_count + 1 : 0;
        scene->tree_count_at_layout = scene->tree.count;
    }
    scene->is_mostly_walls = old_grid->count == 0 && grid->always_blocking_walls > grid->count / 2;
    return true;
}

void pc_scene_validate(const Scene *scene) {
    const ObstaclePool *pool = &scene->pool;
    uint32_t indexed[IN_GRID + MAX_GRIDS] = {0}, bit_counts[LAYER_BIT_COUNT] = {0};
    uint64_t entries = 0;
    PC_ASSERT(pool->indexed_count <= pool->count && pool->count <= pool->list.count);
    for (uint32_t position = 0; position < pool->list.count; position++) {
        const Obstacle *obstacle = pool_obstacle(pool, position);
        PC_ASSERT(obstacle_by_id(pool, obstacle->id) == obstacle);
        PC_ASSERT(pool->ids.slots.at[obstacle->id.index].value == position);
        PC_ASSERT(obstacle->removed == (position >= pool->count));
        PC_ASSERT((obstacle->index_kind != NOT_INDEXED) == (position < pool->indexed_count && obstacle->enabled));
        PC_ASSERT(obstacle->index_kind != IN_TREE ||
                  scene->tree.nodes.at[obstacle->indexed_at.node].holds.obstacle == obstacle);
        indexed[obstacle->index_kind]++;
        if (obstacle->removed) continue;
        entries += entries_of(obstacle);
        bit_counts[obstacle->layer % LAYER_BIT_COUNT]++;
    }
    PC_ASSERT(entries == scene->entry_count);
    PC_ASSERT(memcmp(bit_counts, scene->layer_bit_counts, sizeof bit_counts) == 0);
    PC_ASSERT(indexed[IN_TREE] == scene->tree.count);
    for (int i = 0; i < MAX_GRIDS; i++) PC_ASSERT(indexed[IN_GRID + i] == scene->grids[i].count);
}
