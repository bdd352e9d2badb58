#include "scene/scene.h"

#include "base/sample_bounds.h"
#include "shape/prism.h"

enum { HOME_NONE, HOME_TREE, HOME_GRID /* plus the grid's index */ };

#define ENTRIES_PER_CELL 4.5 /* on average over the bulk of a level; measured best on Freedoom's */
#define MOVES_PER_QUERY 32

void pc_scene_init(Scene *scene, Allocator *allocator, Axes axes) {
    PC_ZERO(*scene);
    scene->allocator = allocator;
    scene->axes = axes;
    scene->extent = box2_empty();
}

void pc_scene_free(Scene *scene) {
    ARRAY_FREE(scene->allocator, scene->obstacles);
    ARRAY_FREE(scene->allocator, scene->tree.nodes);
    ARRAY_FREE(scene->allocator, scene->layer_counts);
    ARRAY_FREE(scene->allocator, scene->touches);
    ARRAY_FREE(scene->allocator, scene->crossings);
    pc_grid_free(&scene->grids[0], scene->allocator);
    pc_grid_free(&scene->grids[1], scene->allocator);
    pc_scene_init(scene, scene->allocator, scene->axes);
}

static uint32_t weight_of(const Obstacle *obstacle) {
    return obstacle_kind(obstacle) == SHAPE_WALL ? prism_edge_count((const Prism *)obstacle_shape(obstacle)) : 1;
}

static void put_at_rank(Scene *scene, Obstacle *obstacle, uint32_t rank) {
    scene->obstacles.at[rank] = obstacle;
    obstacle->rank = rank;
}

static void leave_home(Scene *scene, Obstacle *obstacle) {
    if (obstacle->home == HOME_NONE) return;
    if (obstacle->home == HOME_TREE) {
        pc_tree_remove(&scene->tree, obstacle);
    } else {
        pc_grid_remove(&scene->grids[obstacle->home - HOME_GRID], obstacle);
    }
    scene->see_through_count -= obstacle->opacity < 1;
    obstacle->home = HOME_NONE;
}

static bool find_home(Scene *scene, Obstacle *obstacle) {
    if (!obstacle->enabled) return true;
    /* A terrain is under everything, and a lone obstacle is everything: a line would pay for a walk only to find it. */
    bool suits_grid = obstacle_kind(obstacle) != SHAPE_TERRAIN && scene->weight > 1;
    if (suits_grid && pc_grid_insert(&scene->grids[scene->current_grid], scene->allocator, obstacle)) {
        obstacle->home = (uint8_t)(HOME_GRID + scene->current_grid);
    } else if (pc_tree_insert(&scene->tree, scene->allocator, obstacle)) {
        obstacle->home = HOME_TREE;
    } else {
        return false;
    }
    scene->see_through_count += obstacle->opacity < 1;
    return true;
}

bool pc_scene_reserve(Scene *scene, uint32_t layer) {
    if (!ARRAY_RESERVE(scene->allocator, scene->layer_counts, (size_t)layer + 1)) return false;
    while (scene->layer_counts.count <= layer) ARRAY_PUT(scene->layer_counts, 0);
    return ARRAY_RESERVE_MORE(scene->allocator, scene->obstacles, 1);
}

void pc_scene_set_layer(Scene *scene, Obstacle *obstacle, uint32_t layer) {
    scene->layer_counts.at[obstacle->layer]--;
    scene->layer_counts.at[layer]++;
    obstacle->layer = layer;
}

bool pc_scene_has_layer(const Scene *scene, const Layers *layers) {
    for (uint32_t i = 0; i < layers->count; i++) {
        if (layers->ids[i] < scene->layer_counts.count && scene->layer_counts.at[layers->ids[i]] > 0) return true;
    }
    return !layers->limited && scene->obstacles.count > 0;
}

void pc_scene_add(Scene *scene, Obstacle *obstacle) {
    obstacle->serial = scene->next_serial++;
    obstacle->home = HOME_NONE;
    put_at_rank(scene, obstacle, scene->obstacles.count++);
    scene->weight += weight_of(obstacle);
    scene->layer_counts.at[obstacle->layer]++;
    scene->surface_count += obstacle_shape(obstacle)->type->faces != NULL;
    pc_scene_place(scene, obstacle);
}

