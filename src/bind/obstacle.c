#include "bind/obstacle.h"

#include "bind/agent.h"
#include "bind/collector.h"
#include "bind/names.h"
#include "bind/obstacle_arrays.h"
#include "bind/old_handles.h"
#include "bind/removal.h"

enum {
    OBSTACLE_PROPERTY_POSITION,
    OBSTACLE_PROPERTY_HEADING,
    OBSTACLE_PROPERTY_LAYER,
    OBSTACLE_PROPERTY_ENABLED,
    OBSTACLE_PROPERTY_OPACITY,
    OBSTACLE_PROPERTY_OPACITY_DEPTH,
    OBSTACLE_PROPERTY_BLOCKS_FROM,
    OBSTACLE_PROPERTY_NAME,
    OBSTACLE_PROPERTY_DATA,
    OBSTACLE_PROPERTY_HEIGHT, /* the last that pc_finish_obstacle reads */
    OBSTACLE_PROPERTY_SIZE,
    OBSTACLE_PROPERTY_RADIUS, /* the last that can be set */
    OBSTACLE_PROPERTY_REMOVED,
    OBSTACLE_PROPERTY_KIND,
    OBSTACLE_PROPERTY_POINTS,
    OBSTACLE_PROPERTY_CLOSED,
    OBSTACLE_PROPERTY_CELLS,
    OBSTACLE_PROPERTY_SOLID,
    OBSTACLE_PROPERTY_HEIGHTS,
    OBSTACLE_PROPERTY_VERTICES,
    OBSTACLE_PROPERTY_TRIANGLES,
    OBSTACLE_PROPERTY_COLUMNS,
    OBSTACLE_PROPERTY_ROWS,
    OBSTACLE_PROPERTY_CELL_SIZE
};

static const char *const obstacle_properties[] = {
    "position", "heading",  "layer",     "enabled", "opacity", "opacity_depth", "blocks_from", "name",  "data",
    "height",   "size",     "radius",    "removed", "kind",    "points",        "closed",      "cells", "solid",
    "heights",  "vertices", "triangles", "columns", "rows",    "cell_size",     NULL,
};

static const char *const wall_side_names[] = {"left", "right", NULL};

static bool kind_has_property(ShapeKind kind, int property) {
    switch (property) {
    case OBSTACLE_PROPERTY_OPACITY_DEPTH: return kind_is_solid(kind);
    case OBSTACLE_PROPERTY_HEIGHT: return kind != SHAPE_SPHERE && kind <= SHAPE_TILES;
    case OBSTACLE_PROPERTY_SIZE: return kind == SHAPE_BOX;
    case OBSTACLE_PROPERTY_RADIUS: return kind == SHAPE_CIRCLE || kind == SHAPE_SPHERE;
    case OBSTACLE_PROPERTY_POINTS: return kind == SHAPE_WALL || kind == SHAPE_POLYGON;
    case OBSTACLE_PROPERTY_BLOCKS_FROM:
    case OBSTACLE_PROPERTY_CLOSED: return kind == SHAPE_WALL;
    case OBSTACLE_PROPERTY_CELLS:
    case OBSTACLE_PROPERTY_SOLID: return kind == SHAPE_TILES;
    case OBSTACLE_PROPERTY_HEIGHTS: return kind == SHAPE_TERRAIN;
    case OBSTACLE_PROPERTY_VERTICES:
    case OBSTACLE_PROPERTY_TRIANGLES: return kind == SHAPE_MESH;
    case OBSTACLE_PROPERTY_COLUMNS:
    case OBSTACLE_PROPERTY_ROWS:
    case OBSTACLE_PROPERTY_CELL_SIZE: return kind_is_grid(kind);
    default: return true;
    }
}

