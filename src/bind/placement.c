/* world:ground_at and world:can_place. */
#include "bind/guard.h"
#include "bind/module.h"
#include "bind/names.h"
#include "bind/obstacle.h"
#include "placement/overlap.h"
#include "placement/can_place.h"

static Layers opt_ground_layers(Arg arg, LayersRoom *room) {
    Layers ground = {room->ids, 1, true};
    room->ids[0] = LAYER_GROUND;
    return is_given(arg) ? pc_opt_layers(arg, room) : ground;
}

static void set_ground_fields(lua_State *L, Axes axes, Vec2 at, const Surface *surface) {
    set_point_field(L, "point", axes, v2_at_height(at, surface->height));
    set_point_field(L, "normal", axes, normal_facing(surface->normal, v3(0, 0, -1)));
    set_number_field(L, "slope", slope_of(surface->normal));
}

/* world:ground_at(point[, layers]) -> { point, normal, slope, obstacle } | nil */
int pc_l_ground_at(lua_State *L) {
    Call call = call_of(L, "ground_at");
    WorldObject *owner = check_world(call);
    LayersRoom room;
    Vec2 at = v3_xy(check_point(arg_at(call, 2, "point"), axes_of(owner)));
    Filter filter = ground_filter(opt_ground_layers(arg_at(call, 3, "layers"), &room));

    ObstacleList *obstacles = &scratch_of(owner)->site.obstacles;
    Ground ground;
    check_memory(call, pc_list_obstacles(&check_queryable(call, owner)->scene, box2(at, at), obstacles));
    if (!pc_ground_at(obstacles, &filter, at, &ground)) {
        lua_pushnil(L);
        return 1;
    }
    pc_push_result_with(L, 1, ground.obstacle, 4);
    set_ground_fields(L, axes_of(owner), at, &ground.surface);
    return 1;
}

typedef struct PlaceTask {
    PlacementDef plan;
    Layers agents;
    PlacementResult verdict;
    const Agent *agent; /* in the way */
    FilterRoom filter_room;
    LayersRoom ground_room, agents_room;
} PlaceTask;

static void read_building(const Arg *fields, Axes axes, PlacementDef *plan) {
    Footprint *footprint = &plan->footprint;
    Vec3 position = check_point(arg_field(fields, "position"), axes);
    footprint->centre = v3_xy(position);
    footprint->turn = axes_rotation(axes, opt_number(arg_field(fields, "heading"), &pc_any_number, 0));
    plan->level = position.z;

    Arg size = arg_field(fields, "size");
    Arg radius = arg_field(fields, "radius");
    if (is_given(size) == is_given(radius))
        pc_fail(fields->call, "give either 'size' or 'radius'%s", is_given(size) ? ", not both" : "");
    footprint->is_round = is_given(radius);
    Vec3 extent = footprint->is_round ? v3_scale(v3(2, 2, 0), check_number(radius, &pc_positive_length))
                                      : pc_check_size(size, axes);
    if (extent.x < 1e-100 || extent.y < 1e-100) pc_fail_arg(&size, "must be positive along both ground axes");
    footprint->half = v2_scale(v3_xy(extent), 0.5);
    plan->height = extent.z > 0 ? extent.z : HUGE_VAL;
}

static void read_plan(const Arg *fields, const WorldObject *owner, PlaceTask *task) {
    static const char *const methods[] = {"exact", "probes", NULL};
    PlacementDef *plan = &task->plan;
    read_building(fields, axes_of(owner), plan);
    plan->max_slope = opt_number(arg_field(fields, "max_slope"), &pc_limit, HUGE_VAL);
    plan->max_step = opt_number(arg_field(fields, "max_step"), &pc_limit, HUGE_VAL);
    plan->margin = opt_number(arg_field(fields, "margin"), &pc_length, 0);
    plan->reach = opt_number(arg_field(fields, "reach"), &pc_positive_length, 100);
    plan->by_probes = opt_choice(arg_field(fields, "method"), methods, owner->has_raycast) == 1;
    plan->blocking = pc_read_filter(fields, owner, &task->filter_room);
    plan->blocking.cover = ANY_OPACITY;
    plan->ground = plan->blocking;
    plan->ground.layers = opt_ground_layers(arg_field(fields, "ground"), &task->ground_room);
    task->agents = pc_opt_layers(arg_field(fields, "agents"), &task->agents_room);
}

