/* world:add_* for the shapes that a few numbers describe. */
#include "bind/module.h"
#include "bind/obstacle.h"

static Vec2 read_ground_point(const Arg *points, int corner, bool flat, Axes axes) {
    Arg first = arg_item(points, flat ? 2 * corner + 1 : corner + 1);
    Vec3 point = v3(0, 0, 0);
    if (flat) {
        point.x = check_number(first, &pc_coordinate);
        point.y = check_number(arg_item(points, 2 * corner + 2), &pc_coordinate);
    } else {
        point = check_point(first, axes);
    }
    if (point.z != 0) {
        const char *up = axes_y_is_up(axes) ? "y" : "z";
        pc_fail_arg(&first, "must lie on the ground plane, but its %s is %s; raise the whole shape with 'position'", up,
                    pc_push_number_text(first.call.L, point.z));
    }
    arg_pop(first);
    return v3_xy(point);
}

static int add_outline(ObstacleBuilder *builder) {
    lua_State *L = builder->fields.call.L;
    Arg points = arg_field(&builder->fields, "points");
    int count = pc_check_list(points, "a list of coordinates or of points", 2 * PC_MAX_POINTS);
    bool flat = push_item(L, points.index, 1) == LUA_TNUMBER;
    if (flat && count % 2 != 0) pc_fail_arg(&points, "must hold pairs of coordinates, got an odd number (%d)", count);
    if (flat) count /= 2;
    int fewest = builder->def.kind == SHAPE_WALL ? 2 : 3;
    if (count < fewest) pc_fail_arg(&points, "must hold at least %d points, got %d", fewest, count);
    if (count > PC_MAX_POINTS) pc_fail_arg(&points, "has %d points, and the limit is %d", count, PC_MAX_POINTS);

    Vec2 *corners = (Vec2 *)obstacle_array_room(builder, (size_t)count * sizeof(Vec2));
    for (int i = 0; i < count; i++) corners[i] = read_ground_point(&points, i, flat, builder->owner->axes);
    builder->def.points = corners;
    builder->def.point_count = (uint32_t)count;
    return pc_finish_obstacle(builder);
}

static int l_add_wall(lua_State *L) {
    static const char *const known[] = {"points", "closed", "height", "blocks_from", OBSTACLE_FIELDS};
    ObstacleBuilder builder;
    pc_begin_obstacle(&builder, L, "add_wall", SHAPE_WALL, known);
    builder.def.closed = opt_boolean(arg_field(&builder.fields, "closed"), builder.def.closed);
    return add_outline(&builder);
}

static int l_add_polygon(lua_State *L) {
    static const char *const known[] = {"points", "height", SOLID_FIELDS};
    ObstacleBuilder builder;
    pc_begin_obstacle(&builder, L, "add_polygon", SHAPE_POLYGON, known);
    return add_outline(&builder);
}

static int l_add_box(lua_State *L) {
    static const char *const known[] = {"size", SOLID_FIELDS};
    ObstacleBuilder builder;
    pc_begin_obstacle(&builder, L, "add_box", SHAPE_BOX, known);
    Vec3 size = pc_check_size(arg_field(&builder.fields, "size"), builder.owner->axes);
    builder.def.size = v3_xy(size);
    builder.def.height = size.z;
    return pc_finish_obstacle(&builder);
}

static int add_with_radius(lua_State *L, const char *name, ShapeKind kind, const char *const *known) {
    ObstacleBuilder builder;
    pc_begin_obstacle(&builder, L, name, kind, known);
    builder.def.radius = check_number(arg_field(&builder.fields, "radius"), &pc_length);
    return pc_finish_obstacle(&builder);
}

static int l_add_circle(lua_State *L) {
    static const char *const known[] = {"radius", "height", SOLID_FIELDS};
    return add_with_radius(L, "add_circle", SHAPE_CIRCLE, known);
}

static int l_add_sphere(lua_State *L) {
    static const char *const known[] = {"radius", SOLID_FIELDS};
    return add_with_radius(L, "add_sphere", SHAPE_SPHERE, known);
}

void pc_open_add_primitives(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"add_wall", l_add_wall},     {"add_polygon", l_add_polygon},
                                             {"add_box", l_add_box},       {"add_circle", l_add_circle},
                                             {"add_sphere", l_add_sphere}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
