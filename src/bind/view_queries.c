/* view and scan, of a world, an agent and a light. */
#include "bind/agent.h"
#include "bind/callbacks.h"
#include "bind/filter.h"
#include "bind/light.h"
#include "bind/module.h"
#include "bind/profile.h"
#include "bind/view_object.h"

#define WORLD_VIEWPOINT_FIELDS "origin", "heading", "range", "fov", "blocked_by", "ignore", "height"
#define AGENT_VIEWPOINT_FIELDS "height", "zone"
#define VIEW_FIELDS                                                                                                    \
    "method", "tolerance", "resolution", "peripheral_rays", "edge_iterations", "edge_threshold", "target_height",      \
        "into", NULL
#define SCAN_FIELDS "rays", "into", NULL

/* The arguments of a view or scan, and its result. It points into itself, and to values left on the stack. */
typedef struct ViewTask {
    WorldObject *owner;
    int world;              /* its index */
    const Handle *observer; /* an agent or a light; NULL for a view from a point */
    ViewDef def;
    FilterRoom room;
    CornerList corners;
    DistanceList distances;
} ViewTask;

/* Reads where the view is taken from. A scan covers one cone, and a view every zone. */
typedef void ViewpointReader(ViewTask *task, const Arg *options, bool is_scan);

/* False if there is none. */
static bool read_target_height(const Arg *options, bool is_scan, double *target_height) {
    if (is_scan) return false;
    Arg given = arg_field(options, "target_height");
    *target_height = opt_number(given, &pc_coordinate, 0);
    return is_given(given);
}

static void read_world_viewpoint(ViewTask *task, const Arg *options, bool is_scan) {
    static const NumberRange view_range = {0, PC_MAX_COORDINATE, "a finite number from 0 to 1e12"};
    task->owner = check_world(options->call);
    task->world = 1;
    task->observer = NULL;
    Axes axes = task->owner->axes;
    Vec3 eye = check_point(arg_field(options, "origin"), axes);
    double base_z = eye.z, target_height = 0;
    eye.z += opt_number(arg_field(options, "height"), &pc_coordinate, 0);
    double heading = opt_number(arg_field(options, "heading"), &pc_any_number, 0);
    double range = check_number(arg_field(options, "range"), &view_range);
    double fov = opt_number(arg_field(options, "fov"), &pc_fov, 360);
    double peripheral_range = is_scan ? 0 : opt_number(arg_field(options, "peripheral_range"), &view_range, 0);
    pc_view_from_point(&task->def, axes, eye, heading, fov, range, peripheral_range);
    if (read_target_height(options, is_scan, &target_height))
        pc_view_plane_from_point(&task->def, base_z + target_height);
    task->def.viewpoint.filter = pc_read_filter(options, task->owner, &task->room);
}

/* The index of the named zone of the vision at index `vision`, or PC_NONE if none is named. */
static uint32_t opt_zone(Arg name, int vision) {
    lua_State *L = name.call.L;
    if (!is_given(name)) return PC_NONE;
    const char *known[MAX_SECTORS + 1] = {NULL};
    uint32_t count = ((const ProfileObject *)lua_touserdata(L, vision))->as.vision.zone_count;
    PC_ASSERT(count < PC_COUNT(known));
    push_ref(L, vision, PROFILE_NAMES); /* held here, in case a finalizer reloads the vision */
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(L, -1, (int)i + 1);
        known[i] = lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    int zone = pc_check_choice(name, known);
    lua_pop(L, 1);
    return (uint32_t)zone;
}

static void read_agent_viewpoint(ViewTask *task, const Arg *options, bool is_scan) {
    Call call = options->call;
    lua_State *L = call.L;
    const Handle *observer = check_agent_self(call);
    Arg given_height = arg_field(options, "height");
    double height = opt_number(given_height, &pc_coordinate, 0);
    double target_height = 0;
    bool has_plane = read_target_height(options, is_scan, &target_height);
    Arg zone_name = arg_field(options, "zone");
    check_not_removed(call, 1, observer);
    task->owner = observer->owner;
    task->world = push_world_of(L, 1);
    task->observer = observer;
    if (push_ref(L, 1, AGENT_REF_VISION) == LUA_TNIL) pc_fail(call, "%s has no vision", pc_push_title(L, 1));
    int vision = lua_gettop(L);
    uint32_t zone = opt_zone(zone_name, vision);
    push_ref(L, vision, PROFILE_STORAGE); /* the filter will point into it */

    const World *core = check_readable(call, observer);
    if (!is_given(given_height)) {
        AgentDef agent;
        pc_agent_read(core, observer->id, &agent);
        height = agent.eye_height;
    }
    Status status = pc_view_from_agent(&task->def, core, observer->id, zone, height, is_scan);
    if (status == PC_RANGE_TOO_LONG) {
        pc_fail(call, "the vision's 'range' must be finite, and at most 1e12, to be drawn; got %s",
                pc_push_number_text(L, task->def.range));
    }
    check_status(call, status);
    if (has_plane) pc_view_plane_from_agent(&task->def, core, observer->id, zone, target_height);
}

