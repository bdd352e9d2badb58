/* The core knows a noise's `data` by its slot in WORLD_NOISE_DATA. A free slot holds the number of the next free one,
 * and 0 ends that list. Unlike luaL_unref, freeing a slot never allocates. */
#include "bind/noise.h"

#include "bind/agent.h"
#include "bind/module.h"

/* Returns the slot. The world is at index 1. Runs no Lua. */
static uint32_t store_noise_data(lua_State *L, WorldObject *owner, int data) {
    bool is_new = owner->free_noise_slot == 0;
    uint32_t slot = is_new ? owner->noise_slots + 1 : owner->free_noise_slot;
    push_ref(L, 1, WORLD_NOISE_DATA);
    lua_rawgeti(L, -1, (int)slot);
    lua_pushvalue(L, data);
    lua_rawseti(L, -3, (int)slot);
    if (is_new) {
        owner->noise_slots = slot;
    } else {
        owner->free_noise_slot = (uint32_t)lua_tointeger(L, -1);
    }
    lua_pop(L, 2);
    return slot;
}

void pc_release_noise_data(lua_State *L, WorldObject *owner, int world, uint32_t slot) {
    PC_ASSERT(slot >= 1 && slot <= owner->noise_slots);
    push_ref(L, world, WORLD_NOISE_DATA);
    lua_pushinteger(L, (lua_Integer)owner->free_noise_slot);
    lua_rawseti(L, -2, (int)slot);
    lua_pop(L, 1);
    owner->free_noise_slot = slot;
}

NoiseArguments pc_read_noise(Call call, const WorldObject *owner) {
    static const char *const known[] = {"position", "range", "source", "level", "data", NULL};
    Arg fields = pc_options_at(call, 2, known);
    Arg source = arg_field(&fields, "source");
    Arg position = arg_field(&fields, "position");
    const Handle *agent = is_given(source) ? check_agent(source, owner) : NULL;
    Noise noise = default_noise();
    if (agent) noise.source = agent->id;
    noise.position =
        agent && !is_given(position) ? check_agent_pose(call, agent).position : check_point(position, owner->axes);
    noise.range = check_number(arg_field(&fields, "range"), &pc_range);
    noise.level = opt_number(arg_field(&fields, "level"), &pc_amount, noise.level);
    NoiseArguments given = {noise, agent, source.index, arg_field(&fields, "data").index};
    return given;
}

void pc_check_noise_source(Call call, const NoiseArguments *given) {
    Arg source = arg_at(call, given->source_index, "source");
    if (given->source && given->source->removed) pc_fail_removed_arg(&source);
}

/* world:noise { position =, range =, source =, level =, data = } */
static int l_noise(lua_State *L) {
    Call call = call_of(L, "noise");
    WorldObject *owner = check_world(call);
    NoiseArguments given = pc_read_noise(call, owner);
    Noise noise = given.noise;

    World *core = check_changeable(call, owner);
    pc_check_noise_source(call, &given);
    if (!lua_isnil(L, given.data)) noise.data = store_noise_data(L, owner, given.data);
    Status status = pc_world_add_noise(core, &noise);
    if (status != PC_OK && noise.data != PC_NONE) pc_release_noise_data(L, owner, 1, noise.data);
    check_status(call, status);
    return 0;
}

void pc_push_noise(lua_State *L, const WorldObject *owner, int world, Noise noise, Arrival arrival) {
    lua_createtable(L, 0, noise.data == PC_NONE ? 8 : 9);
    set_point_field(L, "position", owner->axes, noise.position);
    if (v3_equal(arrival.heard_from, noise.position)) {
        lua_getfield(L, -1, "position"); /* a vec never changes, so one can serve twice */
        lua_setfield(L, -2, "heard_from");
    } else {
        set_point_field(L, "heard_from", owner->axes, arrival.heard_from);
    }
    set_number_field(L, "range", noise.range);
    set_number_field(L, "level", noise.level);
    set_number_field(L, "distance", arrival.distance);
    set_number_field(L, "path_length", arrival.path_length);
    set_number_field(L, "strength", arrival.strength);
    push_handle(L, world, WORLD_AGENTS, noise.source);
    lua_setfield(L, -2, "source");
    if (noise.data == PC_NONE) return;
    push_ref(L, world, WORLD_NOISE_DATA);
    lua_rawgeti(L, -1, (int)noise.data);
    lua_setfield(L, -3, "data");
    lua_pop(L, 1);
}

void pc_open_noise(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"noise", l_noise}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
