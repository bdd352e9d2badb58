#include "scene/scene.h"

/* Obstacle.index_kind. A grid's is IN_GRID, plus MAX_DISTRICTS in the second layout, plus its place there. */
enum { NOT_INDEXED, IN_TREE, IN_GRID };

#define MOVES_PER_FLUSH 32

void pc_scene_init(Scene *scene, Allocator *allocator, Axes axes) {
    PC_ZERO(*scene);
    scene->allocator = allocator;
    scene->axes = axes;
    scene->extent = box2_empty();
}

static void free_layout(Scene *scene, Layout *layout) {
    for (uint32_t i = 0; i < layout->count; i++) pc_grid_free(&layout->at[i], scene->allocator);
    ARRAY_FREE(scene->allocator, *layout);
}

static void list_grids(Scene *scene) {
    scene->grid_count = 0;
    for (int is_old = 0; is_old < 2; is_old++) {
        const Layout *layout = &scene->layouts[scene->current_layout ^ is_old];
        for (uint32_t i = 0; i < layout->count; i++) scene->grids[scene->grid_count++] = &layout->at[i];
    }
}

static int layout_of(const Obstacle *obstacle) { return (obstacle->index_kind - IN_GRID) / MAX_DISTRICTS; }

static Grid *grid_of(const Scene *scene, const Obstacle *obstacle) {
    PC_ASSERT(obstacle->index_kind >= IN_GRID);
    return &scene->layouts[layout_of(obstacle)].at[(obstacle->index_kind - IN_GRID) % MAX_DISTRICTS];
}

void pc_scene_free(Scene *scene) {
    pc_obstacle_pool_free(&scene->pool, scene->allocator);
    ARRAY_FREE(scene->allocator, scene->tree.nodes);
    ARRAY_FREE(scene->allocator, scene->layer_counts);
    deallocate(scene->allocator, scene->changes, sizeof *scene->changes);
    deallocate(scene->allocator, scene->layer_log, sizeof *scene->layer_log);
    for (int i = 0; i < 2; i++) free_layout(scene, &scene->layouts[i]);
}

/* `change` is 1 or -1. */
static void count_obstacle(Scene *scene, const Obstacle *obstacle, int change) {
    PC_ASSERT(obstacle->layer < scene->layer_counts.count);
    if (obstacle->enabled) scene->entry_count += (uint64_t)(change * (int64_t)pc_entries_of(obstacle));
    if (!obstacle->enabled) scene->disabled_count += (uint32_t)change;
    scene->layer_counts.at[obstacle->layer] += (uint32_t)change;
    scene->layer_bit_counts[obstacle->layer % LAYER_BIT_COUNT] += (uint32_t)change;
    if (obstacle_shape(obstacle)->type->faces) scene->surface_count += (uint32_t)change;
    if (obstacle_shape(obstacle)->type->locate) scene->solid_count += (uint32_t)change;
}

bool pc_scene_log_changes(Scene *scene, uint32_t ground_layer) {
    if (scene->changes) return true;
    scene->changes = (ChangeLog *)allocate(scene->allocator, sizeof *scene->changes);
    if (!scene->changes) return false;
    scene->changes->ground_layer = ground_layer;
    scene->changes->count = 0;
    return true;
}

bool pc_scene_log_layers(Scene *scene, LayerBits layers) {
    if (!scene->layer_log) {
        scene->layer_log = (LayerLog *)allocate(scene->allocator, sizeof *scene->layer_log);
        if (!scene->layer_log) return false;
        scene->layer_log->layers = 0;
        scene->layer_log->count = 0;
    }
    /* Changes in a new layer have gone unrecorded, so every reader must fall behind. */
    if (layers & ~scene->layer_log->layers) scene->layer_log->count += CHANGES_KEPT + 1;
    scene->layer_log->layers |= layers;
    return true;
}

void pc_scene_note_change(Scene *scene, const Obstacle *obstacle, Box2 area) {
    LayerLog *layer_log = scene->layer_log;
    if (layer_log && obstacle->enabled && (layer_log->layers & layer_bit(obstacle->layer))) {
        layer_log->latest[layer_log->count++ % CHANGES_KEPT] = with_obstacle_tolerance(obstacle, area);
    }
    ChangeLog *log = scene->changes;
    if (!log || !obstacle->enabled || !obstacle_shape(obstacle)->type->top) return;
    const SceneChange change = {area, obstacle->layer == log->ground_layer};
    if (change.is_ground || obstacle->owner == NO_INDEX) log->latest[log->count++ % CHANGES_KEPT] = change;
}

