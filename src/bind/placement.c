/* world:ground_at, world:height_at, world:can_place and world:placement_map. */
#include "bind/callbacks.h"
#include "bind/filter.h"
#include "bind/grid_access.h"
#include "bind/module.h"
#include "bind/obstacle.h"

static void set_ground_fields(lua_State *L, Axes axes, Vec2 at, const Surface *surface) {
    set_point_field(L, "point", axes, v2_at_height(at, surface->height));
    set_point_field(L, "normal", axes, normal_facing(surface->normal, v3(0, 0, -1)));
    set_number_field(L, "slope", slope_of(surface->normal));
}

/* world:ground_at(point[, layers[, max_rise]]) -> { point, normal, slope, obstacle } | nil */
static int l_ground_at(lua_State *L) {
    Call call = call_of(L, "ground_at");
    WorldObject *owner = check_world(call);
    LayersRoom room;
    Vec3 point = check_point(arg_at(call, 2, "point"), owner->axes);
    double max_rise = opt_number(arg_at(call, 4, "max_rise"), &pc_limit, HUGE_VAL);
    Arg given = arg_at(call, 3, "layers");
    Layers layers = is_given(given) ? pc_opt_layers(given, &room) : default_ground_layers();

    const World *core = check_prepared(call, owner, INDEX_OBSTACLES);
    Ground ground;
    check_status(call, pc_world_ground_at(core, current_context(call, owner), point, &layers, max_rise, &ground));
    if (ground.obstacle.index == NO_INDEX) {
        lua_pushnil(L);
        return 1;
    }
    pc_push_result_with(L, 1, ground.obstacle, 4);
    set_ground_fields(L, owner->axes, v3_xy(point), &ground.surface);
    return 1;
}

/* world:height_at(x, y[, layers[, max_height]]) -> height | nil. The layers go in the context, so that not even a long
 * list makes garbage. */
static int l_height_at(lua_State *L) {
    Call call = call_of(L, "height_at");
    WorldObject *owner = check_world(call);
    double x = check_number(arg_at(call, 2, "x"), &pc_coordinate);
    double y = check_number(arg_at(call, 3, "y"), &pc_coordinate);
    Arg given = arg_at(call, 4, "layers");
    int layer_count = pc_count_layers(given);
    double max_height = opt_number(arg_at(call, 5, "max_height"), &pc_any_number, HUGE_VAL);

    const World *core = check_prepared(call, owner, INDEX_OBSTACLES);
    Context *context = current_context(call, owner);
    Layers layers = default_ground_layers();
    if (is_given(given)) {
        uint32_t *ids = pc_context_layers(context, (uint32_t)layer_count);
        check_memory(call, ids != NULL);
        layers = pc_read_layers(&given, ids, layer_count, false);
    }
    double height = 0;
    check_status(call, pc_world_height_at(core, context, v2(x, y), &layers, max_height, &height));
    if (height > -HUGE_VAL) {
        lua_pushnumber(L, height);
    } else {
        lua_pushnil(L);
    }
    return 1;
}

#define PLACE_FIELDS                                                                                                   \
    "position", "size", "radius", "heading", "max_slope", "max_step", "margin", "ground", "blocked_by", "ignore",      \
        "agents", "method", "reach", "max_rise"

/* `def` may point into the rooms. */
typedef struct PlaceTask {
    PlacementDef def;
    PlacementResult result; /* for can_place */
    PlacementMap map;       /* for placement_map */
    FilterRoom filter_room;
    LayersRoom ground_room, agents_room;
} PlaceTask;

static void read_building(const Arg *fields, Axes axes, Vec3 position, PlacementDef *def) {
    Footprint *footprint = &def->footprint;
    footprint->centre = v3_xy(position);
    footprint->rotation = axes_rotation(axes, opt_number(arg_field(fields, "heading"), &pc_any_number, 0));
    def->level = position.z;

    Arg size = arg_field(fields, "size");
    Arg radius = arg_field(fields, "radius");
    if (is_given(size) == is_given(radius))
        pc_fail(fields->call, "give either 'size' or 'radius'%s", is_given(size) ? ", not both" : "");
    footprint->is_round = is_given(radius);
    Vec3 extent = footprint->is_round ? v3_scale(v3(2, 2, 0), check_number(radius, &pc_positive_length))
                                      : pc_check_size(size, axes);
    if (extent.x < 1e-100 || extent.y < 1e-100) pc_fail_arg(&size, "must be positive along both ground axes");
    footprint->half = v2_scale(v3_xy(extent), 0.5);
    if (extent.z > 0) def->height = extent.z;
}

static void read_placement(const Arg *fields, const WorldObject *owner, Vec3 position, PlaceTask *task) {
    static const char *const methods[] = {"exact", "probes", NULL};
    PlacementDef *def = &task->def;
    *def = pc_default_placement();
    read_building(fields, owner->axes, position, def);
    def->max_slope = opt_number(arg_field(fields, "max_slope"), &pc_limit, def->max_slope);
    def->max_step = opt_number(arg_field(fields, "max_step"), &pc_limit, def->max_step);
    def->max_rise = opt_number(arg_field(fields, "max_rise"), &pc_limit, def->max_rise);
    def->margin = opt_number(arg_field(fields, "margin"), &pc_length, def->margin);
    def->reach = opt_number(arg_field(fields, "reach"), &pc_positive_length, def->reach);
    def->by_probes = opt_choice(arg_field(fields, "method"), methods, owner->has_raycast) == 1;

    Filter filter = pc_read_filter(fields, owner, &task->filter_room);
    def->blocking.layers = filter.layers;
    def->blocking.ignored = def->ground.ignored = filter.ignored;
    def->blocking.ignored_count = def->ground.ignored_count = filter.ignored_count;
    Arg ground = arg_field(fields, "ground");
    if (is_given(ground)) def->ground.layers = pc_opt_layers(ground, &task->ground_room);
    def->agents = pc_opt_layers(arg_field(fields, "agents"), &task->agents_room);
}

