/* view and scan, of a world and of an agent. */
#include "bind/agent.h"
#include "bind/guard.h"
#include "bind/module.h"
#include "bind/view.h"
#include "bind/viewpoint.h"
#include "view/scan.h"
#include "view/view.h"

#define VIEW_FIELDS                                                                                                    \
    "method", "tolerance", "resolution", "peripheral_rays", "edge_iterations", "edge_threshold", "into", NULL
#define SCAN_FIELDS "rays", "into", NULL

#define FINEST_TOLERANCE 1e-10 /* of the range; a full circle then has about 220,000 sides */

typedef void OutlookReader(Outlook *outlook, const Arg *options, bool is_scan);

typedef struct ViewTask {
    Outlook outlook;
    bool by_rays;
    double tolerance;
    FanSettings fan;
    QueryScratch *scratch;
} ViewTask;

static QueryScratch *take_scratch(Guarded *guarded, const Outlook *outlook) {
    QueryScratch *scratch = scratch_of(guarded->owner);
    scratch->uses++;
    guarded->host.rays.observer = outlook->observer;
    return scratch;
}

/* Reading the options may have removed the agent, and the game's raycast may have let the world be collected. */
static void look_out(Call call, const Outlook *outlook, GuardedWork *work, void *task) {
    if (outlook->observer) pc_check_present(call, 1, check_agent_self(call));
    pc_guard_rays(call, outlook->owner, outlook->world, work, task);
    check_open(call, outlook->owner);
}

static void read_view_settings(ViewTask *task, const Arg *options) {
    static const char *const methods[] = {"exact", "rays", NULL};
    double range = task->outlook.range;
    Arg tolerance = arg_field(options, "tolerance"), resolution = arg_field(options, "resolution");
    task->by_rays = opt_choice(arg_field(options, "method"), methods, task->outlook.owner->has_raycast) == 1;
    task->tolerance = opt_number(tolerance, &pc_positive_amount, range / 1000);
    if (task->tolerance < range * FINEST_TOLERANCE)
        pc_fail_expected(&tolerance, "at least 1e-10 of the range, which is the limit");

    FanSettings *fan = &task->fan;
    fan->resolution = opt_number(resolution, &pc_positive_amount, 1);
    fan->peripheral_rays = opt_whole(arg_field(options, "peripheral_rays"), 0, PC_MAX_RAYS, 10);
    fan->edge_iterations = opt_whole(arg_field(options, "edge_iterations"), 0, PC_MAX_BISECTIONS, 4);
    fan->edge_threshold = opt_number(arg_field(options, "edge_threshold"), &pc_amount, range / 100);
    double rays = pc_fan_width(&task->outlook.viewpoint) * fan->resolution;
    if (rays > PC_MAX_RAYS) {
        pc_fail_arg(&resolution, "makes %s rays, and the limit is %d", pc_push_number_text(options->call.L, rays),
                    PC_MAX_RAYS);
    }
}

static void work_out_view(Guarded *guarded, void *memory) {
    ViewTask *task = (ViewTask *)memory;
    World *world = &guarded->owner->world;
    const Viewpoint *viewpoint = &task->outlook.viewpoint;
    task->scratch = take_scratch(guarded, &task->outlook);
    Polygon2 *outline = &task->scratch->outline;
    check_memory(guarded->call,
                 task->by_rays ? pc_fan_view(&world->scene, &guarded->host.rays, viewpoint, &task->fan, outline)
                               : pc_exact_view(&world->scene, &world->horizon, viewpoint, task->tolerance, outline));
}

static ViewObject *push_view_to_fill(Arg into) {
    lua_State *L = into.call.L;
    if (!is_given(into))
        return (ViewObject *)pc_new_object(L, &pc_view_class, sizeof(ViewObject), sizeof(ViewObject), VIEW_REFS);
    ViewObject *view = (ViewObject *)test_object(L, into.index, &pc_view_class);
    if (!view) pc_fail_expected(&into, "a view");
    return view;
}

