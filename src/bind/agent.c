#include "bind/agent.h"

#include "bind/collector.h"
#include "bind/filter.h"
#include "bind/module.h"
#include "bind/names.h"
#include "bind/old_handles.h"
#include "bind/profile.h"
#include "bind/removal.h"

enum {
    AGENT_PROPERTY_POSITION,
    AGENT_PROPERTY_HEADING,
    AGENT_PROPERTY_FORWARD,
    AGENT_PROPERTY_PITCH,
    AGENT_PROPERTY_EYE_HEIGHT,
    AGENT_PROPERTY_SIGHT_POINTS,
    AGENT_PROPERTY_RADIUS,
    AGENT_PROPERTY_LAYER,
    AGENT_PROPERTY_TEAM,
    AGENT_PROPERTY_VISIBILITY,
    AGENT_PROPERTY_VISION,
    AGENT_PROPERTY_HEARING,
    AGENT_PROPERTY_AWARENESS,
    AGENT_PROPERTY_ENABLED,
    AGENT_PROPERTY_NAME,
    AGENT_PROPERTY_DATA,
    AGENT_PROPERTY_IGNORE,
    AGENT_PROPERTY_BODY, /* the last that can be set */
    AGENT_PROPERTY_EYE,
    AGENT_PROPERTY_REMOVED
};

#define SETTABLE_AGENT_FIELDS                                                                                          \
    "position", "heading", "forward", "pitch", "eye_height", "sight_points", "radius", "layer", "team", "visibility",  \
        "vision", "hearing", "awareness", "enabled", "name", "data", "ignore", "body"

static const char *const agent_properties[] = {SETTABLE_AGENT_FIELDS, "eye", "removed", NULL};

static const NumberRange pitch_range = {-90, 90, "a number of degrees from -90 to 90"};

static AgentDef check_agent_def(Call call, const Handle *agent) {
    AgentDef def;
    pc_agent_read(check_readable(call, agent), agent->id, &def);
    return def;
}

/* The points are copied first, since making a vec may run a finalizer that replaces them. So may making room for the
 * copy, hence the loop. */
