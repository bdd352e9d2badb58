/* What tiles, terrain and fog have in common. */
#ifndef PERCEPTION_BIND_GRIDS_H
#define PERCEPTION_BIND_GRIDS_H

#include "bind/obstacle.h"

/* What get and set count: tiles, or a terrain's samples. */
static inline int settable_columns(const Shape *shape) {
    return shape_cells(shape)->columns + (shape->type->kind == SHAPE_TERRAIN);
}
static inline int settable_rows(const Shape *shape) {
    return shape_cells(shape)->rows + (shape->type->kind == SHAPE_TERRAIN);
}

/* Refuses a grid past the limits, before anything is allocated for it. */
void pc_check_grid_size(Call call, int columns, int rows, double cell_size);

PC_NORETURN void pc_fail_ragged(const Arg *row, int length, int expected);

/* Whether a value makes a tile solid. `solid` is the index of the tiles' field of that name. */
bool pc_check_tile(Arg value, int solid);

#endif
