#include "bind/agent.h"

#include "bind/module.h"
#include "bind/names.h"
#include "bind/obstacle.h"
#include "bind/profile.h"

enum {
    AGENT_FIELD_POSITION,
    AGENT_FIELD_HEADING,
    AGENT_FIELD_FORWARD, /* the last that is only a move */
    AGENT_FIELD_EYE_HEIGHT,
    AGENT_FIELD_SIGHT_POINTS,
    AGENT_FIELD_RADIUS,
    AGENT_FIELD_LAYER,
    AGENT_FIELD_TEAM,
    AGENT_FIELD_VISIBILITY,
    AGENT_FIELD_VISION,
    AGENT_FIELD_HEARING,
    AGENT_FIELD_AWARENESS,
    AGENT_FIELD_ENABLED,
    AGENT_FIELD_NAME,
    AGENT_FIELD_DATA,
    AGENT_FIELD_BODY, /* the last that can be set */
    AGENT_FIELD_EYE,
    AGENT_FIELD_REMOVED
};

#define SETTABLE_AGENT_FIELDS                                                                                          \
    "position", "heading", "forward", "eye_height", "sight_points", "radius", "layer", "team", "visibility", "vision", \
        "hearing", "awareness", "enabled", "name", "data", "body"

static const char *const agent_properties[] = {SETTABLE_AGENT_FIELDS, "eye", "removed", NULL};

const char *pc_push_agent_title(lua_State *L, int index) {
    return pc_push_title(L, index, "agent", (uint32_t)((const AgentObject *)lua_touserdata(L, index))->agent.number);
}

void pc_push_agent(lua_State *L, int world, const Agent *agent) {
    push_handle(L, world, agent ? agent->handle : PC_NONE);
}

Agent *pc_check_agent(Arg arg, const WorldObject *owner) {
    AgentObject *object = (AgentObject *)test_object(arg.call.L, arg.index, &pc_agent_class);
    if (!object) pc_fail_expected(&arg, "an agent");
    if (object->owner != owner) pc_fail_arg(&arg, "is an agent of another world");
    return &object->agent;
}

void pc_check_present(Call call, int index, const AgentObject *object) {
    if (object->agent.removed) pc_fail(call, "%s has been removed", pc_push_agent_title(call.L, index));
}

void pc_fail_removed_agent(const Arg *arg) {
    pc_fail_arg(arg, "is %s, which has been removed", pc_push_agent_title(arg->call.L, arg->index));
}

