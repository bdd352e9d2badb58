#include "bind/obstacle.h"

#include "bind/agent.h"
#include "bind/grids.h"
#include "bind/module.h"
#include "bind/names.h"
#include "shape/prism.h"
#include "shape/circle_sphere.h"

enum {
    OBSTACLE_POSITION,
    OBSTACLE_HEADING,
    OBSTACLE_LAYER,
    OBSTACLE_ENABLED,
    OBSTACLE_OPACITY,
    OBSTACLE_NAME,
    OBSTACLE_DATA,
    OBSTACLE_HEIGHT, /* the last that add_* leaves to pc_finish_obstacle */
    OBSTACLE_SIZE,
    OBSTACLE_RADIUS, /* the last that can be set */
    OBSTACLE_REMOVED,
    OBSTACLE_KIND,
    OBSTACLE_POINTS,
    OBSTACLE_CLOSED,
    OBSTACLE_CELLS,
    OBSTACLE_SOLID,
    OBSTACLE_HEIGHTS,
    OBSTACLE_VERTICES,
    OBSTACLE_TRIANGLES,
    OBSTACLE_COLUMNS,
    OBSTACLE_ROWS,
    OBSTACLE_CELL_SIZE
};

static const char *const obstacle_properties[] = {
    "position", "heading",  "layer",     "enabled", "opacity", "name",      "data",  "height",
    "size",     "radius",   "removed",   "kind",    "points",  "closed",    "cells", "solid",
    "heights",  "vertices", "triangles", "columns", "rows",    "cell_size", NULL,
};

static const char *const kind_names[] = {"wall", "polygon", "box", "circle", "sphere", "tiles", "terrain", "mesh"};

static bool kind_has(ShapeKind kind, int property) {
    switch (property) {
    case OBSTACLE_HEIGHT: return kind != SHAPE_SPHERE && kind <= SHAPE_TILES;
    case OBSTACLE_SIZE: return kind == SHAPE_BOX;
    case OBSTACLE_RADIUS: return kind == SHAPE_CIRCLE || kind == SHAPE_SPHERE;
    case OBSTACLE_POINTS: return kind == SHAPE_WALL || kind == SHAPE_POLYGON;
    case OBSTACLE_CLOSED: return kind == SHAPE_WALL;
    case OBSTACLE_CELLS:
    case OBSTACLE_SOLID: return kind == SHAPE_TILES;
    case OBSTACLE_HEIGHTS: return kind == SHAPE_TERRAIN;
    case OBSTACLE_VERTICES:
    case OBSTACLE_TRIANGLES: return kind == SHAPE_MESH;
    case OBSTACLE_COLUMNS:
    case OBSTACLE_ROWS:
    case OBSTACLE_CELL_SIZE: return kind_is_grid(kind);
    default: return true;
    }
}

const char *pc_push_obstacle_title(lua_State *L, int index) {
    const Obstacle *obstacle = &((const ObstacleObject *)lua_touserdata(L, index))->obstacle;
    return pc_push_title(L, index, kind_names[obstacle_kind(obstacle)], (uint32_t)obstacle->serial + 1);
}

void pc_push_obstacle(lua_State *L, int world, const Obstacle *obstacle) {
    push_handle(L, world, obstacle ? obstacle->handle : PC_NONE);
}

Obstacle *pc_check_obstacle(Arg arg, const WorldObject *owner) {
    ObstacleObject *object = (ObstacleObject *)test_object(arg.call.L, arg.index, &pc_obstacle_class);
    if (!object) pc_fail_expected(&arg, "an obstacle");
    if (object->owner != owner) pc_fail_arg(&arg, "is an obstacle of another world");
    return &object->obstacle;
}

void pc_check_obstacle_changeable(Call call, int index, const ObstacleObject *object) {
    if (object->obstacle.removed) pc_fail(call, "%s has been removed", pc_push_obstacle_title(call.L, index));
    check_changeable(call, object->owner);
}

void pc_push_result_with(lua_State *L, int world, const Obstacle *obstacle, int fields) {
    /* The handle comes first, since making the table may run a finalizer that removes the obstacle. */
    if (obstacle) push_handle(L, world, obstacle->handle);
    lua_createtable(L, 0, fields);
    if (!obstacle) return;
    lua_insert(L, -2);
    lua_setfield(L, -2, "obstacle");
}

Vec3 pc_check_size(Arg arg, Axes axes) {
    Vec3 size = check_point(arg, axes);
    if (size.x < 0 || size.y < 0 || size.z < 0) pc_fail_arg(&arg, "must not be negative on any axis");
    return size;
}

