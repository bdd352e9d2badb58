/* world:save_knowledge and world:load_knowledge. */
#include "bind/agent.h"
#include "bind/collector.h"
#include "bind/module.h"
#include "bind/names.h"
#include "bind/noise.h"

/* The ids go in a userdata, and the handles in a table that keeps them alive. Both are left on the stack. Gives no list
 * if none is given. */
static IdList read_listed_agents(Arg agents, const WorldObject *owner) {
    lua_State *L = agents.call.L;
    IdList list = {NULL, 0};
    if (!is_given(agents)) return list;
    int count = pc_check_list(agents, "a list of agents", PC_MAX_AGENTS);
    AgentId *ids = (AgentId *)new_userdata(L, (size_t)count * sizeof *ids, 0);
    lua_createtable(L, 0, count);
    int slots = lua_gettop(L);
    for (int slot = 1; slot <= count; slot++, lua_settop(L, slots)) {
        Arg item = arg_item(&agents, slot);
        bool is_gone = arg_type(item) == LUA_TBOOLEAN && !lua_toboolean(L, item.index);
        ids[slot - 1] = is_gone ? no_id() : check_agent(item, owner)->id;
        if (is_gone) continue;
        lua_pushvalue(L, item.index);
        lua_rawget(L, slots);
        int earlier = (int)lua_tointeger(L, -1);
        if (earlier > 0) pc_fail_arg(&item, "is %s, which is also item %d", pc_push_title(L, item.index), earlier);
        lua_pop(L, 1);
        lua_pushinteger(L, slot);
        lua_rawset(L, slots);
    }
    list.at = ids;
    list.count = (uint32_t)count;
    return list;
}

/* Call once no more Lua can run. */
static IdList given_or_all_agents(Call call, WorldObject *owner, IdList given) {
    const World *core = check_between_updates(call, owner);
    if (!given.at) check_status(call, pc_world_agents(core, current_context(call, owner), &given));
    return given;
}

/* An event that one handler has had counts as sent. */
static uint32_t first_unsent_event(const WorldObject *owner) {
    return owner->delivery.event + (owner->delivery.lists_begun > 0);
}

static void *push_knowledge_block(Call call, uint64_t bytes) {
    check_memory(call, bytes <= SIZE_MAX / 2);
    return new_userdata(call.L, (size_t)bytes, 0);
}

/* Sizes the knowledge, and pushes a block for it. Making the block may run a finalizer that adds to the world, so the
 * size is checked again. Returns the agents to save. */
static IdList push_room_to_save(Call call, WorldObject *owner, IdList given, Knowledge *knowledge) {
    const int top = lua_gettop(call.L);
    uint64_t bytes = 0;
    for (void *block = NULL;; block = push_knowledge_block(call, bytes)) {
        const IdList agents = given_or_all_agents(call, owner, given);
        pc_world_size_knowledge(owner->core, agents.count, knowledge);
        if (block && pc_knowledge_bytes(knowledge) <= bytes) {
            pc_knowledge_use_block(knowledge, block);
            return agents;
        }
        bytes += pc_knowledge_bytes(knowledge);
        lua_settop(call.L, top);
    }
}

/* world:save_knowledge([agents]) -> string */
static int l_save_knowledge(lua_State *L) {
    Call call = call_of(L, "save_knowledge");
    WorldObject *owner = check_world(call);
    lua_settop(L, 2);
    Knowledge knowledge;
    const IdList agents =
        push_room_to_save(call, owner, read_listed_agents(arg_at(call, 2, "agents"), owner), &knowledge);
    check_status(call, pc_world_save_knowledge(owner->core, current_context(call, owner), agents,
                                               first_unsent_event(owner), &knowledge));
    luaL_Buffer buffer;
    TextSink sink = pc_begin_text(L, &buffer);
    pc_write_save(&knowledge, &sink);
    luaL_pushresult(&buffer);
    return 1;
}

/* The message is on top of the stack. */
static int refuse_save(lua_State *L) {
    lua_pushnil(L);
    lua_insert(L, -2);
    return 2;
}

static int refuse_unreadable_save(lua_State *L, SaveProblem problem, const SaveReader *reader) {
    if (problem == SAVE_IS_NEWER) {
        lua_pushfstring(L,
                        "the saved knowledge is from a newer release: it has version %s, and this one reads up to %d",
                        pc_push_number_text(L, (double)reader->version), SAVE_VERSION);
    } else {
        lua_pushstring(L, problem == SAVE_IS_DAMAGED ? "the saved knowledge is damaged or cut short"
                                                     : "the string is not saved knowledge, or its start is damaged");
    }
    return refuse_save(L);
}

static void number_saved_names(Call call, Knowledge *knowledge) {
    lua_State *L = call.L;
    const Arg name = arg_at(call, lua_gettop(L) + 1, "a saved name");
    for (uint32_t i = 0; i < knowledge->names.count; i++, arg_pop(name)) {
        SavedName *saved = &knowledge->names.at[i];
        lua_pushlstring(L, saved->name.bytes, saved->name.length);
        saved->number = pc_check_layer(name);
    }
    for (uint32_t i = 0; i < knowledge->teams.count; i++, arg_pop(name)) {
        pc_push_team_named(L, knowledge->teams.at[i].name);
        knowledge->teams.at[i].number = pc_opt_team(name, 1);
    }
}

static void release_dropped_noise(void *user, uint32_t slot) {
    lua_State *L = (lua_State *)user;
    pc_release_noise_data(L, (WorldObject *)lua_touserdata(L, 1), 1, slot);
}

/* world:load_knowledge(saved[, agents]) -> true | nil, message */
static int l_load_knowledge(lua_State *L) {
    Call call = call_of(L, "load_knowledge");
    WorldObject *owner = check_world(call);
    lua_settop(L, 3);
    check_between_updates(call, owner);
    pc_check_type(arg_at(call, 2, "saved"), LUA_TSTRING);
    const IdList given = read_listed_agents(arg_at(call, 3, "agents"), owner);
    size_t length = 0;
    const char *text = lua_tolstring(L, 2, &length);
    Knowledge knowledge;
    SaveReader reader;
    SaveProblem problem = pc_begin_reading_save(&reader, text, length, &knowledge);
    if (problem == SAVE_OK) {
        pc_knowledge_use_block(&knowledge, push_knowledge_block(call, pc_knowledge_bytes(&knowledge)));
        problem = pc_finish_reading_save(&reader, &knowledge);
    }
    if (problem != SAVE_OK) return refuse_unreadable_save(L, problem, &reader);
    number_saved_names(call, &knowledge);

    const IdList agents = given_or_all_agents(call, owner, given);
    if (agents.count != knowledge.list.count) {
        lua_pushfstring(L, "the knowledge was saved for a list of %d agents, and this %s has %d",
                        (int)knowledge.list.count, given.at ? "list" : "world", (int)agents.count);
        return refuse_save(L);
    }
    const ReleaseCallbacks release = {NULL, release_dropped_noise, L};
    check_status(call, pc_world_load_knowledge(owner->core, current_context(call, owner), agents,
                                               first_unsent_event(owner), &knowledge, &release));
    pc_after_add(L, owner, 1);
    lua_pushboolean(L, true);
    return 1;
}

void pc_open_saves(lua_State *L) {
    static const luaL_Reg world_methods[] = {
        {"save_knowledge", l_save_knowledge}, {"load_knowledge", l_load_knowledge}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