static void find_agent_in_way(Call call, World *world, PlaceTask *task) {
    const Footprint *footprint = &task->plan.footprint;
    double reach = v2_length(footprint->half) + world->roster.largest_radius;
    check_memory(call, pc_nearby_find(&world->nearby, &world->allocator, &world->roster,
                                      v2_at_height(footprint->centre, 0), reach, &task->agents, true));
    for (uint32_t i = 0; i < world->nearby.found.count; i++) {
        const Agent *agent = (const Agent *)world->nearby.found.at[i].item;
        Vec2 where;
        if ((task->agent && task->agent->rank < agent->rank) ||
            !pc_building_overlaps_disc(footprint, v3_xy(agent->position), agent->radius, &where))
            continue;
        GroundPoint spot = {v2_at_height(where, task->verdict.height), NULL};
        task->agent = agent;
        task->verdict.refusal = PLACEMENT_COLLISION;
        task->verdict.spot = spot;
    }
}

static void judge_plan(Guarded *guarded, void *memory) {
    PlaceTask *task = (PlaceTask *)memory;
    World *world = &guarded->owner->world;
    check_memory(guarded->call, pc_can_place(&world->scene, &guarded->host.rays, &scratch_of(guarded->owner)->site,
                                             &task->plan, &task->verdict));
    task->agent = NULL;
    if (task->agents.limited && task->verdict.refusal != PLACEMENT_NO_GROUND &&
        task->verdict.refusal != PLACEMENT_COLLISION) {
        find_agent_in_way(guarded->call, world, task);
    }
}

/* `obstacles` is the index of the first probe's. */
static void push_probes(lua_State *L, Axes axes, const PlaceTask *task, int obstacles) {
    lua_createtable(L, PROBE_COUNT, 0);
    for (int i = 0; i < PROBE_COUNT; i++) {
        const Probe *probe = &task->verdict.probes[i];
        lua_createtable(L, 0, 5);
        lua_pushboolean(L, probe->hit);
        lua_setfield(L, -2, "hit");
        if (probe->hit) set_ground_fields(L, axes, probe->at, &probe->ground.surface);
        if (!probe->hit) set_point_field(L, "point", axes, v2_at_height(probe->at, task->plan.level));
        copy_into_field(L, "obstacle", obstacles + i);
        lua_rawseti(L, -2, i + 1);
    }
}

static void push_report(lua_State *L, Axes axes, const PlaceTask *task) {
    static const char *const reasons[] = {NULL, "no_ground", "collision", "slope", "step"};
    const PlacementResult *verdict = &task->verdict;
    /* All handles go on the stack before anything is made, since a finalizer could then remove them. */
    int culprit = lua_gettop(L) + 1;
    pc_push_obstacle(L, 1, verdict->spot.obstacle);
    for (int i = 0; i < PROBE_COUNT && task->plan.by_probes; i++)
        pc_push_obstacle(L, 1, verdict->probes[i].ground.obstacle);
    if (task->agent) push_handle(L, 1, task->agent->handle);
    int agent = lua_gettop(L);

    lua_pushboolean(L, verdict->refusal == PLACEMENT_OK);
    lua_createtable(L, 0, verdict->refusal == PLACEMENT_OK ? 4 : 7);
    set_number_field(L, "slope", verdict->slope);
    set_number_field(L, "step", verdict->step);
    set_number_field(L, "height", verdict->height);
    if (task->plan.by_probes) {
        push_probes(L, axes, task, culprit + 1);
        lua_setfield(L, -2, "probes");
    }
    if (verdict->refusal == PLACEMENT_OK) return;
    lua_pushstring(L, reasons[verdict->refusal]);
    lua_setfield(L, -2, "reason");
    set_point_field(L, "point", axes, verdict->spot.point);
    copy_into_field(L, task->agent ? "agent" : "obstacle", task->agent ? agent : culprit);
}

/* world:can_place(fields) -> ok, report */
int pc_l_can_place(lua_State *L) {
    static const char *const known[] = {"position", "size",   "radius", "heading",    "max_slope",
                                        "max_step", "margin", "ground", "blocked_by", "ignore",
                                        "agents",   "method", "reach",  NULL};
    Call call = call_of(L, "can_place");
    WorldObject *owner = check_world(call);
    Arg fields = pc_options_at(call, 2, known);
    PlaceTask task;
    pad_stack(L, sizeof task);
    read_plan(&fields, owner, &task);
    pc_guard_rays(call, owner, 1, judge_plan, &task);
    push_report(L, axes_of(owner), &task);
    return 2;
}
