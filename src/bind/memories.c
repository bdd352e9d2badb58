/* An agent's memory, memories, alert and forget. */
#include "bind/agent.h"
#include "bind/module.h"
#include "bind/names.h"

#define FEW_MEMORIES 16

/* Argument 2, or NULL if it is left out. */
static const Handle *opt_target(Call call, const Handle *observer) {
    Arg target = arg_at(call, 2, "target");
    return is_given(target) ? check_agent(target, observer->owner) : NULL;
}

/* Fills the table on top of the stack. `target` is the index of the target, or of nil. */
static void set_memory_fields(lua_State *L, Axes axes, const MemoryCopy *memory, int target) {
    static const char *const senses[] = {"sight", "hearing", "alert"};
    copy_into_field(L, "target", target);
    set_number_field(L, "level", memory->level);
    set_number_field(L, "age", memory->age);
    pc_push_layer(L, memory->state);
    lua_setfield(L, -2, "state");
    lua_pushstring(L, senses[memory->sense]);
    lua_setfield(L, -2, "sense");

    /* A table that is refilled keeps the vecs that have not changed. */
    const char *const names[] = {"position", "velocity"};
    const Vec3 values[] = {memory->position, memory->velocity};
    for (int i = 0; i < 2; i++) {
        lua_getfield(L, -1, names[i]);
        const VecObject *old = (const VecObject *)test_object(L, -1, &pc_vec_class);
        bool is_same = old && v3_equal(old->value, axes_swap(axes, values[i]));
        lua_pop(L, 1);
        if (!is_same) set_point_field(L, names[i], axes, values[i]);
    }
}

static int l_memory(lua_State *L) {
    Call call = call_of(L, "memory");
    const Handle *observer = check_agent_self(call);
    const Handle *target = check_agent(arg_at(call, 2, "target"), observer->owner);
    MemoryCopy memory;
    if (!pc_agent_memory(check_readable(call, observer), observer->id, target->id, &memory)) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 7);
    set_memory_fields(L, observer->owner->axes, &memory, 2);
    return 1;
}

static MemoryList check_memory_list(Call call, const Handle *observer) {
    const World *core = check_readable(call, observer);
    MemoryList memories;
    check_status(call, pc_agent_memories(core, current_context(call, observer->owner), observer->id, &memories));
    return memories;
}

/* The memories are copied out of the context, and their targets' handles fetched, before any table is filled. A few fit
 * on the C and Lua stacks. More need a userdata and a table, and making those may run a finalizer, hence the loop. */
static int l_memories(lua_State *L) {
    Call call = call_of(L, "memories");
    const Handle *observer = check_agent_self(call);
    int list = pc_push_list(arg_at(call, 2, "list"), 0), agents = push_handles(L, push_world_of(L, 1), WORLD_AGENTS);
    MemoryCopy few[FEW_MEMORIES], *copies = few;
    pad_stack(L, sizeof few);
    luaL_checkstack(L, FEW_MEMORIES + 16, NULL);
    MemoryList memories = check_memory_list(call, observer);
    uint32_t room = FEW_MEMORIES;
    for (int top = lua_gettop(L); memories.count > room; memories = check_memory_list(call, observer)) {
        room = memories.count;
        lua_settop(L, top);
        copies = (MemoryCopy *)new_userdata(L, room * sizeof(MemoryCopy), 0);
        lua_createtable(L, (int)room, 0);
    }
    int count = (int)memories.count, targets = copies == few ? 0 : lua_gettop(L), first_target = lua_gettop(L) + 1;
    for (int i = 0; i < count; i++) {
        copies[i] = memories.at[i];
        push_handle_from(L, agents, copies[i].target);
        if (targets) lua_rawseti(L, targets, i + 1);
    }
    for (int i = 0, top = lua_gettop(L); i < count; i++, lua_settop(L, top)) {
        if (targets) lua_rawgeti(L, targets, i + 1);
        if (push_item(L, list, i + 1) != LUA_TTABLE) lua_createtable(L, 0, 7);
        set_memory_fields(L, observer->owner->axes, &copies[i], targets ? top + 1 : first_target + i);
        lua_rawseti(L, list, i + 1);
    }
    return return_list(L, list, count);
}

/* agent:alert(target[, { level =, position = }]). With no target it acts like a noise with no source. */
static int l_alert(lua_State *L) {
    static const char *const known[] = {"level", "position", NULL};
    Call call = call_of(L, "alert");
    const Handle *observer = check_agent_self(call);
    const Handle *target = opt_target(call, observer);
    Arg options = pc_options_at(call, 3, known), position = arg_field(&options, "position");
    if (!target && !is_given(position)) target = check_agent(arg_at(call, 2, "target"), observer->owner); /* raises */
    Vec3 where = !target || is_given(position) ? check_point(position, observer->owner->axes)
                                               : check_agent_pose(call, target).position;
    double level = opt_number(arg_field(&options, "level"), &pc_share, 1);

    World *core = check_handle_changeable(call, observer);
    if (target) check_not_removed(call, 2, target);
    Status status = pc_agent_alert(core, observer->id, target ? target->id : no_id(), where, level);
    if (status == PC_NO_AWARENESS) pc_fail(call, "%s has no 'awareness', which memory needs", pc_push_title(L, 1));
    check_status(call, status);
    return 0;
}

static int l_forget(lua_State *L) {
    Call call = call_of(L, "forget");
    const Handle *observer = check_agent_self(call);
    const Handle *target = opt_target(call, observer);
    World *core = check_handle_changeable(call, observer);
    check_status(call, pc_agent_forget(core, observer->id, target ? target->id : no_id()));
    return 0;
}

void pc_open_memories(lua_State *L) {
    static const luaL_Reg agent_methods[] = {
        {"memory", l_memory}, {"memories", l_memories}, {"alert", l_alert}, {"forget", l_forget}, {NULL, NULL}};
    pc_add_methods(L, &pc_agent_class, agent_methods);
}