/* Copies the outline into the view on top of the stack. False if making room ran a finalizer that overwrote the
 * outline. */
static bool copy_outline(lua_State *L, ViewObject *view, const QueryScratch *scratch) {
    uint32_t count = scratch->outline.corners.count, uses = scratch->uses;
    if (count > view->capacity) {
        uint32_t capacity = view->capacity ? 2 * count : count + 8; /* one that is refilled will soon stop growing */
        Vec2 *corners = (Vec2 *)new_userdata(L, capacity * sizeof(Vec2), 0);
        pop_into_ref(L, lua_gettop(L) - 1, VIEW_CORNERS);
        view->corners = corners;
        view->capacity = capacity;
        view->count = 0;
        if (scratch->uses != uses || scratch->outline.corners.count != count) return false;
    }
    if (count > 0) memcpy(view->corners, scratch->outline.corners.at, count * sizeof(Vec2));
    view->count = count;
    return true;
}

static int take_view(Call call, const char *const *known, OutlookReader *read_outlook) {
    ViewTask task;
    Arg options = pc_options_at(call, 2, known);
    pad_stack(call.L, sizeof task);
    read_outlook(&task.outlook, &options, false);
    read_view_settings(&task, &options);
    ViewObject *view = push_view_to_fill(arg_field(&options, "into"));
    do {
        look_out(call, &task.outlook, work_out_view, &task);
    } while (!copy_outline(call.L, view, task.scratch));
    view->axes = task.outlook.viewpoint.axes;
    view->eye = task.outlook.viewpoint.eye;
    view->heading = task.outlook.viewpoint.heading;
    view->range = task.outlook.range;
    return 1;
}

int pc_l_world_view(lua_State *L) {
    static const char *const known[] = {WORLD_VIEWPOINT_FIELDS, "peripheral_range", VIEW_FIELDS};
    return take_view(call_of(L, "view"), known, pc_read_world_outlook);
}

int pc_l_agent_view(lua_State *L) {
    static const char *const known[] = {AGENT_VIEWPOINT_FIELDS, VIEW_FIELDS};
    return take_view(call_of(L, "view"), known, pc_read_agent_outlook);
}

typedef struct ScanTask {
    Outlook outlook;
    int rays;
    QueryScratch *scratch;
} ScanTask;

static void work_out_scan(Guarded *guarded, void *memory) {
    ScanTask *task = (ScanTask *)memory;
    World *world = &guarded->owner->world;
    task->scratch = take_scratch(guarded, &task->outlook);
    check_memory(guarded->call, pc_scan(&world->scene, &guarded->host.rays, &task->scratch->scan,
                                        &task->outlook.viewpoint, task->rays));
}

static int take_scan(Call call, const char *const *known, OutlookReader *read_outlook) {
    ScanTask task;
    Arg options = pc_options_at(call, 2, known);
    pad_stack(call.L, sizeof task);
    read_outlook(&task.outlook, &options, true);
    task.rays = opt_whole(arg_field(&options, "rays"), 1, PC_MAX_RAYS, 256);
    int list = pc_push_list(arg_field(&options, "into"), task.rays);
    look_out(call, &task.outlook, work_out_scan, &task);
    for (int ray = 0; ray < task.rays; ray++)
        set_number_item(call.L, list, ray + 1, task.scratch->scan.distances.at[ray]);
    pc_end_list(call.L, list, task.rays);
    return 1;
}

int pc_l_world_scan(lua_State *L) {
    static const char *const known[] = {WORLD_VIEWPOINT_FIELDS, SCAN_FIELDS};
    return take_scan(call_of(L, "scan"), known, pc_read_world_outlook);
}

int pc_l_agent_scan(lua_State *L) {
    static const char *const known[] = {AGENT_VIEWPOINT_FIELDS, SCAN_FIELDS};
    return take_scan(call_of(L, "scan"), known, pc_read_agent_outlook);
}
