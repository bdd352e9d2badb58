#include "bind/light.h"

#include "bind/agent.h"
#include "bind/collector.h"
#include "bind/filter.h"
#include "bind/module.h"
#include "bind/names.h"
#include "bind/old_handles.h"
#include "bind/removal.h"

/* The properties start with the core's fields, in the order of LightField. */
enum { LIGHT_PROPERTY_NAME = LIGHT_ENABLED + 1, LIGHT_PROPERTY_DATA, LIGHT_PROPERTY_REMOVED };

#define SETTABLE_LIGHT_FIELDS                                                                                          \
    "position", "heading", "forward", "range", "fov", "vertical_fov", "brightness", "far_gain", "blocked_by",          \
        "follows", "enabled", "name", "data"

static const char *const light_properties[] = {SETTABLE_LIGHT_FIELDS, "removed", NULL};

/* The table comes first, since making it may run a finalizer that changes the light. */
static void push_blocking_layers(Call call, const Handle *light) {
    lua_State *L = call.L;
    lua_newtable(L);
    const Layers layers = check_light_def(call, light).blocked_by;
    pc_fill_with_layers(L, &layers);
}

static void push_light_field(Call call, const Handle *light, LightField field) {
    lua_State *L = call.L;
    const LightDef def = check_light_def(call, light);
    switch (field) {
    case LIGHT_POSITION: push_point(L, light->owner->axes, def.position); break;
    case LIGHT_HEADING: lua_pushnumber(L, def.heading); break;
    case LIGHT_FORWARD: push_point(L, light->owner->axes, def.forward); break;
    case LIGHT_RANGE: lua_pushnumber(L, def.range); break;
    case LIGHT_FOV: lua_pushnumber(L, def.fov); break;
    case LIGHT_VERTICAL_FOV: push_number_unless(L, def.vertical_fov, -1); break;
    case LIGHT_BRIGHTNESS: lua_pushnumber(L, def.brightness); break;
    case LIGHT_FAR_GAIN: lua_pushnumber(L, def.far_gain); break;
    case LIGHT_BLOCKED_BY: push_blocking_layers(call, light); break;
    case LIGHT_FOLLOWS: push_ref(L, 1, LIGHT_REF_FOLLOWS); break;
    case LIGHT_ENABLED: lua_pushboolean(L, def.enabled); break;
    }
}

static void get_light_property(lua_State *L, void *object, int property) {
    Call call = call_of(L, "light");
    const Handle *light = (const Handle *)object;
    check_not_closed(call, light->owner);
    switch (property) {
    case LIGHT_PROPERTY_NAME: pc_push_name(L, 1); break;
    case LIGHT_PROPERTY_DATA: pc_push_data(L); break;
    case LIGHT_PROPERTY_REMOVED: lua_pushboolean(L, light->removed); break;
    default: push_light_field(call, light, (LightField)property); break;
    }
}

/* The numbers go in a userdata, which is left on the stack. */
static Layers read_blocking_layers(const Arg *value) {
    int count = pc_count_layers(*value);
    uint32_t *ids = (uint32_t *)new_userdata(value->call.L, (size_t)count * sizeof *ids, 0);
    return pc_read_layers(value, ids, count, true);
}

static AgentId read_followed_agent(const Arg *value, const WorldObject *owner) {
    if (!is_given(*value)) return no_id();
    const Handle *agent = check_agent(*value, owner);
    if (agent->removed) pc_fail_removed_arg(value);
    return agent->id;
}

/* It may run Lua, and leaves on the stack what `def` points to. */
static void read_light_field(const Arg *value, const WorldObject *owner, LightField field, LightDef *def) {
    switch (field) {
    case LIGHT_POSITION: def->position = check_point(*value, owner->axes); break;
    case LIGHT_HEADING: def->heading = check_number(*value, &pc_any_number); break;
    case LIGHT_FORWARD: def->forward = pc_check_direction(*value, owner->axes); break;
    case LIGHT_RANGE: def->range = check_number(*value, &pc_range); break;
    case LIGHT_FOV: def->fov = check_number(*value, &pc_fov); break;
    case LIGHT_VERTICAL_FOV: def->vertical_fov = opt_number(*value, &pc_fov, -1); break;
    case LIGHT_BRIGHTNESS: def->brightness = check_number(*value, &pc_amount); break;
    case LIGHT_FAR_GAIN: def->far_gain = check_number(*value, &pc_amount); break;
    case LIGHT_BLOCKED_BY: def->blocked_by = read_blocking_layers(value); break;
    case LIGHT_FOLLOWS: def->follows = read_followed_agent(value, owner); break;
    case LIGHT_ENABLED: def->enabled = pc_check_boolean(*value); break;
    }
}