static void get_obstacle_property(lua_State *L, void *memory, int property) {
    const ObstacleObject *object = (const ObstacleObject *)memory;
    const Obstacle *obstacle = &object->obstacle;
    const Shape *shape = obstacle_shape(obstacle);
    Axes axes = axes_of(object->owner);
    if (!kind_has(shape->type->kind, property) || (property == OBSTACLE_HEIGHT && shape->height == 0)) {
        lua_pushnil(L);
        return;
    }
    switch (property) {
    case OBSTACLE_POSITION: push_point(L, axes, shape->position); break;
    case OBSTACLE_HEADING: lua_pushnumber(L, obstacle->heading); break;
    case OBSTACLE_LAYER: pc_push_layer(L, obstacle->layer); break;
    case OBSTACLE_ENABLED: lua_pushboolean(L, obstacle->enabled); break;
    case OBSTACLE_OPACITY: lua_pushnumber(L, obstacle->opacity); break;
    case OBSTACLE_NAME: pc_push_name(L, 1); break;
    case OBSTACLE_DATA: pc_push_table_ref(L, 1, HANDLE_DATA); break;
    case OBSTACLE_HEIGHT: lua_pushnumber(L, shape->height); break;
    case OBSTACLE_SIZE: push_point(L, axes, v2_at_height(prism_points((const Prism *)shape)[0], shape->height)); break;
    case OBSTACLE_RADIUS: lua_pushnumber(L, ((const Round *)shape)->radius); break;
    case OBSTACLE_REMOVED: lua_pushboolean(L, obstacle->removed); break;
    case OBSTACLE_KIND: lua_pushstring(L, kind_names[shape->type->kind]); break;
    case OBSTACLE_POINTS: pc_push_points(L, shape); break;
    case OBSTACLE_CLOSED: lua_pushboolean(L, ((const Prism *)shape)->closed); break;
    case OBSTACLE_CELLS: pc_push_tile_rows(L, shape); break;
    case OBSTACLE_SOLID:
        push_ref(L, 1, TILES_SOLID);
        pc_push_copy(L, lua_gettop(L));
        break;
    case OBSTACLE_HEIGHTS: pc_push_height_rows(L, shape); break;
    case OBSTACLE_VERTICES: pc_push_vertices(L, shape, axes); break;
    case OBSTACLE_TRIANGLES: pc_push_triangles(L, shape); break;
    case OBSTACLE_COLUMNS: lua_pushinteger(L, settable_columns(shape)); break;
    case OBSTACLE_ROWS: lua_pushinteger(L, settable_rows(shape)); break;
    default: lua_pushnumber(L, shape_cells(shape)->size); break;
    }
}

/* Reads a property that changes where or whether the obstacle is indexed. A number comes back in x. May run Lua. */
static Vec3 read_indexed_property(const Arg *value, const ObstacleObject *object, int property) {
    switch (property) {
    case OBSTACLE_POSITION: return check_point(*value, axes_of(object->owner));
    case OBSTACLE_SIZE: return pc_check_size(*value, axes_of(object->owner));
    case OBSTACLE_ENABLED: return v3(pc_check_boolean(*value), 0, 0);
    case OBSTACLE_OPACITY: return v3(check_number(*value, &pc_share), 0, 0);
    case OBSTACLE_HEIGHT: return v3(opt_number(*value, &pc_length, 0), 0, 0);
    case OBSTACLE_RADIUS: return v3(check_number(*value, &pc_length), 0, 0);
    default: break;
    }
    double heading = check_number(*value, &pc_any_number);
    if (heading != 0 && kind_is_grid(obstacle_kind(&object->obstacle))) {
        pc_fail_expected(value, "0, as tiles and terrain do not turn");
    }
    return v3(heading, 0, 0);
}

static void write_indexed_property(Obstacle *obstacle, int property, Vec3 value) {
    Shape *shape = obstacle_shape(obstacle);
    switch (property) {
    case OBSTACLE_POSITION: shape->position = value; break;
    case OBSTACLE_HEADING: obstacle->heading = value.x; break;
    case OBSTACLE_ENABLED: obstacle->enabled = value.x != 0; break;
    case OBSTACLE_OPACITY: obstacle->opacity = value.x; break;
    case OBSTACLE_HEIGHT: shape->height = value.x; break;
    case OBSTACLE_RADIUS: ((Round *)shape)->radius = value.x; break;
    default: prism_points((Prism *)shape)[0] = v3_xy(value); shape->height = value.z;
    }
}

/* Sets the property if it is one that no index depends on. */
static bool set_label(const Arg *value, int index, Obstacle *obstacle, int property) {
    switch (property) {
    case OBSTACLE_LAYER: obstacle->layer = pc_check_layer(*value); return true;
    case OBSTACLE_NAME: pc_set_name(value, index); return true;
    case OBSTACLE_DATA: pc_set_data(value, index); return true;
    default: return false;
    }
}

