/* An agent's memory, memories, alert and forget. */
#include "bind/agent.h"
#include "bind/module.h"
#include "bind/names.h"

static Agent *opt_target(Call call, const AgentObject *object) {
    Arg target = arg_at(call, 2, "target");
    return is_given(target) ? pc_check_agent(target, object->owner) : NULL;
}

/* A copy, since making a table may run a finalizer that changes the world. */
typedef struct Recollection {
    Memory record;
    MemoryDetail detail;
} Recollection;

static Recollection recollect(const Memories *memories, uint32_t memory) {
    Recollection copy = {memories->records.at[memory], memories->details.at[memory]};
    return copy;
}

/* Fills the table on top of the stack. `target` is the index of the target, or of nil. */
static void set_memory_fields(lua_State *L, Axes axes, const Recollection *memory, int target) {
    static const char *const senses[] = {"sight", "hearing", "alert"};
    copy_into_field(L, "target", target);
    set_number_field(L, "level", memory->record.level);
    set_number_field(L, "age", memory->record.age);
    pc_push_layer(L, memory->record.state_name);
    lua_setfield(L, -2, "state");
    lua_pushstring(L, senses[memory->detail.sense]);
    lua_setfield(L, -2, "sense");

    /* A table that is refilled keeps the vecs that have not changed. */
    const char *const names[] = {"position", "velocity"};
    const Vec3 values[] = {memory->detail.position, memory->detail.velocity};
    for (int i = 0; i < 2; i++) {
        lua_getfield(L, -1, names[i]);
        const VecObject *old = (const VecObject *)test_object(L, -1, &pc_vec_class);
        bool is_same = old && v3_equal(old->value, axes_swap(axes, values[i]));
        lua_pop(L, 1);
        if (!is_same) set_point_field(L, names[i], axes, values[i]);
    }
}

int pc_l_memory(lua_State *L) {
    Call call = call_of(L, "memory");
    const AgentObject *object = check_agent_self(call);
    const Agent *target = pc_check_agent(arg_at(call, 2, "target"), object->owner);
    const Memories *memories = &check_open(call, object->owner)->memories;
    uint32_t memory = object->agent.removed ? NO_MEMORY : pc_memory_find(memories, &object->agent, target);
    if (memory == NO_MEMORY) {
        lua_pushnil(L);
        return 1;
    }
    Recollection copy = recollect(memories, memory);
    lua_createtable(L, 0, 7);
    set_memory_fields(L, axes_of(object->owner), &copy, 2);
    return 1;
}

/* Fills owner->listing with the agent's memories, highest level first. Each item points to a record. */
static uint32_t rank_memories(Call call, const AgentObject *object) {
    WorldObject *owner = object->owner;
    World *world = check_open(call, owner);
    Memories *memories = &world->memories;
    owner->listing.count = 0;
    uint32_t memory = object->agent.first_memory;
    for (; memory != NO_MEMORY; memory = memories->details.at[memory].next) {
        Memory *record = &memories->records.at[memory];
        check_memory(call, ARRAY_PUSH(&world->allocator, owner->listing,
                                      sort_item(-record->level, pc_memory_order(memories, memory), record)));
    }
    sort_items(owner->listing.at, owner->listing.count);
    return owner->listing.count;
}

#define FEW_MEMORIES 16

int pc_l_memories(lua_State *L) {
    Call call = call_of(L, "memories");
    const AgentObject *object = check_agent_self(call);
    const Memories *memories = &object->owner->world.memories;
    int list = pc_push_list(arg_at(call, 2, "list"), 0), world = push_world_of(L, 1);

    /* Everything is copied out, and the targets put on the stack, before any Lua can run. */
    Recollection few[FEW_MEMORIES], *copies = few;
    pad_stack(L, sizeof few);
    uint32_t room = FEW_MEMORIES, count = rank_memories(call, object);
    for (int top = lua_gettop(L); count > room;) {
        room = count;
        lua_settop(L, top);
        copies = (Recollection *)new_userdata(L, room * sizeof(Recollection), 0);
        lua_createtable(L, (int)room, 0);
        count = rank_memories(call, object);
    }
    int spill = copies == few ? 0 : lua_gettop(L), first = lua_gettop(L) + 1;
    luaL_checkstack(L, FEW_MEMORIES + 8, NULL);
    for (uint32_t i = 0; i < count; i++) {
        copies[i] =
            recollect(memories, (uint32_t)((const Memory *)object->owner->listing.at[i].item - memories->records.at));
        pc_push_agent(L, world, copies[i].detail.target);
        if (spill) lua_rawseti(L, spill, (int)i + 1);
    }
    for (int i = 0, top = lua_gettop(L); i < (int)count; i++, lua_settop(L, top)) {
        if (spill) lua_rawgeti(L, spill, i + 1);
        if (push_item(L, list, i + 1) != LUA_TTABLE) lua_createtable(L, 0, 7);
        set_memory_fields(L, axes_of(object->owner), &copies[i], spill ? top + 1 : first + i);
        lua_rawseti(L, list, i + 1);
    }
    return return_list(L, list, (int)count);
}

/* agent:alert(target[, { level =, position = }]). With no target it is as a noise with no source. */
int pc_l_alert(lua_State *L) {
    static const char *const known[] = {"level", "position", NULL};
    Call call = call_of(L, "alert");
    AgentObject *object = check_agent_self(call);
    Agent *target = opt_target(call, object);
    Arg options = pc_options_at(call, 3, known), position = arg_field(&options, "position");
    if (!target && !is_given(position)) pc_check_agent(arg_at(call, 2, "target"), object->owner);
    Vec3 where = is_given(position) || !target ? check_point(position, axes_of(object->owner)) : target->position;
    double level = opt_number(arg_field(&options, "level"), &pc_share, 1);

    World *world = check_agent_changeable(call, object);
    if (target) pc_check_present(call, 2, (const AgentObject *)lua_touserdata(L, 2));
    if (!object->agent.awareness) pc_fail(call, "%s has no 'awareness', which memory needs", pc_push_agent_title(L, 1));
    check_memory(call, pc_memories_reserve(&world->memories, &world->allocator, 1, PC_MAX_STATES + 1));
    pc_memory_perceive(&world->memories, pc_memory_recall(&world->memories, &object->agent, target), SENSE_ALERT, where,
                       level);
    return 0;
}

int pc_l_forget(lua_State *L) {
    Call call = call_of(L, "forget");
    AgentObject *object = check_agent_self(call);
    const Agent *target = opt_target(call, object);
    World *world = check_agent_changeable(call, object);
    check_memory(call, pc_world_forget(world, &object->agent, target));
    return 0;
}
