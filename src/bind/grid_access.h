/* The cells of tiles and terrain, and what they share with the grids of fogs and placement maps. */
#ifndef PERCEPTION_BIND_GRID_ACCESS_H
#define PERCEPTION_BIND_GRID_ACCESS_H

#include "bind/obstacle.h"

/* Pushes whether a tile is solid, or the height of a terrain's sample. Columns and rows count from 0. */
static inline void push_grid_cell(lua_State *L, const ObstacleDef *def, int column, int row) {
    PC_ASSERT(column >= 0 && column < def->columns && row >= 0 && row < def->rows);
    size_t cell = (size_t)row * (size_t)def->columns + (size_t)column;
    if (def->kind == SHAPE_TERRAIN) {
        lua_pushnumber(L, def->heights[cell]);
    } else {
        lua_pushboolean(L, def->tiles[cell]);
    }
}

/* Refuses a grid past the limits, before anything is allocated for it. */
void pc_check_grid_limits(Call call, int columns, int rows, double cell_size);

/* Reads the `position`, `cell_size`, `columns` and `rows` of a fog or a placement map, and returns that position. The
 * caller checks the limits. May run Lua. */
Vec3 pc_read_grid_layout(const Arg *fields, Axes axes, GridLayout *cells);

PC_NORETURN void pc_fail_ragged(const Arg *row, int length, int expected);

/* Whether a value makes a tile solid. `solid` is the index of the tiles' field of that name. */
bool pc_check_tile(Arg value, int solid);

#endif
