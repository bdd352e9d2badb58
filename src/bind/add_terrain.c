/* world:add_terrain. */
#include "bind/grid_access.h"
#include "bind/module.h"
#include "bind/packed_row.h"

/* A list with more samples than this is read twice, first to check it and then to store it, to save holding a copy. */
#define MOST_COPIED_SAMPLES ((size_t)1 << 22)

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

static int check_height_row(Arg list) {
    PackedRow packed;
    if (pc_test_packed_row(list.call.L, list.index, &packed)) return packed.columns;
    return pc_check_list(list, "a row of numbers", PC_MAX_GRID_SIDE);
}

/* Returns false, having done nothing, unless the value on top of the stack is a packed row of this length. */
static bool unpack_heights(lua_State *L, double *samples, int columns) {
    PackedRow packed;
    if (!pc_test_packed_row(L, lua_gettop(L), &packed) || packed.columns != columns) return false;
    for (int column = 0; column < columns; column++) samples[column] = packed_sample(&packed, column) * packed.scale;
    return true;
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
    int length = check_height_row(list);
    if (length != columns) pc_fail_ragged(&list, length, columns);
    if (!unpack_heights(L, samples, columns)) {
        for (int column = 1; column <= columns; column++) {
            lua_rawgeti(L, list.index, column);
            samples[column - 1] = pop_height(heights, column, row);
        }
    }
    arg_pop(list);
}

/* The second reading of a large list. A metamethod or finalizer may have spoiled it since the first, and it is too late
 * for an error, so whatever is no longer a height counts as 0. */
static void write_checked_heights(const ObstacleDef *def, double *samples) {
    const Arg *heights = (const Arg *)def->heights_source;
    lua_State *L = heights->call.L;
    for (int row = 1; row <= def->rows; row++, samples += def->columns) {
        if (push_item(L, heights->index, row) != LUA_TTABLE) {
            memset(samples, 0, (size_t)def->columns * sizeof(double));
        } else if (!unpack_heights(L, samples, def->columns)) {
            for (int column = 0; column < def->columns; column++) {
                lua_rawgeti(L, -1, column + 1);
                double height = number_or_nan(L, -1);
                samples[column] = fabs(height) <= PC_MAX_COORDINATE ? height : 0;
                lua_pop(L, 1);
            }
        }
        lua_pop(L, 1);
    }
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
        columns = rows > 0 ? check_height_row(arg_item(&heights, 1)) : 0;
        if (rows < 2 || columns < 2) pc_fail_arg(&heights, "must have at least 2 rows and 2 columns");
    }
    columns = check_samples(arg_field(&builder.fields, "columns"), columns);
    rows = check_samples(arg_field(&builder.fields, "rows"), rows);
    pc_check_grid_limits(heights.call, columns, rows, def->cell_size);

    bool is_copied = arg_type(heights) == LUA_TFUNCTION || (size_t)columns * (size_t)rows <= MOST_COPIED_SAMPLES;
    size_t copied_rows = is_copied ? (size_t)rows : 1;
    double *samples = (double *)obstacle_array_room(&builder, copied_rows * (size_t)columns * sizeof(double));
    for (int row = 0; row < rows; row++)
        read_height_row(&heights, row + 1, samples + (is_copied ? (size_t)row * (size_t)columns : 0), columns);
    def->columns = columns;
    def->rows = rows;
    if (is_copied) {
        def->heights = samples;
    } else {
        def->write_heights = write_checked_heights;
        def->heights_source = &heights;
    }
    return pc_finish_obstacle(&builder);
}

void pc_open_add_terrain(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"add_terrain", l_add_terrain}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