void pc_push_result_with(lua_State *L, int world, ObstacleId obstacle, int fields) {
    /* The handle comes first, since making the table may run a finalizer that removes the obstacle. */
    if (obstacle.index != NO_INDEX) push_handle(L, world, WORLD_OBSTACLES, obstacle);
    lua_createtable(L, 0, fields);
    if (obstacle.index == NO_INDEX) return;
    lua_insert(L, -2);
    lua_setfield(L, -2, "obstacle");
}

Vec3 pc_check_size(Arg arg, Axes axes) {
    Vec3 size = check_point(arg, axes);
    if (size.x < 0 || size.y < 0 || size.z < 0) pc_fail_arg(&arg, "must not be negative on any axis");
    return size;
}

static void push_obstacle_def_property(Call call, const Handle *obstacle, int property) {
    lua_State *L = call.L;
    const WorldObject *owner = obstacle->owner;
    ObstacleDef def;
    check_obstacle_def(call, obstacle, &def);
    switch (property) {
    case OBSTACLE_PROPERTY_POSITION: push_point(L, owner->axes, def.position); break;
    case OBSTACLE_PROPERTY_HEADING: lua_pushnumber(L, def.heading); break;
    case OBSTACLE_PROPERTY_LAYER: pc_push_layer(L, def.layer); break;
    case OBSTACLE_PROPERTY_ENABLED: lua_pushboolean(L, def.enabled); break;
    case OBSTACLE_PROPERTY_OPACITY: lua_pushnumber(L, def.opacity); break;
    case OBSTACLE_PROPERTY_OPACITY_DEPTH: push_number_unless(L, def.opacity_depth, 0); break;
    case OBSTACLE_PROPERTY_BLOCKS_FROM: /* NULL pushes nil */
        lua_pushstring(L, def.blocks_from == WALL_BOTH_SIDES ? NULL : wall_side_names[def.blocks_from == WALL_RIGHT]);
        break;
    case OBSTACLE_PROPERTY_HEIGHT: push_number_unless(L, def.height, 0); break;
    case OBSTACLE_PROPERTY_SIZE: push_point(L, owner->axes, v2_at_height(def.size, def.height)); break;
    case OBSTACLE_PROPERTY_RADIUS: lua_pushnumber(L, def.radius); break;
    case OBSTACLE_PROPERTY_POINTS: pc_push_points(call, owner, &def); break;
    case OBSTACLE_PROPERTY_CLOSED: lua_pushboolean(L, def.closed); break;
    case OBSTACLE_PROPERTY_CELLS:
    case OBSTACLE_PROPERTY_HEIGHTS: pc_push_grid_rows(call, owner, &def); break;
    case OBSTACLE_PROPERTY_VERTICES: pc_push_vertices(call, owner, &def); break;
    case OBSTACLE_PROPERTY_TRIANGLES: pc_push_triangles(call, owner, &def); break;
    case OBSTACLE_PROPERTY_COLUMNS: lua_pushinteger(L, def.columns); break;
    case OBSTACLE_PROPERTY_ROWS: lua_pushinteger(L, def.rows); break;
    default: PC_ASSERT(property == OBSTACLE_PROPERTY_CELL_SIZE); lua_pushnumber(L, def.cell_size);
    }
}

static void get_obstacle_property(lua_State *L, void *object, int property) {
    const Handle *obstacle = (const Handle *)object;
    check_not_closed(call_of(L, "obstacle"), obstacle->owner);
    if (!kind_has_property((ShapeKind)obstacle->shape, property)) {
        lua_pushnil(L);
        return;
    }
    switch (property) {
    case OBSTACLE_PROPERTY_NAME: pc_push_name(L, 1); break;
    case OBSTACLE_PROPERTY_DATA: pc_push_data(L); break;
    case OBSTACLE_PROPERTY_REMOVED: lua_pushboolean(L, obstacle->removed); break;
    case OBSTACLE_PROPERTY_KIND: lua_pushstring(L, pc_shape_name((ShapeKind)obstacle->shape)); break;
    case OBSTACLE_PROPERTY_SOLID:
        push_ref(L, 1, TILES_SOLID);
        pc_push_copy(L, lua_gettop(L));
        break;
    default: push_obstacle_def_property(call_of(L, "obstacle"), obstacle, property); break;
    }
}

