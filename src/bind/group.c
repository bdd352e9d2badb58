/* The group type.
 *
 * A group's buffer is a userdata, which the group keeps alive. Once the game has its address, WORLD_LENT_BUFFERS keeps
 * it too, for as long as the world's Lua value lives. */
#include "bind/agent.h"
#include "bind/collector.h"
#include "bind/module.h"
#include "bind/poses.h"

enum { GROUP_BUFFER = HANDLE_WORLD + 1, GROUP_REFS = GROUP_BUFFER };

typedef struct GroupObject {
    const Class *type;
    WorldObject *owner;
    Group *core; /* NULL once it has been finalized. It dangles once the world is closed */
    double *buffer;
    int size;
} GroupObject;

/* Call it again after anything that can run Lua. */
static const GroupObject *check_group(Call call) {
    const GroupObject *group = (const GroupObject *)check_self(call, &pc_group_class);
    check_open(call, group->owner);
    if (!group->core) pc_fail(call, "the group has been garbage-collected");
    return group;
}

/* `value` is an agent, or nil or false for none. `slot` counts from 0. Runs no Lua. */
static void fill_slot(const GroupObject *group, int slot, Arg value) {
    AgentId id = no_id();
    if (lua_toboolean(value.call.L, value.index)) {
        const Handle *agent = check_agent(value, group->owner);
        if (agent->removed) pc_fail_removed_arg(&value);
        id = agent->id;
    }
    uint32_t other_slot = PC_NONE;
    World *core = check_changeable(value.call, group->owner);
    Status status = pc_group_set(core, group->core, (uint32_t)slot, id, &other_slot);
    if (status == PC_ALREADY_IN_GROUP) {
        pc_fail_arg(&value, "is %s, which is already in slot %d", pc_push_title(value.call.L, value.index),
                    (int)other_slot + 1);
    }
    check_status(value.call, status);
}

/* world:group(agents or size) */
static int l_group(lua_State *L) {
    Call call = call_of(L, "group");
    WorldObject *owner = check_world(call);
    lua_settop(L, 2);
    const int index = 3;
    Arg agents = arg_at(call, 2, "agents");
    bool is_list = arg_type(agents) != LUA_TNUMBER;
    int size = is_list ? pc_check_list(agents, "a list of agents, or a number of slots", PC_MAX_AGENTS)
                       : pc_check_whole(arg_at(call, 2, "size"), 0, PC_MAX_AGENTS);
    int listed = is_list ? size : 0;

    GroupObject *group =
        (GroupObject *)pc_new_object(L, &pc_group_class, sizeof(GroupObject), sizeof(GroupObject), GROUP_REFS);
    copy_into_ref(L, index, HANDLE_WORLD, 1);
    group->owner = owner;
    group->size = size;
    group->buffer = (double *)new_userdata(L, (size_t)size * POSE_SIZE * sizeof(double), 0);
    pop_into_ref(L, index, GROUP_BUFFER);

    World *core = check_changeable(call, owner);
    group->core = pc_group_new(core, (uint32_t)size, (uint32_t)listed, group->buffer);
    check_memory(call, group->core != NULL);
    for (int slot = 0; slot < listed; slot++, lua_pop(L, 1)) fill_slot(group, slot, arg_item(&agents, slot + 1));
    lua_settop(L, index);
    pc_after_add(L, owner, 1);
    return 1;
}

static int l_group_collect(lua_State *L) {
    GroupObject *group = (GroupObject *)check_self(call_of(L, "__gc"), &pc_group_class);
    if (group->core && group->owner->core) pc_group_free(group->owner->core, group->core);
    group->core = NULL;
    return 0;
}

static int l_group_length(lua_State *L) {
    lua_pushinteger(L, check_group(call_of(L, "__len"))->size);
    return 1;
}

/* group:set(slot, agent or nil) */
static int l_group_set(lua_State *L) {
    Call call = call_of(L, "set");
    const GroupObject *group = check_group(call);
    int slot = pc_check_whole(arg_at(call, 2, "slot"), 1, group->size);
    fill_slot(group, slot - 1, arg_at(call, 3, "agent"));
    return 0;
}