static void set_obstacle_property(const Arg *value, void *memory, int property) {
    ObstacleObject *object = (ObstacleObject *)memory;
    Obstacle *obstacle = &object->obstacle;
    if (!kind_has(obstacle_kind(obstacle), property)) {
        pc_fail_arg(value, "is not a field of %s", pc_push_obstacle_title(value->call.L, 1));
    }
    if (property > OBSTACLE_RADIUS) pc_fail_arg(value, "is read-only");
    if (obstacle->removed)
        pc_fail_arg(value, "cannot be set: %s has been removed", pc_push_obstacle_title(value->call.L, 1));
    check_changeable(value->call, object->owner);
    if (property == OBSTACLE_LAYER) {
        uint32_t layer = pc_check_layer(*value);
        check_memory(value->call, pc_scene_reserve(&object->owner->world.scene, layer));
        pc_scene_set_layer(&object->owner->world.scene, obstacle, layer);
        return;
    }
    if (set_label(value, 1, obstacle, property)) return;

    Vec3 read = read_indexed_property(value, object, property);
    pc_check_obstacle_changeable(value->call, 1, object);
    pc_scene_mark_dirty(&object->owner->world.scene, obstacle);
    write_indexed_property(obstacle, property, read);
    pc_scene_place(&object->owner->world.scene, obstacle);
}

ObstacleBuilder pc_begin_obstacle(lua_State *L, const char *name, const char *const *known) {
    Call call = call_of(L, name);
    ObstacleBuilder draft = {arg_at(call, 2, NULL), check_world(call), NULL, 0};
    pc_check_fields(&draft.fields, known);
    return draft;
}

void *pc_allocate_shape(ObstacleBuilder *draft, size_t bytes, int refs) {
    lua_State *L = draft->fields.call.L;
    draft->object = (ObstacleObject *)pc_new_object(L, &pc_obstacle_class, sizeof(ObstacleObject) + bytes,
                                                    sizeof(ObstacleObject) + sizeof(Shape), refs);
    draft->index = lua_gettop(L);
    copy_into_ref(L, draft->index, HANDLE_WORLD, 1);
    draft->object->owner = draft->owner;
    Obstacle *obstacle = &draft->object->obstacle;
    obstacle->opacity = 1;
    obstacle->enabled = true;
    obstacle->layer = LAYER_DEFAULT;
    return obstacle_shape(obstacle);
}

int pc_finish_obstacle(const ObstacleBuilder *draft) {
    Call call = draft->fields.call;
    Obstacle *obstacle = &draft->object->obstacle;
    for (int property = 0; property <= OBSTACLE_HEIGHT; property++) {
        if (!kind_has(obstacle_kind(obstacle), property)) continue;
        Arg value = arg_field(&draft->fields, obstacle_properties[property]);
        if (is_given(value) && !set_label(&value, draft->index, obstacle, property)) {
            write_indexed_property(obstacle, property, read_indexed_property(&value, draft->object, property));
        }
    }
    Scene *scene = &check_changeable(call, draft->owner)->scene;
    if (scene->obstacles.count >= PC_MAX_OBSTACLES)
        pc_fail(call, "a world holds at most %d obstacles", PC_MAX_OBSTACLES);
    check_memory(call, pc_scene_reserve(scene, obstacle->layer));
    obstacle->handle = pc_anchor(call.L, 1, draft->index);
    pc_scene_add(scene, obstacle);
    lua_settop(call.L, draft->index);
    return 1;
}

static int l_obstacle_contains(lua_State *L) {
    Call call = call_of(L, "contains");
    const ObstacleObject *object = (const ObstacleObject *)check_self(call, &pc_obstacle_class);
    Vec3 point = check_point(arg_at(call, 2, "point"), axes_of(object->owner));
    lua_pushboolean(L, shape_locate(obstacle_shape(&object->obstacle), point) != LOCATION_OUTSIDE);
    return 1;
}

static int l_obstacle_remove(lua_State *L) {
    Call call = call_of(L, "remove");
    ObstacleObject *object = (ObstacleObject *)check_self(call, &pc_obstacle_class);
    if (object->obstacle.removed) return 0;
    World *core = check_changeable(call, object->owner);
    int world = push_world_of(L, 1);
    if (object->obstacle.wearer) pc_drop_body(L, world, object->obstacle.wearer);
    pc_world_remove_obstacle(core, &object->obstacle);
    pc_release_anchor(L, world, object->obstacle.handle);
    return 0;
}

static int l_obstacle_tostring(lua_State *L) {
    check_self(call_of(L, "tostring"), &pc_obstacle_class);
    pc_push_obstacle_title(L, 1);
    return 1;
}

static const luaL_Reg obstacle_methods[] = {
    {"contains", l_obstacle_contains}, {"remove", l_obstacle_remove}, {"get", pc_l_obstacle_get},
    {"set", pc_l_obstacle_set},        {"cell_at", pc_l_cell_at},     {NULL, NULL},
};

static const luaL_Reg obstacle_metamethods[] = {{"__tostring", l_obstacle_tostring}, {NULL, NULL}};

const Class pc_obstacle_class = {"obstacle",          MODULE_OBSTACLE,       obstacle_methods,     obstacle_metamethods,
                                 obstacle_properties, get_obstacle_property, set_obstacle_property};