static void push_sight_points(Call call, const Handle *agent) {
    lua_State *L = call.L;
    AgentDef def = check_agent_def(call, agent);
    Vec3 *copy = NULL;
    for (uint32_t room = 0; room < def.sight_point_count; def = check_agent_def(call, agent)) {
        if (copy) lua_pop(L, 1);
        room = def.sight_point_count;
        copy = (Vec3 *)new_userdata(L, room * sizeof(Vec3), 0);
    }
    if (!copy || def.sight_point_count == 0) {
        lua_pushnil(L);
        return;
    }
    memcpy(copy, def.sight_points, def.sight_point_count * sizeof(Vec3));
    lua_createtable(L, (int)def.sight_point_count, 0);
    for (uint32_t i = 0; i < def.sight_point_count; i++) {
        push_point(L, agent->owner->axes, copy[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
}

void pc_push_body(lua_State *L, int index) {
    const int top = lua_gettop(L);
    bool has_extras = push_ref(L, index, HANDLE_NAME_OR_EXTRAS) == LUA_TTABLE;
    if (!has_extras || push_item(L, -1, EXTRA_BODY) != LUA_TUSERDATA) lua_pushnil(L);
    lua_replace(L, top + 1);
    lua_settop(L, top + 1);
}

/* In the form that it was given in, less the obstacles that have been removed. */
static void push_ignored(Call call, const Handle *agent) {
    lua_State *L = call.L;
    const int obstacles = push_handles(L, push_world_of(L, 1), WORLD_OBSTACLES), list = obstacles + 1;
    const bool is_wanted = check_agent_def(call, agent).ignored_count > 0;
    if (is_wanted) lua_newtable(L); /* may run a finalizer, so the agent is read again */
    const AgentDef def = check_agent_def(call, agent);
    if (!is_wanted || def.ignored_count == 0) {
        lua_pushnil(L);
        return;
    }
    for (uint32_t i = 0, count = 0; i < def.ignored_count; i++, lua_settop(L, list)) {
        lua_rawgeti(L, obstacles, (int)def.ignored[i].index);
        const Handle *obstacle = (const Handle *)lua_touserdata(L, -1);
        if (obstacle && !obstacle->removed && id_equal(obstacle->id, def.ignored[i]))
            lua_rawseti(L, list, (int)++count);
    }
    if (def.ignores_one) lua_rawgeti(L, list, 1);
}

void pc_drop_body(lua_State *L, int world, AgentId agent) {
    push_handle(L, world, WORLD_AGENTS, agent);
    push_ref(L, lua_gettop(L), HANDLE_NAME_OR_EXTRAS);
    lua_pushboolean(L, false);
    lua_rawseti(L, -2, EXTRA_BODY);
    lua_pop(L, 2);
}

static void push_agent_def_property(Call call, const Handle *agent, int property) {
    lua_State *L = call.L;
    Axes axes = agent->owner->axes;
    AgentDef def;
    pc_agent_read(check_readable(call, agent), agent->id, &def);
    switch (property) {
    case AGENT_PROPERTY_FORWARD: push_point(L, axes, def.forward); break;
    case AGENT_PROPERTY_PITCH: lua_pushnumber(L, def.pitch); break;
    case AGENT_PROPERTY_EYE_HEIGHT: lua_pushnumber(L, def.eye_height); break;
    case AGENT_PROPERTY_RADIUS: lua_pushnumber(L, def.radius); break;
    case AGENT_PROPERTY_LAYER: pc_push_layer(L, def.layer); break;
    case AGENT_PROPERTY_TEAM: pc_push_team(L, push_world_of(L, 1), def.team); break;
    case AGENT_PROPERTY_VISIBILITY: lua_pushnumber(L, def.visibility); break;
    case AGENT_PROPERTY_ENABLED: lua_pushboolean(L, def.enabled); break;
    default:
        PC_ASSERT(property == AGENT_PROPERTY_EYE);
        push_point(L, axes, pc_agent_eye(agent->owner->core, agent->id));
    }
}

static void get_agent_property(lua_State *L, void *object, int property) {
    Call call = call_of(L, "agent");
    const Handle *agent = (const Handle *)object;
    check_not_closed(call, agent->owner);
    switch (property) {
    case AGENT_PROPERTY_POSITION: push_point(L, agent->owner->axes, check_agent_pose(call, agent).position); break;
    case AGENT_PROPERTY_HEADING: lua_pushnumber(L, check_agent_pose(call, agent).heading); break;
    case AGENT_PROPERTY_SIGHT_POINTS: push_sight_points(call, agent); break;
    case AGENT_PROPERTY_VISION: push_ref(L, 1, AGENT_REF_VISION); break;
    case AGENT_PROPERTY_HEARING: push_ref(L, 1, AGENT_REF_HEARING); break;
    case AGENT_PROPERTY_AWARENESS: push_ref(L, 1, AGENT_REF_AWARENESS); break;
    case AGENT_PROPERTY_NAME: pc_push_name(L, 1); break;
    case AGENT_PROPERTY_DATA: pc_push_data(L); break;
    case AGENT_PROPERTY_IGNORE: push_ignored(call, agent); break;
    case AGENT_PROPERTY_BODY: pc_push_body(L, 1); break;
    case AGENT_PROPERTY_REMOVED: lua_pushboolean(L, agent->removed); break;
    default: push_agent_def_property(call, agent, property); break;
    }
}

/* The points go in a userdata, which is left on the stack. */
static void read_sight_points(const Arg *list, Axes axes, AgentDef *def) {
    lua_State *L = list->call.L;
    def->sight_points = NULL;
    def->sight_point_count = 0;
    if (!is_given(*list)) return;
    int count = pc_check_list(*list, "a list of points", PC_MAX_SIGHT_POINTS);
    if (count == 0) pc_fail_arg(list, "must hold at least one point; nil stands for the eye");
    Vec3 *points = (Vec3 *)new_userdata(L, (size_t)count * sizeof(Vec3), 0);
    for (int i = 0; i < count; i++, lua_pop(L, 1)) points[i] = check_point(arg_item(list, i + 1), axes);
    def->sight_points = points;
    def->sight_point_count = (uint32_t)count;
}

/* The ids go in a userdata, which is left on the stack. */
static void read_agent_ignored(const Arg *value, const WorldObject *owner, AgentDef *def) {
    Filter filter;
    PC_ZERO(filter);
    pc_read_ignored(value, owner, (FilterRoom *)new_userdata(value->call.L, sizeof(FilterRoom), 0), &filter);
    if (filter.ignored_count > PC_MAX_IGNORED)
        pc_fail_arg(value, "has %d obstacles, and the limit is %d", (int)filter.ignored_count, PC_MAX_IGNORED);
    def->ignored = filter.ignored;
    def->ignored_count = filter.ignored_count;
    def->ignores_one = arg_type(*value) == LUA_TUSERDATA;
}

/* Pushes the profile and returns the core's struct in it, or pushes nil and returns NULL. */
static const void *push_opt_profile(const Arg *value, const ProfileKind *kind) {
    if (is_given(*value)) return &pc_push_profile(value, kind)->as;
    lua_pushnil(value->call.L);
    return NULL;
}

/* Also pushes the agent's extras, with room made in them for the body. */
static ObstacleId read_body(const Arg *value, const WorldObject *owner, int index) {
    lua_State *L = value->call.L;
    ObstacleId body = is_given(*value) ? pc_check_handle(value, &pc_obstacle_class, owner)->id : no_id();
    pc_push_extras(L, index);
    if (push_item(L, -1, EXTRA_BODY) == LUA_TNIL) {
        lua_pushboolean(L, false);
        lua_rawseti(L, -3, EXTRA_BODY);
    }
    lua_pop(L, 1);
    return body;
}

/* Reads a property that the core stores into `def`, and returns which field that is. `index` is the handle's. It may
 * run Lua, and leaves on the stack what `def` points to and what keep_in_handle needs. */
PC_INLINE AgentField read_agent_field(const Arg *value, const WorldObject *owner, int index, int property,
                                      AgentDef *def) {
    switch (property) {
    case AGENT_PROPERTY_POSITION: def->position = check_point(*value, owner->axes); return AGENT_POSITION;
    case AGENT_PROPERTY_HEADING: def->heading = check_number(*value, &pc_any_number); return AGENT_HEADING;
    case AGENT_PROPERTY_FORWARD: def->forward = pc_check_direction(*value, owner->axes); return AGENT_FORWARD;
    case AGENT_PROPERTY_PITCH: def->pitch = check_number(*value, &pitch_range); return AGENT_PITCH;
    case AGENT_PROPERTY_EYE_HEIGHT: def->eye_height = check_number(*value, &pc_coordinate); return AGENT_EYE_HEIGHT;
    case AGENT_PROPERTY_SIGHT_POINTS: read_sight_points(value, owner->axes, def); return AGENT_SIGHT_POINTS;
    case AGENT_PROPERTY_RADIUS: def->radius = check_number(*value, &pc_length); return AGENT_RADIUS;
    case AGENT_PROPERTY_LAYER: def->layer = pc_check_layer(*value); return AGENT_LAYER;
    case AGENT_PROPERTY_TEAM: def->team = pc_opt_team(*value, push_world_of(value->call.L, index)); return AGENT_TEAM;
    case AGENT_PROPERTY_VISIBILITY: def->visibility = check_number(*value, &pc_amount); return AGENT_VISIBILITY;
    case AGENT_PROPERTY_VISION:
        def->vision = (const Vision *)push_opt_profile(value, &pc_vision_kind);
        return AGENT_VISION;
    case AGENT_PROPERTY_HEARING:
        def->hearing = (const Hearing *)push_opt_profile(value, &pc_hearing_kind);
        return AGENT_HEARING;
    case AGENT_PROPERTY_AWARENESS:
        def->awareness = (const Awareness *)push_opt_profile(value, &pc_awareness_kind);
        return AGENT_AWARENESS;
    case AGENT_PROPERTY_ENABLED: def->enabled = pc_check_boolean(*value); return AGENT_ENABLED;
    case AGENT_PROPERTY_IGNORE: read_agent_ignored(value, owner, def); return AGENT_IGNORE;
    case AGENT_PROPERTY_BODY: def->body = read_body(value, owner, index); return AGENT_BODY;
    default: pc_fail_arg(value, "is read-only");
    }
}

static bool is_kept_in_handle(AgentField field) {
    return field == AGENT_VISION || field == AGENT_HEARING || field == AGENT_AWARENESS || field == AGENT_BODY;
}

/* Makes the handle hold the profile or body that read_agent_field has just read. It cannot fail. */
static void keep_in_handle(const Arg *value, int index, AgentField field) {
    lua_State *L = value->call.L;
    switch (field) {
    case AGENT_VISION: pop_into_ref(L, index, AGENT_REF_VISION); break;
    case AGENT_HEARING: pop_into_ref(L, index, AGENT_REF_HEARING); break;
    case AGENT_AWARENESS: pop_into_ref(L, index, AGENT_REF_AWARENESS); break;
    case AGENT_BODY:
        if (is_given(*value)) {
            lua_pushvalue(L, value->index);
        } else {
            lua_pushboolean(L, false);
        }
        lua_rawseti(L, -2, EXTRA_BODY);
        break;
    default: PC_ASSERT(!is_kept_in_handle(field)); break;
    }
}

/* For a new agent: sets the property if it is one that only the handle stores. */
static bool set_agent_label(const Arg *value, int index, int property) {
    if (property == AGENT_PROPERTY_NAME) pc_set_name(value, index);
    if (property == AGENT_PROPERTY_DATA) pc_set_data(value, index);
    return property == AGENT_PROPERTY_NAME || property == AGENT_PROPERTY_DATA;
}

static PC_NORETURN void fail_agent_status(Call call, Status status) {
    Arg body = arg_at(call, 0, "body");
    switch (status) {
    case PC_BODY_IS_REMOVED: pc_fail_arg(&body, "has been removed");
    case PC_BODY_IS_TAKEN: pc_fail_arg(&body, "is already the body of another agent");
    case PC_BODY_CANNOT_TURN: pc_fail_arg(&body, "cannot be tiles or terrain, which do not turn");
    default: pc_fail_status(call, status);
    }
}

static void set_agent_property(const Arg *value, void *object, int property) {
    const Handle *agent = (const Handle *)object;
    check_settable(value, agent);
    if (property == AGENT_PROPERTY_NAME || property == AGENT_PROPERTY_DATA) {
        pc_set_label(value, property == AGENT_PROPERTY_NAME);
        return;
    }
    AgentDef def;
    AgentField field = read_agent_field(value, agent->owner, 1, property, &def);
    World *core = check_handle_changeable(value->call, agent);
    if (is_kept_in_handle(field)) pc_before_handle_change(value->call, 1);
    Status status = pc_agent_set(core, agent->id, field, &def);
    if (status != PC_OK) fail_agent_status(value->call, status);
    keep_in_handle(value, 1, field);
}

static int l_add_agent(lua_State *L) {
    static const char *const known[] = {SETTABLE_AGENT_FIELDS, NULL};
    Call call = call_of(L, "add_agent");
    WorldObject *owner = check_world(call);
    Arg fields = pc_options_at(call, 2, known);
    Handle *agent = pc_new_handle(L, &pc_agent_class, owner, AGENT_REFS);
    int index = lua_gettop(L);
    AgentDef def = pc_default_agent();
    pad_stack(L, sizeof def);
    bool has_heading = false;
    for (int property = 0; known[property]; property++) { /* the values stay on the stack */
        Arg value = arg_field(&fields, known[property]);
        if (!is_given(value) || set_agent_label(&value, index, property)) continue;
        if (property == AGENT_PROPERTY_FORWARD && has_heading) pc_fail(call, "give 'heading' or 'forward', not both");
        has_heading |= property == AGENT_PROPERTY_HEADING;
        keep_in_handle(&value, index, read_agent_field(&value, owner, index, property, &def));
    }

    World *core = check_changeable(call, owner);
    pc_before_handle_add(call, 1, AGENT_HANDLE, pc_next_agent_index(core));
    reserve_handle_slot(L, 1, WORLD_AGENTS, pc_next_agent_index(core));
    Status status = pc_agent_add(core, &def, &agent->id);
    if (status != PC_OK) fail_agent_status(call, status);
    agent->number = (uint32_t)pc_agent_number(core, agent->id);
    pc_store_handle(L, index, agent);
    lua_settop(L, index);
    pc_after_add(L, owner, 1);
    return 1;
}

static int l_agent_remove(lua_State *L) {
    Call call = call_of(L, "remove");
    Handle *agent = check_agent_self(call);
    if (agent->removed) return 0;
    World *core = check_changeable(call, agent->owner);
    int world = pc_begin_removal(call);
    bool is_released = false;
    Status status = pc_agent_remove(core, agent->id, &is_released);
    pc_end_removal(call, world, status, is_released);
    return 0;
}

static int l_agent_tostring(lua_State *L) {
    check_self(call_of(L, "tostring"), &pc_agent_class);
    pc_push_title(L, 1);
    return 1;
}

static const luaL_Reg agent_own_methods[] = {{"remove", l_agent_remove}, {NULL, NULL}};
static const luaL_Reg agent_metamethods[] = {{"__tostring", l_agent_tostring}, {NULL, NULL}};

const Class pc_agent_class = {"agent",          MODULE_AGENT,       agent_own_methods, agent_metamethods,
                              agent_properties, get_agent_property, set_agent_property};

void pc_open_agent(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"add_agent", l_add_agent}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
