/* The awareness profile. */
#include "bind/module.h"
#include "bind/names.h"
#include "bind/profile.h"

enum { AWARENESS_FILL_TIME, AWARENESS_HOLD_TIME, AWARENESS_DRAIN_TIME, AWARENESS_FORGET_TIME, AWARENESS_STATES };

static const char *const awareness_fields[] = {"fill_time",      "hold_time",   "drain_time", "forget_time", "states",
                                               "teleport_speed", "merge_range", "extends",    NULL};

static void push_default_states(lua_State *L) {
    lua_createtable(L, 0, 2);
    set_number_field(L, "suspicious", 0.3);
    set_number_field(L, "alerted", 1);
}

static bool state_precedes(const AlertState *a, const AlertState *b) { return a->threshold < b->threshold; }

DEFINE_SORT(sort_states, AlertState, state_precedes)

static void read_states(const Arg *fields, Awareness *awareness, int index) {
    static const NumberRange threshold = {1e-6, 1, "a level above 0, and at most 1"};
    lua_State *L = fields->call.L;
    if (!is_given(arg_field(fields, "states"))) push_default_states(L);
    Arg table = arg_on_top(fields, "states", 0);
    size_t count = (size_t)pc_check_named_numbers(&table, &threshold, PC_MAX_STATES - 1) + 1;
    AlertState *states = (AlertState *)pc_new_profile_storage(L, index, count * sizeof(AlertState)),
               unaware = {0, STATE_UNAWARE};
    awareness->states = states;
    states[awareness->state_count++] = unaware;
    for (lua_pushnil(L); lua_next(L, table.index); lua_pop(L, 1)) {
        AlertState state = {lua_tonumber(L, -1), pc_check_layer(arg_at(fields->call, lua_gettop(L) - 1, "states"))};
        if (state.name == STATE_UNAWARE)
            pc_fail_arg(&table, "cannot have \"unaware\", which is always the lowest state");
        states[awareness->state_count++] = state;
    }
    sort_states(states, count);
    for (size_t i = 2; i < count; i++) {
        if (states[i].threshold - states[i - 1].threshold >= 1e-7) continue;
        pc_push_layer(L, states[i - 1].name);
        pc_push_layer(L, states[i].name);
        const char *a = lua_tostring(L, -2), *b = lua_tostring(L, -1);
        pc_fail_arg(&table, "gives '%s' and '%s' the same level, so neither comes first", strcmp(a, b) < 0 ? a : b,
                    strcmp(a, b) < 0 ? b : a);
    }
}

static void compile_awareness(const Arg *fields, ProfileObject *profile, int index) {
    Awareness *awareness = &profile->as.awareness;
    *awareness = default_awareness();
    awareness->fill_time = opt_number(arg_field(fields, "fill_time"), &pc_amount, awareness->fill_time);
    awareness->hold_time = opt_number(arg_field(fields, "hold_time"), &pc_amount, awareness->hold_time);
    awareness->drain_time = opt_number(arg_field(fields, "drain_time"), &pc_amount, awareness->drain_time);
    awareness->forget_time = opt_number(arg_field(fields, "forget_time"), &pc_amount, awareness->forget_time);
    awareness->teleport_speed = opt_number(arg_field(fields, "teleport_speed"), &pc_limit, awareness->teleport_speed);
    awareness->merge_range = opt_number(arg_field(fields, "merge_range"), &pc_range, awareness->merge_range);
    read_states(fields, awareness, index);
}

static void get_awareness_field(lua_State *L, void *object, int field) {
    const Awareness *awareness = &((const ProfileObject *)object)->as.awareness;
    if (pc_push_profile_field(L, awareness_fields[field])) return;
    switch (field) {
    case AWARENESS_FILL_TIME: lua_pushnumber(L, awareness->fill_time); break;
    case AWARENESS_HOLD_TIME: lua_pushnumber(L, awareness->hold_time); break;
    case AWARENESS_DRAIN_TIME: lua_pushnumber(L, awareness->drain_time); break;
    case AWARENESS_FORGET_TIME: lua_pushnumber(L, awareness->forget_time); break;
    case AWARENESS_STATES: push_default_states(L); break;
    default: break;
    }
}

const Class pc_awareness_class = {"awareness",      MODULE_AWARENESS,    NULL, NULL,
                                  awareness_fields, get_awareness_field, NULL};
const ProfileKind pc_awareness_kind = {&pc_awareness_class, compile_awareness};

static int l_awareness(lua_State *L) { return pc_make_profile(L, &pc_awareness_kind); }

void pc_open_awareness(lua_State *L) {
    static const luaL_Reg functions[] = {{"awareness", l_awareness}, {NULL, NULL}};
    pc_set_functions(L, functions);
}
