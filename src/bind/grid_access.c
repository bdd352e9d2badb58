#include "bind/grid_access.h"

#include "bind/module.h"

void pc_check_grid_limits(Call call, int columns, int rows, double cell_size) {
    Status status = pc_check_grid_size(columns, rows, cell_size);
    if (status == PC_GRID_TOO_LARGE) {
        pc_fail(call, "%d columns by %d rows is too large: the limit is %d cells, and %d on a side", columns, rows,
                PC_MAX_GRID_CELLS, PC_MAX_GRID_SIDE);
    }
    if (status == PC_GRID_TOO_WIDE) pc_fail(call, "'cell_size' makes the grid wider than the limit of 1e12");
}

Vec3 pc_read_grid_layout(const Arg *fields, Axes axes, GridLayout *cells) {
    Arg position = arg_field(fields, "position");
    Vec3 corner = is_given(position) ? check_point(position, axes) : v3(0, 0, 0);
    cells->origin = v3_xy(corner);
    cells->size = opt_number(arg_field(fields, "cell_size"), &pc_cell_size, 1);
    cells->columns = pc_check_whole(arg_field(fields, "columns"), 1, PC_MAX_GRID_SIDE);
    cells->rows = pc_check_whole(arg_field(fields, "rows"), 1, PC_MAX_GRID_SIDE);
    return corner;
}

void pc_fail_ragged(const Arg *row, int length, int expected) {
    pc_fail_arg(row, "is ragged: row %d has %d columns, but row 1 has %d", row->item, length, expected);
}

static const Handle *check_grid_self(Call call) {
    const Handle *grid = check_obstacle_self(call);
    if (!kind_is_grid((ShapeKind)grid->shape)) {
        pc_fail(call, "only tiles and terrain have cells, and this is %s", pc_push_title(call.L, 1));
    }
    return grid;
}

/* Reads the arguments (column, row), and counts them from 0. */
static void check_cell(Call call, const ObstacleDef *def, int *column, int *row) {
    *column = pc_check_whole(arg_at(call, 2, "column"), 1, def->columns) - 1;
    *row = pc_check_whole(arg_at(call, 3, "row"), 1, def->rows) - 1;
}

static int l_grid_get(lua_State *L) {
    Call call = call_of(L, "get");
    ObstacleDef def;
    check_obstacle_def(call, check_grid_self(call), &def);
    int column = 0, row = 0;
    check_cell(call, &def, &column, &row);
    push_grid_cell(L, &def, column, row);
    return 1;
}

static int l_grid_set(lua_State *L) {
    Call call = call_of(L, "set");
    const Handle *grid = check_grid_self(call);
    ObstacleDef def;
    check_obstacle_def(call, grid, &def);
    Arg value = arg_at(call, 4, "value");
    int column = 0, row = 0;
    lua_settop(L, 4);
    check_cell(call, &def, &column, &row);
    World *core = check_handle_changeable(call, grid);
    if (def.kind == SHAPE_TERRAIN) {
        check_status(call, pc_obstacle_set_cell(core, grid->id, column, row, check_number(value, &pc_coordinate)));
        return 0;
    }
    push_ref(L, 1, TILES_SOLID);
    check_status(call, pc_obstacle_set_cell(core, grid->id, column, row, pc_check_tile(value, lua_gettop(L))));
    return 0;
}

static int l_grid_cell_at(lua_State *L) {
    Call call = call_of(L, "cell_at");
    const Handle *grid = check_grid_self(call);
    Vec2 point = v3_xy(check_point(arg_at(call, 2, "point"), grid->owner->axes));
    int column = 0, row = 0;
    if (!pc_obstacle_cell_at(check_readable(call, grid), grid->id, point, &column, &row)) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushinteger(L, column + 1);
    lua_pushinteger(L, row + 1);
    return 2;
}

void pc_open_grid_access(lua_State *L) {
    static const luaL_Reg obstacle_methods[] = {
        {"get", l_grid_get}, {"set", l_grid_set}, {"cell_at", l_grid_cell_at}, {NULL, NULL}};
    pc_add_methods(L, &pc_obstacle_class, obstacle_methods);
}
