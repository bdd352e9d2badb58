#include "bind/grids.h"

#include "bind/module.h"
#include "shape/terrain/terrain.h"
#include "shape/tiles.h"

void pc_check_grid_size(Call call, int columns, int rows, double cell_size) {
    if (columns > PC_MAX_GRID_SIDE || rows > PC_MAX_GRID_SIDE || (double)columns * rows > PC_MAX_GRID_CELLS) {
        pc_fail(call, "%d columns by %d rows is too large: the limit is %d cells, and %d on a side", columns, rows,
                PC_MAX_GRID_CELLS, PC_MAX_GRID_SIDE);
    }
    if (cell_size * (columns > rows ? columns : rows) > PC_MAX_COORDINATE) {
        pc_fail(call, "'cell_size' makes the grid wider than the limit of 1e12");
    }
}

void pc_fail_ragged(const Arg *row, int length, int expected) {
    pc_fail_arg(row, "is ragged: row %d has %d columns, but row 1 has %d", row->item, length, expected);
}

static ObstacleObject *check_grid(Call call) {
    ObstacleObject *object = (ObstacleObject *)check_self(call, &pc_obstacle_class);
    if (!kind_is_grid(obstacle_kind(&object->obstacle))) {
        pc_fail(call, "only tiles and terrain have cells, and this is %s", pc_push_obstacle_title(call.L, 1));
    }
    return object;
}

/* Reads the arguments (column, row), and counts them from 0. */
static void check_cell(Call call, const Shape *shape, int *column, int *row) {
    *column = pc_check_whole(arg_at(call, 2, "column"), 1, settable_columns(shape)) - 1;
    *row = pc_check_whole(arg_at(call, 3, "row"), 1, settable_rows(shape)) - 1;
}

int pc_l_obstacle_get(lua_State *L) {
    Call call = call_of(L, "get");
    const Shape *shape = obstacle_shape(&check_grid(call)->obstacle);
    int column = 0, row = 0;
    check_cell(call, shape, &column, &row);
    if (shape->type->kind == SHAPE_TERRAIN) {
        lua_pushnumber(L, *terrain_sample((const Terrain *)shape, column, row));
    } else {
        lua_pushboolean(L, *tile_at((const Tiles *)shape, column, row));
    }
    return 1;
}

int pc_l_obstacle_set(lua_State *L) {
    Call call = call_of(L, "set");
    ObstacleObject *object = check_grid(call);
    Shape *shape = obstacle_shape(&object->obstacle);
    Arg value = arg_at(call, 4, "value");
    int column = 0, row = 0;
    lua_settop(L, 4);
    check_cell(call, shape, &column, &row);
    pc_check_obstacle_changeable(call, 1, object);
    if (shape->type->kind == SHAPE_TERRAIN) {
        pc_terrain_set((Terrain *)shape, column, row, check_number(value, &pc_coordinate));
        return 0;
    }
    push_ref(L, 1, TILES_SOLID);
    *tile_at((Tiles *)shape, column, row) = pc_check_tile(value, lua_gettop(L));
    return 0;
}

int pc_l_cell_at(lua_State *L) {
    Call call = call_of(L, "cell_at");
    const ObstacleObject *object = check_grid(call);
    Vec3 point = check_point(arg_at(call, 2, "point"), axes_of(object->owner));
    int column = 0, row = 0;
    if (!pc_cell_at(shape_cells(obstacle_shape(&object->obstacle)), v3_xy(point), &column, &row)) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushinteger(L, column + 1);
    lua_pushinteger(L, row + 1);
    return 2;
}
