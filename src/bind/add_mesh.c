/* world:add_mesh. */
#include "bind/module.h"
#include "bind/obstacle.h"

static int check_triples(Arg list, const char *expected, int most) {
    int length = pc_check_list(list, expected, 3 * most);
    if (length == 0 || length % 3 != 0)
        pc_fail_arg(&list, "must be %s, so a multiple of 3 long and not empty; got %d items", expected, length);
    return length / 3;
}

static int l_add_mesh(lua_State *L) {
    static const char *const known[] = {"vertices", "triangles", OBSTACLE_FIELDS};
    ObstacleBuilder builder;
    pc_begin_obstacle(&builder, L, "add_mesh", SHAPE_MESH, known);
    Arg vertices = arg_field(&builder.fields, "vertices");
    Arg triangles = arg_field(&builder.fields, "triangles");
    int vertex_count = check_triples(vertices, "a flat list of x, y and z", PC_MAX_VERTICES);
    int triangle_count = check_triples(triangles, "a flat list of three indices a triangle", PC_MAX_TRIANGLES);

    size_t bytes = (size_t)vertex_count * sizeof(Vec3) + 3 * (size_t)triangle_count * sizeof(uint32_t);
    Vec3 *points = (Vec3 *)obstacle_array_room(&builder, bytes);
    uint32_t *indices = (uint32_t *)(points + vertex_count);
    int top = lua_gettop(L);
    for (int i = 0; i < vertex_count; i++, lua_settop(L, top)) {
        double parts[3];
        for (int part = 0; part < 3; part++)
            parts[part] = check_number(arg_item(&vertices, 3 * i + part + 1), &pc_coordinate);
        points[i] = axes_swap(builder.owner->axes, v3(parts[0], parts[1], parts[2]));
    }
    for (int i = 0; i < 3 * triangle_count; i++, lua_settop(L, top)) {
        indices[i] = (uint32_t)pc_check_whole(arg_item(&triangles, i + 1), 1, vertex_count) - 1;
    }
    builder.def.vertices = points;
    builder.def.vertex_count = (uint32_t)vertex_count;
    builder.def.indices = indices;
    builder.def.triangle_count = (uint32_t)triangle_count;
    return pc_finish_obstacle(&builder);
}

void pc_open_add_mesh(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"add_mesh", l_add_mesh}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