static PC_NORETURN void fail_pose_of_follower(const Arg *value) {
    pc_fail_arg(value, "cannot be set on a light that follows an agent: move the agent, or leave out 'follows'");
}

static void set_light_property(const Arg *value, void *object, int property) {
    const Handle *light = (const Handle *)object;
    check_settable(value, light);
    if (property == LIGHT_PROPERTY_REMOVED) pc_fail_arg(value, "is read-only");
    if (property >= LIGHT_PROPERTY_NAME) {
        pc_set_label(value, property == LIGHT_PROPERTY_NAME);
        return;
    }
    LightDef def;
    read_light_field(value, light->owner, (LightField)property, &def);
    World *core = check_handle_changeable(value->call, light);
    if (property == LIGHT_FOLLOWS) pc_before_handle_change(value->call, 1);
    Status status = pc_light_set(core, light->id, (LightField)property, &def);
    if (status == PC_LIGHT_FOLLOWS) fail_pose_of_follower(value);
    check_status(value->call, status);
    if (property == LIGHT_FOLLOWS) copy_into_ref(value->call.L, 1, LIGHT_REF_FOLLOWS, value->index);
}

static int l_add_light(lua_State *L) {
    static const char *const known[] = {SETTABLE_LIGHT_FIELDS, NULL};
    Call call = call_of(L, "add_light");
    WorldObject *owner = check_world(call);
    Arg fields = pc_options_at(call, 2, known);
    Handle *light = pc_new_handle(L, &pc_light_class, owner, LIGHT_REFS);
    int index = lua_gettop(L);
    LightDef def = pc_default_light();
    pad_stack(L, sizeof def);
    Arg values[LIGHT_PROPERTY_REMOVED];
    for (int property = 0; known[property]; property++) values[property] = arg_field(&fields, known[property]);
    for (int field = 0; field < LIGHT_PROPERTY_NAME; field++) {
        if (!is_given(values[field]) && field != LIGHT_RANGE) continue;
        if (field <= LIGHT_FORWARD && is_given(values[LIGHT_FOLLOWS])) fail_pose_of_follower(&values[field]);
        read_light_field(&values[field], owner, (LightField)field, &def);
    }
    if (is_given(values[LIGHT_HEADING]) && is_given(values[LIGHT_FORWARD]))
        pc_fail(call, "give 'heading' or 'forward', not both");
    pc_set_name(&values[LIGHT_PROPERTY_NAME], index);
    pc_set_data(&values[LIGHT_PROPERTY_DATA], index);
    copy_into_ref(L, index, LIGHT_REF_FOLLOWS, values[LIGHT_FOLLOWS].index);

    World *core = check_changeable(call, owner);
    pc_before_handle_add(call, 1, LIGHT_HANDLE, pc_next_light_index(core));
    reserve_handle_slot(L, 1, WORLD_LIGHTS, pc_next_light_index(core));
    check_status(call, pc_light_add(core, &def, &light->id));
    light->number = (uint32_t)pc_light_number(core, light->id);
    pc_store_handle(L, index, light);
    lua_settop(L, index);
    pc_after_add(L, owner, 1);
    return 1;
}

static int l_light_remove(lua_State *L) {
    Call call = call_of(L, "remove");
    Handle *light = check_handle_self(call, &pc_light_class);
    if (light->removed) return 0;
    World *core = check_changeable(call, light->owner);
    int world = pc_begin_removal(call);
    pc_end_removal(call, world, pc_light_remove(core, light->id), true);
    return 0;
}

static int l_light_tostring(lua_State *L) {
    check_self(call_of(L, "tostring"), &pc_light_class);
    pc_push_title(L, 1);
    return 1;
}

static const luaL_Reg light_own_methods[] = {{"remove", l_light_remove}, {NULL, NULL}};
static const luaL_Reg light_metamethods[] = {{"__tostring", l_light_tostring}, {NULL, NULL}};

const Class pc_light_class = {"light",          MODULE_LIGHT,       light_own_methods, light_metamethods,
                              light_properties, get_light_property, set_light_property};

void pc_open_light(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"add_light", l_add_light}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
