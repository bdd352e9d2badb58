/* The obstacles of a world, and the indexes over them.
 *
 * A change takes an obstacle out of its index at once, and the next flush puts it back, so any number of changes cost
 * one insertion. Where an obstacle is indexed never shows in a result. */
#ifndef PERCEPTION_SCENE_SCENE_H
#define PERCEPTION_SCENE_SCENE_H

#include "base/axes.h"
#include "scene/aabb_tree.h"
#include "scene/change_log.h"
#include "scene/districts.h"
#include "scene/edit_log.h"
#include "scene/grid.h"

/* The grids of a level's districts, from the smallest cells to the largest. */
typedef ARRAY(Grid) Layout;

typedef struct Scene {
    Allocator *allocator;
    Axes axes;
    ObstaclePool pool;
    uint64_t next_serial;
    ChangeLog *changes;  /* NULL until someone wants it */
    LayerLog *layer_log; /* likewise */
    EditLog *edits;      /* NULL unless the world is being recorded */

    /* Counts of the obstacles that have not been removed. */
    uint32_t surface_count; /* terrains and meshes */
    uint32_t solid_count;   /* those that have an inside */
    IndexArray layer_counts;
    uint32_t layer_bit_counts[LAYER_BIT_COUNT];
    uint32_t disabled_count;
    uint64_t entry_count; /* the entries that the enabled ones would make if all lay in one cell of a grid */

    /* What a query searches, apart from the tree: the grids of both layouts. Some may be empty. */
    const Grid *grids[2 * MAX_DISTRICTS];
    uint32_t grid_count;
    bool is_mostly_walls; /* there is one grid, and it is mostly walls that always block */

    /* When a level outgrows its layout, obstacles move to a new one a few at a time, so that no frame pays for all. */
    Layout layouts[2];
    uint8_t current_layout;
    uint32_t left_to_move; /* 0, or one more than the positions in the pool's list that are still to be looked at */
    AabbTree tree;
    Box2 extent; /* around everything that was ever in an index */
    uint64_t entry_count_at_layout;
    uint32_t tree_count_at_layout;
} Scene;

void pc_scene_init(Scene *scene, Allocator *allocator, Axes axes);
void pc_scene_free(Scene *scene);

/* Makes room to add an obstacle of this layer, or to give the layer to one. False when memory runs out. */
bool pc_scene_reserve_layer(Scene *scene, uint32_t layer);

/* Takes in an obstacle that was just added to the pool, once its fields and its shape are filled in. */
void pc_scene_add(Scene *scene, Obstacle *obstacle);
void pc_scene_remove(Scene *scene, Obstacle *obstacle);
void pc_scene_set_enabled(Scene *scene, Obstacle *obstacle, bool enabled);
void pc_scene_set_layer(Scene *scene, Obstacle *obstacle, uint32_t layer);

/* Takes in an obstacle that was removed, once its `removed` is false again. It keeps its age. */
void pc_scene_bring_back(Scene *scene, const Obstacle *obstacle);

/* Call before changing any field of an obstacle. */
void pc_scene_mark_dirty(Scene *scene, Obstacle *obstacle);

/* Starts `changes`, if that has not been done. False when memory runs out. */
bool pc_scene_log_changes(Scene *scene, uint32_t ground_layer);

/* Makes `layer_log` cover these layers too. False when memory runs out. */
bool pc_scene_log_layers(Scene *scene, LayerBits layers);

/* Call after editing the cells of tiles or terrain, with the area in which that changed their shape. */
void pc_scene_note_change(Scene *scene, const Obstacle *obstacle, Box2 area);

/* Call after moving, turning or resizing an obstacle. */
void pc_scene_update_transform(const Scene *scene, Obstacle *obstacle);

/* Whether any obstacle, enabled or not, is of these layers. */
bool pc_scene_has_layer(const Scene *scene, const Layers *layers);

/* The bits of the obstacles that may be outside these layers. */
LayerBits pc_scene_bits_outside(const Scene *scene, const Layers *layers);

/* The out-of-line part of pc_scene_flush. */
bool pc_scene_reindex(Scene *scene);

static inline bool scene_is_flushed(const Scene *scene) { return scene->pool.indexed_count == scene->pool.count; }

/* Brings the indexes up to date, as every query needs. False when memory runs out. */
static inline bool pc_scene_flush(Scene *scene) {
    return (scene_is_flushed(scene) && scene->left_to_move == 0) || pc_scene_reindex(scene);
}

/* In a trial move, one obstacle of a flushed scene moves away and back. Call the first of these beforehand: it is false
 * when memory runs out. Call the second after each move: it cannot fail, and reindexes no other obstacle. */
bool pc_scene_reserve_trial_move(Scene *scene);
void pc_scene_flush_trial_move(Scene *scene);

/* Whether a flushed scene has any see-through obstacle that is enabled. */
static inline bool scene_has_cover(const Scene *scene) {
    uint32_t count = scene->tree.see_through;
    for (uint32_t i = 0; i < scene->grid_count; i++) count += scene->grids[i]->see_through;
    return count > 0;
}

/* Whether a grid may hold something that comes within `tolerance` of an area. */
static inline bool scene_grid_is_near(const Scene *scene, const Grid *grid, Box2 area, double tolerance) {
    return grid->count > 0 && (scene->grid_count == 1 || box2_overlaps(box2_grown(area, 4 * tolerance), grid->bounds));
}

/* Asserts that the counts and the indexes agree with the obstacles. */
void pc_scene_validate(const Scene *scene);

#endif