static int l_group_get(lua_State *L) {
    Call call = call_of(L, "get");
    const GroupObject *group = check_group(call);
    int slot = pc_check_whole(arg_at(call, 2, "slot"), 1, group->size);
    AgentId agent = pc_group_get(group->owner->core, group->core, (uint32_t)slot - 1);
    push_handle(L, push_world_of(L, 1), WORLD_AGENTS, agent);
    return 1;
}

/* `place` counts from 0, as the game's own index into the buffer does. */
static PC_NORETURN void fail_buffer_number(Call call, const GroupObject *group, uint32_t place) {
    static const char *const parts[POSE_SIZE] = {"x", "y", "z", "heading"};
    lua_pushnumber(call.L, group->buffer[place]);
    pc_fail(call, "the %s of slot %d in the buffer must be %s, got %s", parts[place % POSE_SIZE],
            (int)(place / POSE_SIZE) + 1, pose_number_range(place)->expected,
            pc_push_description(call.L, lua_gettop(call.L)));
}

/* group:set_poses([poses]) */
static int l_group_set_poses(lua_State *L) {
    Call call = call_of(L, "set_poses");
    luaL_checkstack(L, POSES_STACK_ROOM, NULL);
    const GroupObject *group = check_group(call);
    World *core = check_changeable(call, group->owner);
    IdList slots = pc_group_slots(group->core);
    Arg poses = arg_at(call, 2, "poses");
    if (!is_given(poses)) {
        uint32_t bad_number = 0;
        if (pc_world_set_poses(core, slots, group->buffer, &bad_number) != PC_OK)
            fail_buffer_number(call, group, bad_number);
        return 0;
    }

    /* Empty slots may leave holes in the list, so it may seem too short. */
    if (arg_type(poses) != LUA_TTABLE) pc_fail_expected(&poses, A_LIST_OF_POSES);
    size_t length = raw_length(L, poses.index);
    if (length > (size_t)group->size * POSE_SIZE) {
        pc_fail_arg(&poses, "must hold 4 numbers (x, y, z, heading) a slot, so %d in all, got %s",
                    POSE_SIZE * group->size, pc_push_number_text(L, (double)length));
    }
    pc_set_poses_from(&poses, group->owner, slots);
    return 0;
}

static int l_group_pointer(lua_State *L) {
    Call call = call_of(L, "pointer");
    check_group(call);
    int world = push_world_of(L, 1), lent = world + 1;
    pc_push_table_ref(L, world, WORLD_LENT_BUFFERS);
    const GroupObject *group = check_group(call);
    push_ref(L, 1, GROUP_BUFFER);
    lua_pushboolean(L, true);
    lua_rawset(L, lent);
    lua_pushlightuserdata(L, group->buffer);
    return 1;
}

/* group:nearest_targets([list]) */
static int l_nearest_targets(lua_State *L) {
    Call call = call_of(L, "nearest_targets");
    int list = pc_push_list(arg_at(call, 2, "list"), check_group(call)->size);
    const GroupObject *group = check_group(call);
    IdList targets;
    check_status(call, pc_world_nearest_targets(group->owner->core, current_context(call, group->owner),
                                                pc_group_slots(group->core), &targets));
    int agents = push_handles(L, push_world_of(L, 1), WORLD_AGENTS);
    for (uint32_t i = 0; i < targets.count; i++) {
        if (targets.at[i].index == NO_INDEX) {
            lua_pushboolean(L, false);
        } else {
            push_handle_from(L, agents, targets.at[i]);
        }
        lua_rawseti(L, list, (int)i + 1);
    }
    return return_list(L, list, group->size);
}

static const luaL_Reg group_methods[] = {{"set", l_group_set},
                                         {"get", l_group_get},
                                         {"set_poses", l_group_set_poses},
                                         {"pointer", l_group_pointer},
                                         {"nearest_targets", l_nearest_targets},
                                         {NULL, NULL}};
static const luaL_Reg group_metamethods[] = {{"__gc", l_group_collect}, {"__len", l_group_length}, {NULL, NULL}};

const Class pc_group_class = {"group", MODULE_GROUP, group_methods, group_metamethods, NULL, NULL, NULL};

void pc_open_group(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"group", l_group}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
