#include "scene/obstacle_state.h"

#include "shape/circle_sphere.h"
#include "shape/prism.h"
#include "shape/terrain/terrain.h"
#include "shape/tiles.h"

void pc_obstacle_save(const Obstacle *obstacle, ObstacleState *state) {
    const Shape *shape = obstacle_shape(obstacle);
    PC_ZERO(*state);
    memcpy(&state->fields, obstacle, sizeof *obstacle);
    state->fields.index_kind = 0;
    PC_ZERO(state->fields.indexed_at);
    state->position = shape->position;
    state->height = shape->height;
    if (obstacle_kind(obstacle) == SHAPE_BOX) state->size = prism_points((const Prism *)shape)[0];
    if (kind_is_round(obstacle_kind(obstacle))) state->size.x = ((const Round *)shape)->radius;
}

bool pc_obstacle_is_as_saved(const Scene *scene, const ObstacleState *state) {
    ObstacleState now;
    pc_obstacle_save(obstacle_by_id(&scene->pool, state->fields.id), &now);
    return same_bytes(&now, state, sizeof now);
}

void pc_obstacle_restore(Scene *scene, const ObstacleState *state) {
    Obstacle *obstacle = obstacle_by_id(&scene->pool, state->fields.id);
    Shape *shape = obstacle_shape(obstacle);
    if (!obstacle->removed) pc_scene_remove(scene, obstacle);
    memcpy(obstacle, &state->fields, sizeof *obstacle);
    shape->position = state->position;
    shape->height = state->height;
    if (obstacle_kind(obstacle) == SHAPE_BOX) prism_points((Prism *)shape)[0] = state->size;
    if (kind_is_round(obstacle_kind(obstacle))) ((Round *)shape)->radius = state->size.x;
    pc_scene_update_transform(scene, obstacle);
    if (!obstacle->removed) pc_scene_bring_back(scene, obstacle);
}

static uint32_t cells_per_row(const Obstacle *obstacle) {
    return (uint32_t)shape_cells(obstacle_shape(obstacle))->columns + (obstacle_kind(obstacle) == SHAPE_TERRAIN);
}

uint32_t pc_cell_number(const Obstacle *obstacle, int column, int row) {
    return (uint32_t)row * cells_per_row(obstacle) + (uint32_t)column;
}

uint32_t pc_cell_count(const Obstacle *obstacle) {
    const int rows = shape_cells(obstacle_shape(obstacle))->rows + (obstacle_kind(obstacle) == SHAPE_TERRAIN);
    return pc_cell_number(obstacle, 0, rows);
}

double pc_cell_value(const Obstacle *obstacle, uint32_t cell) {
    PC_ASSERT(cell < pc_cell_count(obstacle));
    const Shape *shape = obstacle_shape(obstacle);
    if (obstacle_kind(obstacle) == SHAPE_TERRAIN) return terrain_sample((const Terrain *)shape, 0, 0)[cell];
    return tile_at((const Tiles *)shape, 0, 0)[cell];
}

void pc_set_cell_value(Scene *scene, Obstacle *obstacle, uint32_t cell, double value) {
    const int column = (int)(cell % cells_per_row(obstacle)), row = (int)(cell / cells_per_row(obstacle));
    const CellRect changed = cell_rect(column - 1, row - 1, column, row); /* a sample is a corner of four cells */
    pc_scene_note_change(scene, obstacle, cells_box(shape_cells(obstacle_shape(obstacle)), changed));
    log_cell_edit(scene->edits, obstacle->id.index, column, row);
    if (obstacle_kind(obstacle) == SHAPE_TERRAIN) {
        pc_terrain_set((Terrain *)obstacle_shape(obstacle), column, row, value);
    } else {
        pc_tiles_set((Tiles *)obstacle_shape(obstacle), column, row, value != 0);
    }
}