bool pc_scene_reserve_layer(Scene *scene, uint32_t layer) {
    if (!ARRAY_RESERVE(scene->allocator, scene->layer_counts, (size_t)layer + 1)) return false;
    while (scene->layer_counts.count <= layer) ARRAY_PUT(scene->layer_counts, 0);
    return true;
}

void pc_scene_add(Scene *scene, Obstacle *obstacle) {
    obstacle->serial = scene->next_serial++;
    log_obstacle_edit(scene->edits, obstacle->id.index);
    count_obstacle(scene, obstacle, 1);
    pc_scene_update_transform(scene, obstacle);
}

void pc_scene_remove(Scene *scene, Obstacle *obstacle) {
    pc_scene_mark_dirty(scene, obstacle);
    count_obstacle(scene, obstacle, -1);
    pc_obstacle_pool_remove(&scene->pool, obstacle);
}

void pc_scene_bring_back(Scene *scene, const Obstacle *obstacle) {
    pc_obstacle_pool_bring_back(&scene->pool, obstacle);
    log_obstacle_edit(scene->edits, obstacle->id.index);
    count_obstacle(scene, obstacle, 1);
}

void pc_scene_set_layer(Scene *scene, Obstacle *obstacle, uint32_t layer) {
    pc_scene_mark_dirty(scene, obstacle);
    count_obstacle(scene, obstacle, -1);
    obstacle->layer = layer;
    count_obstacle(scene, obstacle, 1);
}

void pc_scene_set_enabled(Scene *scene, Obstacle *obstacle, bool enabled) {
    pc_scene_mark_dirty(scene, obstacle);
    count_obstacle(scene, obstacle, -1);
    obstacle->enabled = enabled;
    count_obstacle(scene, obstacle, 1);
}

void pc_scene_mark_dirty(Scene *scene, Obstacle *obstacle) {
    PC_ASSERT(!obstacle->removed);
    log_obstacle_edit(scene->edits, obstacle->id.index);
    if (!obstacle_is_indexed(&scene->pool, obstacle)) return;
    pc_scene_note_change(scene, obstacle, obstacle_shape(obstacle)->bounds);
    if (obstacle->index_kind == IN_TREE) pc_tree_remove(&scene->tree, obstacle);
    if (obstacle->index_kind >= IN_GRID) pc_grid_remove(grid_of(scene, obstacle), obstacle);
    obstacle->index_kind = NOT_INDEXED;
    pc_obstacle_pool_unindex(&scene->pool, obstacle);
}

void pc_scene_update_transform(const Scene *scene, Obstacle *obstacle) {
    PC_ASSERT(!obstacle_is_indexed(&scene->pool, obstacle));
    Shape *shape = obstacle_shape(obstacle);
    bool is_round = kind_is_round(shape->type->kind);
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
    pc_scene_note_change(scene, obstacle, obstacle_shape(obstacle)->bounds);
    /* Nearly every line is over a terrain, or near a scene's only obstacle. Those need no grid to find them. */
    bool suits_grid = obstacle_kind(obstacle) != SHAPE_TERRAIN && scene->entry_count > 1;
    Layout *layout = &scene->layouts[scene->current_layout];
    for (uint32_t i = 0; suits_grid && i < layout->count; i++) {
        if (!pc_grid_insert(&layout->at[i], scene->allocator, obstacle)) continue;
        obstacle->index_kind = (uint8_t)(IN_GRID + scene->current_layout * MAX_DISTRICTS + (int)i);
        return true;
    }
    if (!pc_tree_insert(&scene->tree, scene->allocator, obstacle)) return false;
    obstacle->index_kind = IN_TREE;
    return true;
}

/* If memory runs out, the old layout goes on serving. */
static void start_new_layout(Scene *scene) {
    Layout *layout = &scene->layouts[!scene->current_layout];
    LevelSummary level = {scene->entry_count, scene->extent, scene->disabled_count > 0};
    DistrictPlan plan;
    PC_ASSERT(layout->count == 0);
    bool had_memory = pc_plan_districts(&scene->pool, scene->allocator, &level, &plan) &&
                      ARRAY_RESERVE(scene->allocator, *layout, plan.count);
    for (uint32_t i = 0; had_memory && i < plan.count; i++) {
        Grid *grid = &layout->at[layout->count++];
        PC_ZERO(*grid);
        had_memory =
            pc_grid_lay_out(grid, scene->allocator, &scene->pool, plan.districts[i].area, plan.districts[i].cell_size);
    }
    if (had_memory) {
        scene->current_layout = !scene->current_layout;
    } else {
        free_layout(scene, layout);
    }
    list_grids(scene);
    scene->entry_count_at_layout = scene->entry_count;
    scene->left_to_move = scene->pool.indexed_count + 1;
}