/* Reads a property that the core stores into `def`, whose `kind` is set. Returns which field that is. May run Lua. */
static ObstacleField read_obstacle_field(const Arg *value, Axes axes, int property, ObstacleDef *def) {
    switch (property) {
    case OBSTACLE_PROPERTY_POSITION: def->position = check_point(*value, axes); return OBSTACLE_POSITION;
    case OBSTACLE_PROPERTY_HEADING:
        def->heading = check_number(*value, &pc_any_number);
        if (def->heading != 0 && kind_is_grid(def->kind))
            pc_fail_expected(value, "0, as tiles and terrain do not turn");
        return OBSTACLE_HEADING;
    case OBSTACLE_PROPERTY_LAYER: def->layer = pc_check_layer(*value); return OBSTACLE_LAYER;
    case OBSTACLE_PROPERTY_ENABLED: def->enabled = pc_check_boolean(*value); return OBSTACLE_ENABLED;
    case OBSTACLE_PROPERTY_OPACITY: def->opacity = check_number(*value, &pc_share); return OBSTACLE_OPACITY;
    case OBSTACLE_PROPERTY_OPACITY_DEPTH:
        def->opacity_depth = opt_number(*value, &pc_positive_length, 0);
        return OBSTACLE_OPACITY_DEPTH;
    case OBSTACLE_PROPERTY_BLOCKS_FROM:
        def->blocks_from = WALL_BOTH_SIDES;
        if (is_given(*value)) def->blocks_from = pc_check_choice(*value, wall_side_names) == 0 ? WALL_LEFT : WALL_RIGHT;
        return OBSTACLE_BLOCKS_FROM;
    case OBSTACLE_PROPERTY_HEIGHT: def->height = opt_number(*value, &pc_length, 0); return OBSTACLE_HEIGHT;
    case OBSTACLE_PROPERTY_RADIUS: def->radius = check_number(*value, &pc_length); return OBSTACLE_RADIUS;
    default: break;
    }
    PC_ASSERT(property == OBSTACLE_PROPERTY_SIZE);
    Vec3 size = pc_check_size(*value, axes);
    def->size = v3_xy(size);
    def->height = size.z;
    return OBSTACLE_SIZE;
}

/* For a new obstacle: sets the property if it is one that only the handle stores. */
static bool set_obstacle_label(const Arg *value, int index, int property) {
    if (property == OBSTACLE_PROPERTY_NAME) pc_set_name(value, index);
    if (property == OBSTACLE_PROPERTY_DATA) pc_set_data(value, index);
    return property == OBSTACLE_PROPERTY_NAME || property == OBSTACLE_PROPERTY_DATA;
}

static void set_obstacle_property(const Arg *value, void *object, int property) {
    const Handle *obstacle = (const Handle *)object;
    ObstacleDef def;
    def.kind = (ShapeKind)obstacle->shape;
    check_not_closed(value->call, obstacle->owner);
    if (!kind_has_property(def.kind, property))
        pc_fail_arg(value, "is not a field of %s", pc_push_title(value->call.L, 1));
    if (property > OBSTACLE_PROPERTY_RADIUS) pc_fail_arg(value, "is read-only");
    check_settable(value, obstacle);
    if (property == OBSTACLE_PROPERTY_NAME || property == OBSTACLE_PROPERTY_DATA) {
        if (property == OBSTACLE_PROPERTY_NAME) pc_obstacle_renamed(obstacle->owner->core, obstacle->id);
        pc_set_label(value, property == OBSTACLE_PROPERTY_NAME);
        return;
    }
    ObstacleField field = read_obstacle_field(value, obstacle->owner->axes, property, &def);
    World *core = check_handle_changeable(value->call, obstacle);
    check_status(value->call, pc_obstacle_set(core, obstacle->id, field, &def));
}

