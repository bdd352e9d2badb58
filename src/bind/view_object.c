#include "bind/view_object.h"

static const ViewObject *check_view_self(Call call) { return (const ViewObject *)check_self(call, &pc_view_class); }

static int l_view_polygon(lua_State *L) {
    Call call = call_of(L, "polygon");
    const ViewObject *view = check_view_self(call);
    if (view->has_patches)
        pc_fail(call, "a view with a 'target_height' may have holes and several parts, so use view:mesh() instead");
    int list = pc_push_list(arg_at(call, 2, "list"), 2 * (int)view->count);
    for (int i = 0; i < (int)view->count; i++) {
        set_number_item(L, list, 2 * i + 1, view->eye.x + view->corners[i].x);
        set_number_item(L, list, 2 * i + 2, view->eye.y + view->corners[i].y);
    }
    pc_end_list(L, list, 2 * (int)view->count);
    return 1;
}

/* The corners of each of its polygons. */
static uint32_t corners_per_part(const ViewObject *view) {
    return view->has_patches ? (uint32_t)PATCH_CORNERS : view->count;
}

static int l_view_area(lua_State *L) {
    const ViewObject *view = check_view_self(call_of(L, "area"));
    double area = 0;
    for (uint32_t first = 0, count = corners_per_part(view); first < view->count; first += count)
        area += pc_polygon_area(view->corners + first, count);
    lua_pushnumber(L, area);
    return 1;
}

static int l_view_contains(lua_State *L) {
    Call call = call_of(L, "contains");
    const ViewObject *view = check_view_self(call);
    Vec2 point = v3_xy(check_point(arg_at(call, 2, "point"), view->axes)), eye = v3_xy(view->eye);
    double tolerance = PC_SURFACE_EPSILON * maximum(v2_max_abs(point), v2_max_abs(eye));
    bool is_inside = false;
    for (uint32_t first = 0, count = corners_per_part(view); first < view->count && !is_inside; first += count)
        is_inside = pc_polygon_contains(view->corners + first, count, v2_sub(point, eye), tolerance);
    lua_pushboolean(L, is_inside);
    return 1;
}

/* The indices of a mesh's lists on the stack. */
typedef struct MeshLists {
    int vertices, normals, uvs, triangles;
} MeshLists;

static int push_mesh_list(const Arg *mesh, const char *name) {
    int list = pc_push_list(arg_field(mesh, name), 0);
    lua_pushvalue(mesh->call.L, list);
    lua_setfield(mesh->call.L, mesh->index, name);
    return list;
}

/* Returns how many there are. A fan's first vertex is the eye, which is added unless it is already the first corner.
 * Patches have only their corners. */
static int fill_vertices(lua_State *L, const ViewObject *view, const MeshLists *lists, bool is_local) {
    if (view->count == 0) return 0;
    Axes axes = view->axes;
    Vec2 ahead = axes_direction(axes, view->heading), turn = axes_rotation(axes, view->heading);
    int added = !view->has_patches && !is_eye(view->corners[0]), count = (int)view->count + added;
    for (int i = 0; i < count; i++) {
        Vec2 corner = i < added ? v2(0, 0) : view->corners[i - added];
        Vec3 place = is_local ? v2_at_height(v2_unrotate(corner, turn), 0) : v3_add(view->eye, v2_at_height(corner, 0));
        if (view->has_patches) place.z = is_local ? view->level - view->eye.z : view->level;
        set_vector_items(L, lists->vertices, i, axes_swap(axes, place));
        set_vector_items(L, lists->normals, i, axes_swap(axes, v3(0, 0, 1)));
        set_number_item(L, lists->uvs, 2 * i + 1,
                        0.5 + v2_cross(ahead, corner) * axes_rightward(axes) / (2 * view->range));
        set_number_item(L, lists->uvs, 2 * i + 2, 0.5 + v2_dot(ahead, corner) / (2 * view->range));
    }
    return count;
}

/* Wound so that the cross product of a triangle's first two sides points up, which is the front in either handedness.
 */
static int fill_triangles(lua_State *L, const ViewObject *view, int list, int vertices) {
    int count = vertices == 0 ? 0 : vertices - 1 - is_eye(view->corners[0]);
    int reversed = axes_rightward(view->axes) * axes_heading_sign(view->axes) < 0;
    for (int i = 0; i < count; i++) {
        const int rim[] = {i + 2, i + 3 <= vertices ? i + 3 : 2}, triangle[] = {1, rim[reversed], rim[!reversed]};
        for (int corner = 0; corner < 3; corner++) {
            lua_pushinteger(L, triangle[corner]);
            lua_rawseti(L, list, 3 * i + corner + 1);
        }
    }
    return count;
}

/* Wound as a fan's are. A patch whose near corners are both the eye is one triangle. */
static int fill_patch_triangles(lua_State *L, const ViewObject *view, int list, int vertices) {
    int reversed = axes_rightward(view->axes) * axes_heading_sign(view->axes) < 0, items = 0;
    for (int first = 0; first < vertices && first < (int)view->count; first += PATCH_CORNERS) {
        bool is_pointed = v2_equal(view->corners[first + PATCH_NEAR_LEFT], view->corners[first + PATCH_NEAR_RIGHT]);
        for (int i = 0; i < 2 - is_pointed; i++) {
            const int triangle[] = {PATCH_NEAR_LEFT, PATCH_FAR_LEFT + i + reversed, PATCH_FAR_LEFT + i + !reversed};
            for (int corner = 0; corner < 3; corner++) {
                lua_pushinteger(L, first + triangle[corner] + 1);
                lua_rawseti(L, list, ++items);
            }
        }
    }
    return items / 3;
}

/* view:mesh([{ space =, into = }]) -> { vertices, normals, uvs, triangles } */
static int l_view_mesh(lua_State *L) {
    static const char *const known[] = {"space", "into", NULL}, *const spaces[] = {"world", "local", NULL};
    Call call = call_of(L, "mesh");
    const ViewObject *view = check_view_self(call);
    Arg options = pc_options_at(call, 2, known);
    bool is_local = opt_choice(arg_field(&options, "space"), spaces, 0) == 1;
    pc_push_list(arg_field(&options, "into"), 0);
    Arg mesh = arg_on_top(&options, "into", 0);
    MeshLists lists;
    lists.vertices = push_mesh_list(&mesh, "vertices");
    lists.normals = push_mesh_list(&mesh, "normals");
    lists.uvs = push_mesh_list(&mesh, "uvs");
    lists.triangles = push_mesh_list(&mesh, "triangles");

    int vertices = fill_vertices(L, view, &lists, is_local);
    pc_end_list(L, lists.vertices, 3 * vertices);
    pc_end_list(L, lists.normals, 3 * vertices);
    pc_end_list(L, lists.uvs, 2 * vertices);
    pc_end_list(L, lists.triangles,
                3 * (view->has_patches ? fill_patch_triangles : fill_triangles)(L, view, lists.triangles, vertices));
    lua_settop(L, mesh.index);
    return 1;
}

static const luaL_Reg view_methods[] = {
    {"polygon", l_view_polygon},   {"mesh", l_view_mesh}, {"area", l_view_area},
    {"contains", l_view_contains}, {NULL, NULL},
};

const Class pc_view_class = {"view", MODULE_VIEW, view_methods, NULL, NULL, NULL, NULL};
