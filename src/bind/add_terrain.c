/* world:add_terrain. */
#include "bind/grid_access.h"
#include "bind/module.h"

/* Pops the height on top of the stack. */
PC_INLINE double pop_height(const Arg *heights, int column, int row) {
    lua_State *L = heights->call.L;
    double height = number_or_nan(L, -1);
    if (!(fabs(height) <= PC_MAX_COORDINATE)) {
        pc_fail_arg(heights, "must hold %s at row %d, column %d (heights[%d][%d]), got %s", pc_coordinate.expected, row,
                    column, row, column, pc_push_description(L, lua_gettop(L)));
    }
    lua_pop(L, 1);
    return height;
}

static void read_height_row(const Arg *heights, int row, double *samples, int columns) {
    lua_State *L = heights->call.L;
    if (arg_type(*heights) == LUA_TFUNCTION) {
        for (int column = 1; column <= columns; column++) {
            lua_pushvalue(L, heights->index);
            lua_pushinteger(L, column);
            lua_pushinteger(L, row);
            lua_call(L, 2, 1);
            samples[column - 1] = pop_height(heights, column, row);
        }
        return;
    }
    Arg list = arg_item(heights, row);
    int length = pc_check_list(list, "a row of numbers", PC_MAX_GRID_SIDE);
    if (length != columns) pc_fail_ragged(&list, length, columns);
    for (int column = 1; column <= columns; column++) {
        lua_rawgeti(L, list.index, column);
        samples[column - 1] = pop_height(heights, column, row);
    }
    arg_pop(list);
}

/* `measured` is the length of what `heights` holds, or 0 if it is a function. */
static int check_samples(Arg given, int measured) {
    if (measured == 0) return pc_check_whole(given, 2, PC_MAX_GRID_SIDE);
    if (opt_whole(given, 2, PC_MAX_GRID_SIDE, measured) != measured)
        pc_fail_arg(&given, "does not match 'heights', which has %d", measured);
    return measured;
}

static int l_add_terrain(lua_State *L) {
    static const char *const known[] = {"heights", "columns", "rows", "cell_size", SOLID_FIELDS};
    ObstacleBuilder builder;
    pc_begin_obstacle(&builder, L, "add_terrain", SHAPE_TERRAIN, known);
    ObstacleDef *def = &builder.def;
    def->cell_size = opt_number(arg_field(&builder.fields, "cell_size"), &pc_cell_size, def->cell_size);
    Arg heights = arg_field(&builder.fields, "heights");
    int columns = 0, rows = 0;
    if (arg_type(heights) != LUA_TFUNCTION) {
        rows = pc_check_list(heights, "a list of rows, or a function of column and row", PC_MAX_GRID_SIDE);
        columns = rows > 0 ? pc_check_list(arg_item(&heights, 1), "a row of numbers", PC_MAX_GRID_SIDE) : 0;
        if (rows < 2 || columns < 2) pc_fail_arg(&heights, "must have at least 2 rows and 2 columns");
    }
    columns = check_samples(arg_field(&builder.fields, "columns"), columns);
    rows = check_samples(arg_field(&builder.fields, "rows"), rows);
    pc_check_grid_limits(heights.call, columns, rows, def->cell_size);

    double *samples = (double *)obstacle_array_room(&builder, (size_t)columns * (size_t)rows * sizeof(double));
    for (int row = 0; row < rows; row++)
        read_height_row(&heights, row + 1, samples + (size_t)row * (size_t)columns, columns);
    def->columns = columns;
    def->rows = rows;
    def->heights = samples;
    return pc_finish_obstacle(&builder);
}

void pc_open_add_terrain(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"add_terrain", l_add_terrain}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