void pc_begin_obstacle(ObstacleBuilder *builder, lua_State *L, const char *name, ShapeKind kind,
                       const char *const *known) {
    Call call = call_of(L, name);
    builder->owner = check_world(call);
    builder->fields = arg_at(call, 2, NULL);
    pc_check_fields(&builder->fields, known);
    pad_stack(L, sizeof *builder);
    builder->def = pc_default_obstacle(kind);
    builder->solid = 0;
}

int pc_finish_obstacle(ObstacleBuilder *builder) {
    Call call = builder->fields.call;
    lua_State *L = call.L;
    WorldObject *owner = builder->owner;
    ObstacleDef *def = &builder->def;
    Handle *obstacle =
        pc_new_handle(L, &pc_obstacle_class, owner, builder->solid ? (int)TILES_SOLID : (int)HANDLE_REFS);
    int index = lua_gettop(L);
    obstacle->shape = (uint8_t)def->kind;
    if (builder->solid) copy_into_ref(L, index, TILES_SOLID, builder->solid);
    for (int property = 0; property <= OBSTACLE_PROPERTY_HEIGHT; property++) {
        if (!kind_has_property(def->kind, property)) continue;
        Arg value = arg_field(&builder->fields, obstacle_properties[property]);
        if (is_given(value) && !set_obstacle_label(&value, index, property))
            read_obstacle_field(&value, owner->axes, property, def);
    }

    World *core = check_changeable(call, owner);
    pc_before_handle_add(call, 1, OBSTACLE_HANDLE, pc_next_obstacle_index(core));
    reserve_handle_slot(L, 1, WORLD_OBSTACLES, pc_next_obstacle_index(core));
    check_status(call, pc_obstacle_add(core, def, &obstacle->id));
    obstacle->number = (uint32_t)pc_obstacle_number(core, obstacle->id);
    pc_store_handle(L, index, obstacle);

    /* Only the world and the handle stay on the stack, so that a collection can take the copy of a large array. */
    lua_settop(L, index);
    lua_replace(L, 2);
    lua_settop(L, 2);
    pc_after_add(L, owner, 1);
    return 1;
}

static int l_obstacle_contains(lua_State *L) {
    Call call = call_of(L, "contains");
    const Handle *obstacle = check_obstacle_self(call);
    Vec3 point = check_point(arg_at(call, 2, "point"), obstacle->owner->axes);
    lua_pushboolean(L, pc_obstacle_contains(check_readable(call, obstacle), obstacle->id, point));
    return 1;
}

static int l_obstacle_remove(lua_State *L) {
    Call call = call_of(L, "remove");
    Handle *obstacle = check_obstacle_self(call);
    if (obstacle->removed) return 0;
    World *core = check_changeable(call, obstacle->owner);
    AgentId agent = pc_obstacle_owner(core, obstacle->id);
    if (agent.index != NO_INDEX) {
        push_handle(L, push_world_of(L, 1), WORLD_AGENTS, agent);
        pc_before_handle_change(call, lua_gettop(L));
    }
    int world = pc_begin_removal(call);
    Status status = pc_obstacle_remove(core, obstacle->id);
    if (status == PC_OK && agent.index != NO_INDEX) pc_drop_body(L, world, agent);
    pc_end_removal(call, world, status, true);
    return 0;
}

static int l_obstacle_tostring(lua_State *L) {
    check_self(call_of(L, "tostring"), &pc_obstacle_class);
    pc_push_title(L, 1);
    return 1;
}

static const luaL_Reg obstacle_own_methods[] = {
    {"contains", l_obstacle_contains}, {"remove", l_obstacle_remove}, {NULL, NULL}};
static const luaL_Reg obstacle_metamethods[] = {{"__tostring", l_obstacle_tostring}, {NULL, NULL}};

const Class pc_obstacle_class = {"obstacle",          MODULE_OBSTACLE,       obstacle_own_methods, obstacle_metamethods,
                                 obstacle_properties, get_obstacle_property, set_obstacle_property};