static unsigned placement_indexes(const PlacementDef *def) {
    return def->agents.limited ? INDEX_OBSTACLES | INDEX_POSITIONS : INDEX_OBSTACLES;
}

static void run_can_place(CallbackScope *scope, void *data) {
    PlaceTask *task = (PlaceTask *)data;
    check_status(scope->call, pc_world_can_place(scope->owner->core, scope_context(scope), &scope->callbacks,
                                                 &task->def, &task->result));
}

/* `obstacles` is the index of the first probe's. */
static void push_probes(lua_State *L, Axes axes, const PlaceTask *task, int obstacles) {
    lua_createtable(L, PROBE_COUNT, 0);
    for (int i = 0; i < PROBE_COUNT; i++) {
        const Probe *probe = &task->result.probes[i];
        lua_createtable(L, 0, 5);
        lua_pushboolean(L, probe->hit);
        lua_setfield(L, -2, "hit");
        if (probe->hit) set_ground_fields(L, axes, probe->at, &probe->ground.surface);
        if (!probe->hit) set_point_field(L, "point", axes, v2_at_height(probe->at, task->def.level));
        copy_into_field(L, "obstacle", obstacles + i);
        lua_rawseti(L, -2, i + 1);
    }
}

static void push_report(lua_State *L, Axes axes, const PlaceTask *task) {
    static const char *const reasons[] = {NULL, "no_ground", "collision", "slope", "step"};
    const PlacementResult *result = &task->result;
    /* All handles go on the stack before anything is made, since a finalizer could then remove them. */
    bool fits = result->failure == PLACEMENT_OK, hits_agent = !fits && result->agent.index != NO_INDEX;
    if (hits_agent) {
        push_handle(L, 1, WORLD_AGENTS, result->agent);
    } else {
        push_handle(L, 1, WORLD_OBSTACLES, fits ? no_id() : result->obstacle);
    }
    int culprit = lua_gettop(L);
    for (int i = 0; i < PROBE_COUNT && task->def.by_probes; i++) {
        const Probe *probe = &result->probes[i];
        push_handle(L, 1, WORLD_OBSTACLES, probe->hit ? probe->ground.obstacle : no_id());
    }

    lua_pushboolean(L, fits);
    lua_createtable(L, 0, fits ? 6 : 9);
    set_number_field(L, "slope", result->slope);
    set_number_field(L, "step", result->step);
    set_number_field(L, "height", result->height);
    set_number_field(L, "lowest", result->lowest);
    set_number_field(L, "highest", result->highest);
    if (task->def.by_probes) {
        push_probes(L, axes, task, culprit + 1);
        lua_setfield(L, -2, "probes");
    }
    if (fits) return;
    lua_pushstring(L, reasons[result->failure]);
    lua_setfield(L, -2, "reason");
    set_point_field(L, "point", axes, result->point);
    copy_into_field(L, hits_agent ? "agent" : "obstacle", culprit);
}

/* world:can_place(fields) -> ok, report */
static int l_can_place(lua_State *L) {
    static const char *const known[] = {PLACE_FIELDS, NULL};
    Call call = call_of(L, "can_place");
    WorldObject *owner = check_world(call);
    Arg fields = pc_options_at(call, 2, known);
    PlaceTask task;
    pad_stack(L, sizeof task);
    read_placement(&fields, owner, check_point(arg_field(&fields, "position"), owner->axes), &task);
    pc_with_raycast(call, owner, 1, placement_indexes(&task.def), run_can_place, &task);
    push_report(L, owner->axes, &task);
    return 2;
}

static void run_placement_map(CallbackScope *scope, void *data) {
    const PlaceTask *task = (const PlaceTask *)data;
    check_status(scope->call, pc_world_placement_map(scope->owner->core, scope_context(scope), &scope->callbacks,
                                                     &task->def, &task->map));
}

/* world:placement_map(fields) -> bytes */
static int l_placement_map(lua_State *L) {
    static const char *const known[] = {PLACE_FIELDS, "columns", "rows", "cell_size", NULL};
    Call call = call_of(L, "placement_map");
    WorldObject *owner = check_world(call);
    Arg fields = pc_options_at(call, 2, known);
    PlaceTask task;
    pad_stack(L, sizeof task);
    GridLayout *cells = &task.map.cells;
    Vec3 corner = pc_read_grid_layout(&fields, owner->axes, cells);
    pc_check_grid_limits(call, cells->columns, cells->rows, cells->size);
    read_placement(&fields, owner, corner, &task);

    size_t count = (size_t)cells->columns * (size_t)cells->rows;
    task.map.bytes = (uint8_t *)new_userdata(L, count, 0);
    pc_with_raycast(call, owner, 1, placement_indexes(&task.def), run_placement_map, &task);
    lua_pushlstring(L, (const char *)task.map.bytes, count);
    return 1;
}

void pc_open_placement(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"ground_at", l_ground_at},
                                             {"height_at", l_height_at},
                                             {"can_place", l_can_place},
                                             {"placement_map", l_placement_map},
                                             {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
