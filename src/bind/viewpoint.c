#include "bind/viewpoint.h"

#include "bind/agent.h"
#include "bind/profile.h"
#include "sense/agent_view.h"
#include "sense/look.h"

static const NumberRange view_range = {0, PC_MAX_COORDINATE, "a finite number from 0 to 1e12"};

void pc_read_world_outlook(Outlook *outlook, const Arg *options, bool is_scan) {
    outlook->owner = check_world(options->call);
    outlook->world = 1;
    outlook->observer = NULL;
    Axes axes = axes_of(outlook->owner);
    Vec3 eye = check_point(arg_field(options, "origin"), axes);
    eye.z += opt_number(arg_field(options, "height"), &pc_coordinate, 0);
    Viewpoint *viewpoint = &outlook->viewpoint;
    pc_viewpoint_init(viewpoint, axes, eye, opt_number(arg_field(options, "heading"), &pc_any_number, 0));

    double range = check_number(arg_field(options, "range"), &view_range);
    pc_viewpoint_add_sector(viewpoint, opt_number(arg_field(options, "fov"), &pc_opening, 360), range);
    if (!is_scan)
        pc_viewpoint_add_sector(viewpoint, 360, opt_number(arg_field(options, "peripheral_range"), &view_range, 0));
    outlook->range = viewpoint_range(viewpoint);
    viewpoint->filter = pc_read_filter(options, outlook->owner, &outlook->room);
}

/* The index of the named zone of the vision on top of the stack, or PC_NONE if none is named. */
static uint32_t opt_zone(Arg name, const Vision *vision) {
    lua_State *L = name.call.L;
    const char *known[MOST_SECTORS + 1] = {NULL};
    if (!is_given(name)) return PC_NONE;
    push_ref(L, lua_gettop(L), PROFILE_NAMES); /* held here, in case a finalizer reloads the vision */
    for (uint32_t i = 0; i < vision->zone_count; i++) {
        lua_rawgeti(L, -1, (int)i + 1);
        known[i] = lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    int zone = pc_check_choice(name, known);
    lua_pop(L, 1);
    return (uint32_t)zone;
}

void pc_read_agent_outlook(Outlook *outlook, const Arg *options, bool is_scan) {
    Call call = options->call;
    const AgentObject *object = check_agent_self(call);
    const Agent *agent = &object->agent;
    double height = opt_number(arg_field(options, "height"), &pc_coordinate, agent->eye_height);
    Arg zone_name = arg_field(options, "zone");
    pc_check_present(call, 1, object);
    if (!agent->vision) pc_fail(call, "%s has no vision", pc_push_agent_title(call.L, 1));
    outlook->owner = object->owner;
    outlook->world = push_world_of(call.L, 1);
    outlook->observer = agent;
    outlook->range = 0;
    push_ref(call.L, 1, AGENT_VISION);
    uint32_t only = opt_zone(zone_name, agent->vision);
    if (is_scan && only == PC_NONE) only = MAIN_ZONE;
    push_ref(call.L, lua_gettop(call.L), PROFILE_STORAGE); /* the filter points into it */

    Viewpoint *viewpoint = &outlook->viewpoint;
    pc_viewpoint_init(viewpoint, axes_of(object->owner), v3_add(agent->position, v3(0, 0, height)), agent->heading);
    viewpoint->filter = pc_sight_filter(agent, NULL, outlook->room.ignored);
    for (uint32_t i = 0; i < agent->vision->zone_count; i++) {
        if (only != PC_NONE && i != only) continue;
        const Zone *zone = &agent->vision->zones[i];
        if (zone->range > PC_MAX_COORDINATE) {
            pc_fail(call, "the vision's 'range' must be finite, and at most 1e12, to be drawn; got %s",
                    pc_push_number_text(call.L, zone->range));
        }
        outlook->range = maximum(outlook->range, zone->range);
        if (is_scan) {
            /* A shader needs to know the slices, tilt or not. */
            pc_viewpoint_add_sector(viewpoint, zone->fov, zone->range);
        } else if (agent->enabled) {
            pc_viewpoint_add_zone(viewpoint, zone, agent->forward);
        }
    }
}