static void read_light_viewpoint(ViewTask *task, const Arg *options, bool is_scan) {
    Call call = options->call;
    const Handle *light = check_handle_self(call, &pc_light_class);
    Arg given_height = arg_field(options, "height");
    double height = opt_number(given_height, &pc_coordinate, 0);
    double target_height = 0;
    bool has_plane = read_target_height(options, is_scan, &target_height);
    check_not_removed(call, 1, light);
    task->owner = light->owner;
    task->world = push_world_of(call.L, 1);
    task->observer = light;
    const World *core = check_readable(call, light);
    if (pc_view_from_light(&task->def, core, light->id, is_given(given_height) ? &height : NULL, is_scan) != PC_OK) {
        pc_fail(call, "the light's 'range' must be finite, and at most 1e12, to be drawn; got %s",
                pc_push_number_text(call.L, task->def.range));
    }
    if (has_plane) pc_view_plane_from_light(&task->def, core, light->id, target_height);
}

/* Lua has run since the viewpoint was read, and may have replaced the light's layers or removed its agent. */
static void refresh_light_viewpoint(Call call, ViewTask *task) {
    ViewDef fresh;
    pc_view_from_light(&fresh, check_readable(call, task->observer), task->observer->id, NULL, true);
    task->def.viewpoint.filter.layers = fresh.viewpoint.filter.layers;
    task->def.observer = fresh.observer;
}

static void read_view_settings(ViewTask *task, const Arg *options) {
    static const char *const methods[] = {"exact", "rays", NULL};
    ViewDef *def = &task->def;
    FanSettings *fan = &def->fan;
    Arg tolerance = arg_field(options, "tolerance"), resolution = arg_field(options, "resolution");
    def->by_rays = opt_choice(arg_field(options, "method"), methods, task->owner->has_raycast) == 1;
    def->arc_error = opt_number(tolerance, &pc_positive_amount, def->arc_error);
    fan->resolution = opt_number(resolution, &pc_positive_amount, fan->resolution);
    fan->peripheral_rays = opt_whole(arg_field(options, "peripheral_rays"), 0, PC_MAX_RAYS, fan->peripheral_rays);
    fan->edge_iterations = opt_whole(arg_field(options, "edge_iterations"), 0, PC_MAX_BISECTIONS, fan->edge_iterations);
    fan->edge_threshold = opt_number(arg_field(options, "edge_threshold"), &pc_amount, fan->edge_threshold);

    Status status = pc_check_view(def);
    if (status == PC_ARC_ERROR_TOO_SMALL)
        pc_fail_expected(&tolerance, "at least 1e-10 of the range, which is the limit");
    if (status == PC_TOO_MANY_RAYS) {
        const char *rays = pc_push_number_text(options->call.L, pc_view_ray_count(def));
        pc_fail_arg(&resolution, "makes %s rays, and the limit is %d", rays, PC_MAX_RAYS);
    }
}

/* Reading the options may have removed the agent, and the game's raycast may let the world be collected. */
static void run_view_task(Call call, ViewTask *task, ScopeWork *work) {
    if (task->observer) check_not_removed(call, 1, task->observer);
    if (task->observer && task->observer->type == &pc_light_class) refresh_light_viewpoint(call, task);
    pc_with_raycast(call, task->owner, task->world, INDEX_OBSTACLES, work, task);
    check_open(call, task->owner);
}

static void run_view(CallbackScope *scope, void *data) {
    ViewTask *task = (ViewTask *)data;
    pc_view_take_ignored(&task->def, scope->owner->core);
    check_status(scope->call, pc_world_view(scope->owner->core, scope_context(scope), &scope->callbacks, &task->def,
                                            &task->corners));
}

static void run_plane_view(CallbackScope *scope, void *data) {
    ViewTask *task = (ViewTask *)data;
    pc_view_take_ignored(&task->def, scope->owner->core);
    check_status(scope->call, pc_world_plane_view(scope->owner->core, scope_context(scope), &scope->callbacks,
                                                  &task->def, &task->corners));
}

static void run_scan(CallbackScope *scope, void *data) {
    ViewTask *task = (ViewTask *)data;
    pc_view_take_ignored(&task->def, scope->owner->core);
    check_status(scope->call, pc_world_scan(scope->owner->core, scope_context(scope), &scope->callbacks, &task->def,
                                            &task->distances));
}