void pc_scene_remove(Scene *scene, Obstacle *obstacle) {
    pc_scene_mark_dirty(scene, obstacle);
    put_at_rank(scene, scene->obstacles.at[--scene->obstacles.count], obstacle->rank);
    scene->weight -= weight_of(obstacle);
    scene->layer_counts.at[obstacle->layer]--;
    scene->surface_count -= obstacle_shape(obstacle)->type->faces != NULL;
    obstacle->removed = true;
}

void pc_scene_mark_dirty(Scene *scene, Obstacle *obstacle) {
    if (obstacle->rank >= scene->settled) return;
    leave_home(scene, obstacle);
    put_at_rank(scene, scene->obstacles.at[--scene->settled], obstacle->rank);
    put_at_rank(scene, obstacle, scene->settled);
}

void pc_scene_place(const Scene *scene, Obstacle *obstacle) {
    Shape *shape = obstacle_shape(obstacle);
    shape->type->place(shape, axes_rotation(scene->axes, obstacle->heading));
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
    PointSample spread;
    double sizes[SAMPLE_SIZE];
    spread.count = 0;
    for (uint32_t i = 0; i < SAMPLE_SIZE; i++) {
        Box2 entry = sample_entry(scene->obstacles.at[sample_index(i, scene->obstacles.count)], i);
        sample_add(&spread, box2_centre(entry));
        sizes[i] = v2_max_abs(box2_size(entry));
    }
    sort_numbers(sizes, SAMPLE_SIZE);
    Box2 bulk = sample_bounds(&spread);

    /* Cells are no smaller than a usual entry, than rounding allows, or than their count allows. */
    double side = maximum(cell_side_for(bulk, (double)scene->weight / ENTRIES_PER_CELL), sizes[SAMPLE_SIZE / 2]);
    side = maximum(side, maximum(box2_max_abs(bulk) / 1e8, PC_MIN_CELL_SIZE));
    side = maximum(side, v2_max_abs(box2_size(bulk)) * 4 / GRID_MAX_SIDE);
    Vec2 reach = v2_add(box2_size(bulk), v2(4 * side, 4 * side));
    Box2 area = box2_intersection(box2(v2_sub(bulk.low, reach), v2_add(bulk.high, reach)), scene->extent);

    scene->weight_at_layout = scene->weight;
    if (pc_grid_lay_out(&scene->grids[!scene->current_grid], scene->allocator, box2_grown(area, side), side)) {
        scene->current_grid = !scene->current_grid;
    }
    scene->left_to_move = scene->settled + 1;
}

static bool has_outgrown_grid(const Scene *scene) {
    if (scene->left_to_move > 0 || scene->obstacles.count == 0) return false;
    return scene->weight > 2 * scene->weight_at_layout || scene->weight < scene->weight_at_layout / 4 ||
           scene->tree.count > scene->in_tree_at_layout + 2 + scene->obstacles.count / 8;
}

/* Goes `most` places down the list, unsettling what is not in the current grid. `left_to_move` is one more than the
 * places left. */
static void evict_from_old_homes(Scene *scene, uint32_t most) {
    if (scene->left_to_move > scene->settled + 1) scene->left_to_move = scene->settled + 1;
    for (; most > 0 && scene->left_to_move > 1; most--) {
        Obstacle *obstacle = scene->obstacles.at[--scene->left_to_move - 1];
        if (obstacle->home != HOME_GRID + scene->current_grid) pc_scene_mark_dirty(scene, obstacle);
    }
}

bool pc_scene_reindex(Scene *scene) {
    for (uint32_t rank = scene->settled; rank < scene->obstacles.count; rank++) {
        scene->extent = box2_union(scene->extent, obstacle_shape(scene->obstacles.at[rank])->bounds);
    }
    if (has_outgrown_grid(scene)) start_new_grid(scene);
    if (scene->left_to_move > 0)
        evict_from_old_homes(scene, MOVES_PER_QUERY + (scene->obstacles.count - scene->settled));

    for (; scene->settled < scene->obstacles.count; scene->settled++) {
        if (!find_home(scene, scene->obstacles.at[scene->settled])) return false;
    }
    if (scene->left_to_move == 1) {
        Grid *old_grid = &scene->grids[!scene->current_grid];
        if (old_grid->count == 0) pc_grid_free(old_grid, scene->allocator);
        scene->left_to_move = old_grid->count > 0 ? scene->settled + 1 : 0;
        scene->in_tree_at_layout = scene->tree.count;
    }
    const Grid *grid = &scene->grids[scene->current_grid];
    scene->is_mostly_walls = scene->grids[!scene->current_grid].count == 0 && grid->plain_walls > grid->count / 2;
    return true;
}
