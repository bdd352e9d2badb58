#include "bind/obstacle_arrays.h"

#include "bind/grid_access.h"

/* Returns its index. Making it may run the world's finalizer, which frees the arrays. */
static int push_array_table(Call call, const WorldObject *owner, int length) {
    lua_createtable(call.L, length, 0);
    check_open(call, owner);
    return lua_gettop(call.L);
}

void pc_push_points(Call call, const WorldObject *owner, const ObstacleDef *def) {
    int count = (int)def->point_count, list = push_array_table(call, owner, 2 * count);
    for (int i = 0; i < count; i++) {
        set_number_item(call.L, list, 2 * i + 1, def->points[i].x);
        set_number_item(call.L, list, 2 * i + 2, def->points[i].y);
    }
}

void pc_push_vertices(Call call, const WorldObject *owner, const ObstacleDef *def) {
    int count = (int)def->vertex_count, list = push_array_table(call, owner, 3 * count);
    for (int i = 0; i < count; i++) set_vector_items(call.L, list, i, axes_swap(owner->axes, def->vertices[i]));
}

void pc_push_triangles(Call call, const WorldObject *owner, const ObstacleDef *def) {
    int count = 3 * (int)def->triangle_count, list = push_array_table(call, owner, count);
    for (int i = 0; i < count; i++) {
        lua_pushinteger(call.L, (lua_Integer)def->indices[i] + 1);
        lua_rawseti(call.L, list, i + 1);
    }
}

void pc_push_grid_rows(Call call, const WorldObject *owner, const ObstacleDef *def) {
    int rows = push_array_table(call, owner, def->rows);
    for (int row = 0; row < def->rows; row++) {
        int list = push_array_table(call, owner, def->columns);
        for (int column = 0; column < def->columns; column++) {
            push_grid_cell(call.L, def, column, row);
            lua_rawseti(call.L, list, column + 1);
        }
        lua_rawseti(call.L, rows, row + 1);
    }
}