static bool has_outgrown_layout(const Scene *scene) {
    if (scene->left_to_move > 0 || scene->entry_count == 0) return false;
    return scene->entry_count > 2 * scene->entry_count_at_layout ||
           scene->entry_count < scene->entry_count_at_layout / 4 ||
           scene->tree.count > scene->tree_count_at_layout + 2 + (scene->pool.count - scene->disabled_count) / 8;
}

/* Looks at up to `most` obstacles, and marks as dirty those that are not in the current layout. */
static void move_some_to_new_layout(Scene *scene, uint32_t most) {
    if (scene->left_to_move > scene->pool.indexed_count + 1) scene->left_to_move = scene->pool.indexed_count + 1;
    for (; most > 0 && scene->left_to_move > 1; most--) {
        Obstacle *obstacle = pool_obstacle(&scene->pool, --scene->left_to_move - 1);
        bool is_in_place = obstacle->index_kind >= IN_GRID && layout_of(obstacle) == scene->current_layout;
        if (!is_in_place) pc_scene_mark_dirty(scene, obstacle);
    }
}

/* Removals reorder the pool's list, so some obstacles may have been passed over. Then the move starts again. */
static void finish_moving(Scene *scene) {
    Layout *old = &scene->layouts[!scene->current_layout];
    uint32_t left_behind = 0;
    for (uint32_t i = 0; i < old->count; i++) left_behind += old->at[i].count;
    if (left_behind == 0) free_layout(scene, old);
    list_grids(scene);
    scene->left_to_move = left_behind > 0 ? scene->pool.indexed_count + 1 : 0;
    scene->tree_count_at_layout = scene->tree.count;
}

bool pc_scene_reindex(Scene *scene) {
    ObstaclePool *pool = &scene->pool;
    for (uint32_t position = pool->indexed_count; position < pool->count; position++) {
        const Obstacle *obstacle = pool_obstacle(pool, position);
        if (obstacle->enabled) scene->extent = box2_union(scene->extent, obstacle_shape(obstacle)->bounds);
    }
    if (has_outgrown_layout(scene)) start_new_layout(scene);
    if (scene->left_to_move > 0) move_some_to_new_layout(scene, MOVES_PER_FLUSH + (pool->count - pool->indexed_count));

    for (; pool->indexed_count < pool->count; pool->indexed_count++) {
        if (!index_obstacle(scene, pool_obstacle(pool, pool->indexed_count))) return false;
    }
    if (scene->left_to_move == 1) finish_moving(scene);
    scene->is_mostly_walls =
        scene->grid_count == 1 && scene->grids[0]->always_blocking_walls > scene->grids[0]->count / 2;
    return true;
}

/* Room in the tree is enough, since an obstacle goes there when a grid runs out of memory. */
bool pc_scene_reserve_trial_move(Scene *scene) { return pc_tree_reserve(&scene->tree, scene->allocator); }

void pc_scene_flush_trial_move(Scene *scene) {
    ObstaclePool *pool = &scene->pool;
    if (scene_is_flushed(scene)) return;
    PC_ASSERT(pool->indexed_count + 1 == pool->count);
    Obstacle *obstacle = pool_obstacle(pool, pool->indexed_count);
    scene->extent = box2_union(scene->extent, obstacle_shape(obstacle)->bounds);
    pool->indexed_count += index_obstacle(scene, obstacle);
    PC_ASSERT(scene_is_flushed(scene));
}

void pc_scene_validate(const Scene *scene) {
    const ObstaclePool *pool = &scene->pool;
    uint32_t indexed[IN_GRID + 2 * MAX_DISTRICTS] = {0}, bit_counts[LAYER_BIT_COUNT] = {0};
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
        entries += obstacle->enabled ? pc_entries_of(obstacle) : 0;
        bit_counts[obstacle->layer % LAYER_BIT_COUNT]++;
    }
    PC_ASSERT(entries == scene->entry_count);
    PC_ASSERT(memcmp(bit_counts, scene->layer_bit_counts, sizeof bit_counts) == 0);
    PC_ASSERT(indexed[IN_TREE] == scene->tree.count);
    PC_ASSERT(scene->grid_count == scene->layouts[0].count + scene->layouts[1].count);
    for (uint32_t layout = 0; layout < 2; layout++) {
        for (uint32_t i = 0; i < scene->layouts[layout].count; i++)
            PC_ASSERT(indexed[IN_GRID + layout * MAX_DISTRICTS + i] == scene->layouts[layout].at[i].count);
    }
}