static void push_sight_points(lua_State *L, const AgentObject *object) {
    if (!object->agent.sight_points) {
        lua_pushnil(L);
        return;
    }
    push_ref(L, 1, HANDLE_NAME_OR_EXTRAS);
    lua_rawgeti(L, -1, EXTRA_SIGHT_POINTS); /* held here, in case a finalizer replaces it */
    const SightPoints *points = (const SightPoints *)lua_touserdata(L, -1);
    lua_createtable(L, (int)points->count, 0);
    for (uint32_t i = 0; i < points->count; i++) {
        push_point(L, axes_of(object->owner), sight_offsets(points)[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
}

/* A removed agent has let go of its body, but still tells which it was. */
static void push_body(lua_State *L) {
    if (push_ref(L, 1, HANDLE_NAME_OR_EXTRAS) == LUA_TTABLE) {
        lua_rawgeti(L, -1, EXTRA_BODY);
    } else {
        lua_pushnil(L);
    }
}

void pc_drop_body(lua_State *L, int world, const Agent *wearer) {
    pc_push_agent(L, world, wearer);
    push_ref(L, lua_gettop(L), HANDLE_NAME_OR_EXTRAS);
    lua_pushnil(L);
    lua_rawseti(L, -2, EXTRA_BODY);
    lua_pop(L, 2);
}

static void get_agent_property(lua_State *L, void *memory, int property) {
    const AgentObject *object = (const AgentObject *)memory;
    const Agent *agent = &object->agent;
    Axes axes = axes_of(object->owner);
    switch (property) {
    case AGENT_FIELD_POSITION: push_point(L, axes, agent->position); break;
    case AGENT_FIELD_HEADING: lua_pushnumber(L, agent->heading); break;
    case AGENT_FIELD_FORWARD: push_point(L, axes, agent->forward); break;
    case AGENT_FIELD_EYE_HEIGHT: lua_pushnumber(L, agent->eye_height); break;
    case AGENT_FIELD_SIGHT_POINTS: push_sight_points(L, object); break;
    case AGENT_FIELD_RADIUS: lua_pushnumber(L, agent->radius); break;
    case AGENT_FIELD_LAYER: pc_push_layer(L, agent->layer); break;
    case AGENT_FIELD_TEAM: pc_push_team(L, push_world_of(L, 1), agent->team); break;
    case AGENT_FIELD_VISIBILITY: lua_pushnumber(L, agent->visibility); break;
    case AGENT_FIELD_VISION: push_ref(L, 1, AGENT_VISION); break;
    case AGENT_FIELD_HEARING: push_ref(L, 1, AGENT_HEARING); break;
    case AGENT_FIELD_AWARENESS: push_ref(L, 1, AGENT_AWARENESS); break;
    case AGENT_FIELD_ENABLED: lua_pushboolean(L, agent->enabled); break;
    case AGENT_FIELD_NAME: pc_push_name(L, 1); break;
    case AGENT_FIELD_DATA: pc_push_table_ref(L, 1, HANDLE_DATA); break;
    case AGENT_FIELD_BODY: push_body(L); break;
    case AGENT_FIELD_EYE: push_point(L, axes, agent_eye(agent)); break;
    default: lua_pushboolean(L, agent->removed); break;
    }
}

/* A change to the agent at `index`, which may not have joined its world yet. */
typedef struct AgentEdit {
    const Arg *value;
    AgentObject *object;
    int index;
} AgentEdit;

/* The agent, to be written to now: reading the value may have run Lua. */
static Agent *edited(const AgentEdit *edit) {
    pc_check_present(edit->value->call, edit->index, edit->object);
    check_changeable(edit->value->call, edit->object->owner);
    return &edit->object->agent;
}

/* Pushes a userdata that holds them, or nil for none. */
static const SightPoints *push_new_sight_points(const Arg *list, Axes axes) {
    lua_State *L = list->call.L;
    if (!is_given(*list)) {
        lua_pushnil(L);
        return NULL;
    }
    int count = pc_check_list(*list, "a list of points", PC_MAX_SIGHT_POINTS);
    if (count == 0) pc_fail_arg(list, "must hold at least one point; nil stands for the eye");
    SightPoints *points = (SightPoints *)new_userdata(L, sizeof(SightPoints) + (size_t)count * sizeof(Vec3), 0);
    points->count = (uint32_t)count;
    points->furthest = 0;
    for (int i = 0; i < count; i++) {
        sight_offsets(points)[i] = check_point(arg_item(list, i + 1), axes);
        points->furthest = maximum(points->furthest, v3_length(sight_offsets(points)[i]));
        lua_pop(L, 1);
    }
    return points;
}

static void set_sight_points(const AgentEdit *edit) {
    lua_State *L = edit->value->call.L;
    pc_push_extras(L, edit->index);
    const SightPoints *points = push_new_sight_points(edit->value, axes_of(edit->object->owner));
    Agent *agent = edited(edit);
    lua_rawseti(L, -2, EXTRA_SIGHT_POINTS);
    agent->sight_points = points;
}

/* Checks the body and notes it among the extras. The caller puts it on, with no Lua run in between. */
static Obstacle *accept_body(const AgentEdit *edit) {
    const Arg *value = edit->value;
    lua_State *L = value->call.L;
    pc_push_extras(L, edit->index);
    Agent *agent = edited(edit);
    Obstacle *body = is_given(*value) ? pc_check_obstacle(*value, edit->object->owner) : NULL;
    if (body && body->removed) pc_fail_arg(value, "has been removed");
    if (body && body->wearer && body->wearer != agent) pc_fail_arg(value, "is already the body of another agent");
    if (body && kind_is_grid(obstacle_kind(body))) pc_fail_arg(value, "cannot be tiles or terrain, which do not turn");
    lua_pushvalue(L, value->index);
    lua_rawseti(L, -2, EXTRA_BODY);
    return body;
}

/* Returns the profile's struct, or NULL for none. */
static const void *set_profile(const AgentEdit *edit, const ProfileKind *kind, int ref) {
    lua_State *L = edit->value->call.L;
    const ProfileObject *profile = is_given(*edit->value) ? pc_push_profile(edit->value, kind) : NULL;
    if (!profile) lua_pushnil(L);
    edited(edit);
    pop_into_ref(L, edit->index, ref);
    return profile ? &profile->as : NULL;
}

static void write_agent_property(const AgentEdit *edit, int property) {
    const Arg *value = edit->value;
    Agent *agent = &edit->object->agent;
    Axes axes = axes_of(edit->object->owner);
    Vec3 point;
    switch (property) {
    case AGENT_FIELD_POSITION:
        point = check_point(*value, axes);
        edited(edit)->position = point;
        break;
    case AGENT_FIELD_FORWARD:
        point = pc_check_direction(*value, axes);
        agent_look_along(edited(edit), axes, point);
        break;
    case AGENT_FIELD_HEADING: agent_face(agent, axes, check_number(*value, &pc_any_number)); break;
    case AGENT_FIELD_EYE_HEIGHT: agent->eye_height = check_number(*value, &pc_coordinate); break;
    case AGENT_FIELD_SIGHT_POINTS: set_sight_points(edit); break;
    case AGENT_FIELD_RADIUS: agent->radius = check_number(*value, &pc_length); break;
    case AGENT_FIELD_LAYER: agent->layer = pc_check_layer(*value); break;
    case AGENT_FIELD_TEAM: agent->team = pc_opt_team(*value, push_world_of(value->call.L, edit->index), true); break;
    case AGENT_FIELD_VISIBILITY: agent->visibility = check_number(*value, &pc_amount); break;
    case AGENT_FIELD_VISION: agent->vision = (const Vision *)set_profile(edit, &pc_vision_kind, AGENT_VISION); break;
    case AGENT_FIELD_HEARING:
        agent->hearing = (const Hearing *)set_profile(edit, &pc_hearing_kind, AGENT_HEARING);
        break;
    case AGENT_FIELD_AWARENESS:
        if (!is_given(*value)) check_memory(value->call, pc_world_forget(&edit->object->owner->world, agent, NULL));
        agent->awareness = (const Awareness *)set_profile(edit, &pc_awareness_kind, AGENT_AWARENESS);
        break;
    case AGENT_FIELD_ENABLED: agent->enabled = pc_check_boolean(*value); break;
    case AGENT_FIELD_NAME: pc_set_name(value, edit->index); break;
    case AGENT_FIELD_DATA: pc_set_data(value, edit->index); break;
    case AGENT_FIELD_BODY: pc_agent_wear(agent, accept_body(edit)); break;
    default: pc_fail_arg(value, "is read-only");
    }
}

static void set_agent_property(const Arg *value, void *memory, int property) {
    AgentEdit edit = {value, (AgentObject *)memory, 1};
    if (edit.object->agent.removed) {
        pc_fail_arg(value, "cannot be set: %s has been removed", pc_push_agent_title(value->call.L, 1));
    }
    World *world = check_changeable(value->call, edit.object->owner);
    write_agent_property(&edit, property);
    if (property <= AGENT_FIELD_FORWARD) {
        pc_world_agent_moved(world, &edit.object->agent);
    } else {
        pc_world_agent_changed(world, &edit.object->agent);
    }
}

static AgentObject *push_new_agent(lua_State *L, WorldObject *owner) {
    AgentObject *object =
        (AgentObject *)pc_new_object(L, &pc_agent_class, sizeof(AgentObject), sizeof(AgentObject), AGENT_REFS);
    copy_into_ref(L, lua_gettop(L), HANDLE_WORLD, 1);
    object->owner = owner;
    object->agent.visibility = 1;
    object->agent.enabled = true;
    object->agent.layer = LAYER_DEFAULT;
    agent_face(&object->agent, axes_of(owner), 0);
    return object;
}

int pc_l_add_agent(lua_State *L) {
    static const char *const known[] = {SETTABLE_AGENT_FIELDS, NULL};
    Call call = call_of(L, "add_agent");
    WorldObject *owner = check_world(call);
    Arg fields = pc_options_at(call, 2, known);
    bool has_heading = false;
    AgentEdit edit = {NULL, push_new_agent(L, owner), 3};
    Obstacle *body = NULL;
    for (int property = 0; known[property]; property++, lua_settop(L, edit.index)) {
        Arg value = arg_field(&fields, known[property]);
        if (!is_given(value)) continue;
        if (property == AGENT_FIELD_FORWARD && has_heading) pc_fail(call, "give 'heading' or 'forward', not both");
        has_heading |= property == AGENT_FIELD_HEADING;
        edit.value = &value;
        if (property == AGENT_FIELD_BODY) {
            body = accept_body(&edit);
        } else {
            write_agent_property(&edit, property);
        }
    }

    World *world = check_changeable(call, owner);
    Agent *agent = &edit.object->agent;
    if (world->roster.agents.count - world->roster.holes >= PC_MAX_AGENTS) {
        pc_fail(call, "a world holds at most %d agents", PC_MAX_AGENTS);
    }
    check_memory(call, pc_world_reserve(world));
    agent->handle = pc_anchor(L, 1, edit.index);
    pc_agent_wear(agent, body);
    pc_world_add_agent(world, agent);
    return 1;
}

static int l_agent_remove(lua_State *L) {
    Call call = call_of(L, "remove");
    AgentObject *object = check_agent_self(call);
    if (object->agent.removed) return 0;
    World *world = check_changeable(call, object->owner);
    check_memory(call, pc_world_reserve(world) && pc_world_forget(world, &object->agent, NULL));
    if (pc_world_remove_agent(world, &object->agent)) pc_release_anchor(L, push_world_of(L, 1), object->agent.handle);
    return 0;
}

static int l_agent_tostring(lua_State *L) {
    check_agent_self(call_of(L, "tostring"));
    pc_push_agent_title(L, 1);
    return 1;
}

static const luaL_Reg agent_methods[] = {
    {"remove", l_agent_remove},
    {"pose", pc_l_pose},
    {"side", pc_l_agent_side},
    {"bearing", pc_l_agent_bearing},
    {"turn_toward", pc_l_turn_toward},
    {"sees", pc_l_sees},
    {"visible_targets", pc_l_visible_targets},
    {"seen_by", pc_l_seen_by},
    {"can_see", pc_l_can_see},
    {"view", pc_l_agent_view},
    {"scan", pc_l_agent_scan},
    {"explain", pc_l_explain},
    {"memory", pc_l_memory},
    {"memories", pc_l_memories},
    {"alert", pc_l_alert},
    {"forget", pc_l_forget},
    {"on", pc_l_agent_on},
    {NULL, NULL},
};

static const luaL_Reg agent_metamethods[] = {{"__tostring", l_agent_tostring}, {NULL, NULL}};

const Class pc_agent_class = {"agent",          MODULE_AGENT,       agent_methods,     agent_metamethods,
                              agent_properties, get_agent_property, set_agent_property};
