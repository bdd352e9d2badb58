/* The obstacles of a world, and the indexes over them.
 *
 * A change takes an obstacle out of its index at once, and the next query puts it back, so any number of changes cost
 * one insertion. Where an obstacle is indexed never shows in a result. */
#ifndef PERCEPTION_SCENE_SCENE_H
#define PERCEPTION_SCENE_SCENE_H

#include "base/axes.h"
#include "scene/grid.h"
#include "scene/aabb_tree.h"

/* How many separate stretches of an obstacle a line crosses. */
typedef struct Crossing {
    const Obstacle *obstacle;
    uint32_t stretches;
} Crossing;

typedef struct Scene {
    Allocator *allocator;
    Axes axes;
    ARRAY(Obstacle *) obstacles; /* in no order, but that the first `settled` are indexed as they are now */
    uint32_t settled;
    uint32_t see_through_count; /* among the settled */
    uint32_t surface_count;     /* of terrains and meshes */
    IndexArray layer_counts;
    uint32_t visits;
    uint64_t next_serial;

    /* When a level outgrows its grid, obstacles move to a new one a few at a time, so that no frame pays for all. */
    Grid grids[2];
    uint8_t current_grid;
    bool is_mostly_walls; /* the other grid is empty, and this one mostly plain walls */
    uint32_t left_to_move;
    AabbTree tree;
    Box2 extent;     /* round everything ever indexed */
    uint64_t weight; /* entries that the obstacles would make in one cell */
    uint64_t weight_at_layout;
    uint32_t in_tree_at_layout;

    IntersectionArray touches;
    ARRAY(Crossing) crossings;
} Scene;

void pc_scene_init(Scene *scene, Allocator *allocator, Axes axes);

/* Leaves an empty scene. */
void pc_scene_free(Scene *scene);

/* Makes room to add an obstacle of this layer, or give it to one. False when memory runs out. */
bool pc_scene_reserve(Scene *scene, uint32_t layer);
void pc_scene_add(Scene *scene, Obstacle *obstacle);
void pc_scene_remove(Scene *scene, Obstacle *obstacle);
void pc_scene_set_layer(Scene *scene, Obstacle *obstacle, uint32_t layer);

/* Whether any obstacle, enabled or not, is of these layers. */
bool pc_scene_has_layer(const Scene *scene, const Layers *layers);

/* Call before changing anything of an obstacle but its layer, and pc_scene_place after moving, turning or resizing it.
 */
void pc_scene_mark_dirty(Scene *scene, Obstacle *obstacle);
void pc_scene_place(const Scene *scene, Obstacle *obstacle);

bool pc_scene_reindex(Scene *scene);

/* Brings the indexes up to date, as every query needs. False when memory runs out. */
static inline bool pc_scene_flush(Scene *scene) {
    return (scene->settled == scene->obstacles.count && scene->left_to_move == 0) || pc_scene_reindex(scene);
}

#endif
