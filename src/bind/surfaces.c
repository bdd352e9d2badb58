/* world:add_terrain and world:add_mesh. */
#include "bind/grids.h"
#include "bind/module.h"
#include "bind/names.h"
#include "shape/mesh/mesh.h"
#include "shape/terrain/terrain.h"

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

int pc_l_add_terrain(lua_State *L) {
    static const char *const known[] = {"heights", "columns", "rows", "cell_size", OBSTACLE_FIELDS};
    ObstacleBuilder draft = pc_begin_obstacle(L, "add_terrain", known);
    double cell_size = opt_number(arg_field(&draft.fields, "cell_size"), &pc_cell_size, 1);
    Arg heights = arg_field(&draft.fields, "heights");
    int columns = 0, rows = 0;
    if (arg_type(heights) != LUA_TFUNCTION) {
        rows = pc_check_list(heights, "a list of rows, or a function of column and row", PC_MAX_GRID_SIDE);
        columns = rows > 0 ? pc_check_list(arg_item(&heights, 1), "a row of numbers", PC_MAX_GRID_SIDE) : 0;
        if (rows < 2 || columns < 2) pc_fail_arg(&heights, "must have at least 2 rows and 2 columns");
    }
    columns = check_samples(arg_field(&draft.fields, "columns"), columns);
    rows = check_samples(arg_field(&draft.fields, "rows"), rows);
    pc_check_grid_size(heights.call, columns, rows, cell_size);

    Terrain *terrain = (Terrain *)pc_allocate_shape(&draft, pc_terrain_bytes(columns, rows), HANDLE_REFS);
    pc_terrain_init(terrain, columns, rows, cell_size);
    draft.object->obstacle.layer = LAYER_GROUND;
    for (int row = 0; row < rows; row++) read_height_row(&heights, row + 1, terrain_sample(terrain, 0, row), columns);
    pc_terrain_update_ranges(terrain, cell_rect(0, 0, columns - 2, rows - 2));
    return pc_finish_obstacle(&draft);
}

void pc_push_height_rows(lua_State *L, const Shape *shape) {
    const Terrain *terrain = (const Terrain *)shape;
    lua_createtable(L, terrain->grid.cells.rows + 1, 0);
    for (int row = 0; row <= terrain->grid.cells.rows; row++) {
        lua_createtable(L, terrain_stride(terrain), 0);
        for (int column = 0; column < terrain_stride(terrain); column++)
            set_number_item(L, -2, column + 1, *terrain_sample(terrain, column, row));
        lua_rawseti(L, -2, row + 1);
    }
}

static int check_triples(Arg list, const char *expected, int most) {
    int length = pc_check_list(list, expected, 3 * most);
    if (length == 0 || length % 3 != 0)
        pc_fail_arg(&list, "must be %s, so a multiple of 3 long and not empty; got %d items", expected, length);
    return length / 3;
}

int pc_l_add_mesh(lua_State *L) {
    static const char *const known[] = {"vertices", "triangles", OBSTACLE_FIELDS};
    ObstacleBuilder draft = pc_begin_obstacle(L, "add_mesh", known);
    Arg vertices = arg_field(&draft.fields, "vertices");
    Arg triangles = arg_field(&draft.fields, "triangles");
    int vertex_count = check_triples(vertices, "a flat list of x, y and z", PC_MAX_VERTICES);
    int triangle_count = check_triples(triangles, "a flat list of three indices a triangle", PC_MAX_TRIANGLES);

    Mesh *mesh =
        (Mesh *)pc_allocate_shape(&draft, pc_mesh_bytes((uint32_t)vertex_count, (uint32_t)triangle_count), HANDLE_REFS);
    pc_mesh_init(mesh, (uint32_t)vertex_count, (uint32_t)triangle_count);
    for (int i = 0; i < vertex_count; i++, lua_settop(L, draft.index)) {
        double parts[3];
        for (int part = 0; part < 3; part++)
            parts[part] = check_number(arg_item(&vertices, 3 * i + part + 1), &pc_coordinate);
        mesh_vertices(mesh)[i] = axes_swap(axes_of(draft.owner), v3(parts[0], parts[1], parts[2]));
    }
    for (int i = 0; i < 3 * triangle_count; i++, lua_settop(L, draft.index)) {
        mesh_indices(mesh)[i] = (uint32_t)pc_check_whole(arg_item(&triangles, i + 1), 1, vertex_count) - 1;
    }
    pc_mesh_build(mesh, new_userdata(L, pc_mesh_scratch_bytes(mesh->triangle_count), 0));
    return pc_finish_obstacle(&draft);
}

void pc_push_vertices(lua_State *L, const Shape *shape, Axes axes) {
    const Mesh *mesh = (const Mesh *)shape;
    lua_createtable(L, 3 * (int)mesh->vertex_count, 0);
    for (int i = 0; i < (int)mesh->vertex_count; i++)
        set_vector_items(L, lua_gettop(L), i, axes_swap(axes, mesh_vertices(mesh)[i]));
}

void pc_push_triangles(lua_State *L, const Shape *shape) {
    const Mesh *mesh = (const Mesh *)shape;
    lua_createtable(L, 3 * (int)mesh->triangle_count, 0);
    for (int i = 0; i < 3 * (int)mesh->triangle_count; i++) {
        lua_pushinteger(L, (lua_Integer)mesh_indices(mesh)[i] + 1);
        lua_rawseti(L, -2, i + 1);
    }
}