static ViewObject *push_view_to_fill(Arg into) {
    lua_State *L = into.call.L;
    if (!is_given(into))
        return (ViewObject *)pc_new_object(L, &pc_view_class, sizeof(ViewObject), sizeof(ViewObject), VIEW_REFS);
    ViewObject *view = (ViewObject *)test_object(L, into.index, &pc_view_class);
    if (!view) pc_fail_expected(&into, "a view");
    return view;
}

/* Copies the corners into the view on top of the stack. False if making room for them ran a finalizer that used or
 * freed the context that they lie in. */
static bool copy_view_corners(lua_State *L, ViewObject *view, const ViewTask *task) {
    uint32_t count = task->corners.count, uses = task->owner->context_uses;
    if (count > view->capacity) {
        uint32_t capacity = view->capacity ? 2 * count : count + 8; /* room to spare if it is being refilled */
        Vec2 *corners = (Vec2 *)new_userdata(L, capacity * sizeof(Vec2), 0);
        pop_into_ref(L, lua_gettop(L) - 1, VIEW_CORNERS);
        view->corners = corners;
        view->capacity = capacity;
        view->count = 0;
        if (task->owner->context_uses != uses || task->owner->closed) return false;
    }
    if (count > 0) memcpy(view->corners, task->corners.at, count * sizeof(Vec2));
    view->count = count;
    return true;
}

static int take_view(Call call, const char *const *known, ViewpointReader *read_viewpoint) {
    ViewTask task;
    Arg options = pc_options_at(call, 2, known);
    pad_stack(call.L, sizeof task);
    read_viewpoint(&task, &options, false);
    read_view_settings(&task, &options);
    ViewObject *view = push_view_to_fill(arg_field(&options, "into"));
    do {
        run_view_task(call, &task, task.def.has_plane ? run_plane_view : run_view);
    } while (!copy_view_corners(call.L, view, &task));
    view->axes = task.def.viewpoint.axes;
    view->eye = task.def.viewpoint.eye;
    view->heading = task.def.viewpoint.heading;
    view->range = task.def.range;
    view->has_patches = task.def.has_plane;
    view->level = task.def.has_plane ? task.def.plane.level : view->eye.z;
    return 1;
}

static int take_scan(Call call, const char *const *known, ViewpointReader *read_viewpoint) {
    ViewTask task;
    Arg options = pc_options_at(call, 2, known);
    pad_stack(call.L, sizeof task);
    read_viewpoint(&task, &options, true);
    int rays = task.def.scan_rays = opt_whole(arg_field(&options, "rays"), 1, PC_MAX_RAYS, task.def.scan_rays);
    int list = pc_push_list(arg_field(&options, "into"), rays);
    run_view_task(call, &task, run_scan);
    PC_ASSERT(task.distances.count == (uint32_t)rays);
    for (int ray = 0; ray < rays; ray++) set_number_item(call.L, list, ray + 1, task.distances.at[ray]);
    return return_list(call.L, list, rays);
}

static int l_world_view(lua_State *L) {
    static const char *const known[] = {WORLD_VIEWPOINT_FIELDS, "peripheral_range", VIEW_FIELDS};
    return take_view(call_of(L, "view"), known, read_world_viewpoint);
}

static int l_agent_view(lua_State *L) {
    static const char *const known[] = {AGENT_VIEWPOINT_FIELDS, VIEW_FIELDS};
    return take_view(call_of(L, "view"), known, read_agent_viewpoint);
}

static int l_world_scan(lua_State *L) {
    static const char *const known[] = {WORLD_VIEWPOINT_FIELDS, SCAN_FIELDS};
    return take_scan(call_of(L, "scan"), known, read_world_viewpoint);
}

static int l_agent_scan(lua_State *L) {
    static const char *const known[] = {AGENT_VIEWPOINT_FIELDS, SCAN_FIELDS};
    return take_scan(call_of(L, "scan"), known, read_agent_viewpoint);
}

static int l_light_view(lua_State *L) {
    static const char *const known[] = {"height", VIEW_FIELDS};
    return take_view(call_of(L, "view"), known, read_light_viewpoint);
}

static int l_light_scan(lua_State *L) {
    static const char *const known[] = {"height", SCAN_FIELDS};
    return take_scan(call_of(L, "scan"), known, read_light_viewpoint);
}

void pc_open_view_queries(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"view", l_world_view}, {"scan", l_world_scan}, {NULL, NULL}};
    static const luaL_Reg agent_methods[] = {{"view", l_agent_view}, {"scan", l_agent_scan}, {NULL, NULL}};
    static const luaL_Reg light_methods[] = {{"view", l_light_view}, {"scan", l_light_scan}, {NULL, NULL}};
    pc_add_methods(L, &pc_light_class, light_methods);
    pc_add_methods(L, &pc_world_class, world_methods);
    pc_add_methods(L, &pc_agent_class, agent_methods);
}
