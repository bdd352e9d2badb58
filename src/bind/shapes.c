/* world:add_* for the shapes that a few numbers describe. */
#include "bind/module.h"
#include "bind/obstacle.h"
#include "shape/prism.h"
#include "shape/circle_sphere.h"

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

static int add_outline(ObstacleBuilder *draft, ShapeKind kind, bool closed) {
    lua_State *L = draft->fields.call.L;
    Arg points = arg_field(&draft->fields, "points");
    int count = pc_check_list(points, "a list of coordinates or of points", 2 * PC_MAX_POINTS);
    bool flat = push_item(L, points.index, 1) == LUA_TNUMBER;
    if (flat && count % 2 != 0) pc_fail_arg(&points, "must hold pairs of coordinates, got an odd number (%d)", count);
    if (flat) count /= 2;
    int fewest = kind == SHAPE_WALL ? 2 : 3;
    if (count < fewest) pc_fail_arg(&points, "must hold at least %d points, got %d", fewest, count);
    if (count > PC_MAX_POINTS) pc_fail_arg(&points, "has %d points, and the limit is %d", count, PC_MAX_POINTS);

    Prism *prism = (Prism *)pc_allocate_shape(draft, pc_prism_bytes(kind, (uint32_t)count), HANDLE_REFS);
    pc_prism_init(prism, kind, (uint32_t)count, closed);
    for (int i = 0; i < count; i++) prism_points(prism)[i] = read_ground_point(&points, i, flat, axes_of(draft->owner));
    return pc_finish_obstacle(draft);
}

void pc_push_points(lua_State *L, const Shape *shape) {
    const Prism *prism = (const Prism *)shape;
    lua_createtable(L, 2 * (int)prism->corner_count, 0);
    for (int i = 0; i < (int)prism->corner_count; i++) {
        set_number_item(L, -2, 2 * i + 1, prism_points(prism)[i].x);
        set_number_item(L, -2, 2 * i + 2, prism_points(prism)[i].y);
    }
}

int pc_l_add_wall(lua_State *L) {
    static const char *const known[] = {"points", "closed", "height", OBSTACLE_FIELDS};
    ObstacleBuilder draft = pc_begin_obstacle(L, "add_wall", known);
    return add_outline(&draft, SHAPE_WALL, opt_boolean(arg_field(&draft.fields, "closed"), false));
}

int pc_l_add_polygon(lua_State *L) {
    static const char *const known[] = {"points", "height", OBSTACLE_FIELDS};
    ObstacleBuilder draft = pc_begin_obstacle(L, "add_polygon", known);
    return add_outline(&draft, SHAPE_POLYGON, true);
}

int pc_l_add_box(lua_State *L) {
    static const char *const known[] = {"size", OBSTACLE_FIELDS};
    ObstacleBuilder draft = pc_begin_obstacle(L, "add_box", known);
    Vec3 size = pc_check_size(arg_field(&draft.fields, "size"), axes_of(draft.owner));
    Prism *box = (Prism *)pc_allocate_shape(&draft, pc_prism_bytes(SHAPE_BOX, 4), HANDLE_REFS);
    pc_prism_init(box, SHAPE_BOX, 4, true);
    prism_points(box)[0] = v3_xy(size);
    box->shape.height = size.z;
    return pc_finish_obstacle(&draft);
}

static int add_round(ObstacleBuilder draft, ShapeKind kind) {
    double radius = check_number(arg_field(&draft.fields, "radius"), &pc_length);
    pc_round_init((Round *)pc_allocate_shape(&draft, sizeof(Round), HANDLE_REFS), kind, radius);
    return pc_finish_obstacle(&draft);
}

int pc_l_add_circle(lua_State *L) {
    static const char *const known[] = {"radius", "height", OBSTACLE_FIELDS};
    return add_round(pc_begin_obstacle(L, "add_circle", known), SHAPE_CIRCLE);
}

int pc_l_add_sphere(lua_State *L) {
    static const char *const known[] = {"radius", OBSTACLE_FIELDS};
    return add_round(pc_begin_obstacle(L, "add_sphere", known), SHAPE_SPHERE);
}
