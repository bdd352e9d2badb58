/* Reloading: giving profiles new definitions under the agents that use them. */
#include "bind/module.h"
#include "bind/profile.h"

/* Stack indices in l_redefine. OLD and NEW are lists: each profile in the first is to take on the definition at the
 * same place in the second. IS_QUEUED is the set of those in OLD. */
enum { GIVEN_OLD = 1, GIVEN_NEW, OLD, NEW, IS_QUEUED };

static int l_kind_of(lua_State *L) {
    const ProfileKind *kind = pc_profile_kind(L, 1);
    lua_pushstring(L, kind ? kind->type->name : NULL);
    return 1;
}

/* Queues the two profiles on top of the stack, old then new, and pops them. */
static void queue_change(lua_State *L) {
    int count = (int)raw_length(L, OLD) + 1;
    lua_rawseti(L, NEW, count);
    lua_pushvalue(L, -1);
    lua_rawseti(L, OLD, count);
    lua_pushboolean(L, true);
    lua_rawset(L, IS_QUEUED);
}

/* Compiles again each profile that extends a queued one. They are listed first, as compiling may run the collector. */
static void queue_children(Call call, int queued) {
    lua_State *L = call.L;
    const int old = IS_QUEUED + 1, fresh = old + 1, list = old + 2, children = old + 3;
    int count = 0;
    lua_rawgeti(L, OLD, queued);
    lua_rawgeti(L, NEW, queued);
    lua_newtable(L);
    if (push_ref(L, old, PROFILE_CHILDREN) == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, children); lua_pop(L, 1)) {
            lua_pushvalue(L, -2);
            lua_rawseti(L, list, ++count);
        }
    }
    for (int i = 1; i <= count; i++) {
        const int child = list + 1;
        lua_settop(L, list);
        lua_rawgeti(L, list, i);
        lua_pushvalue(L, child);
        lua_rawget(L, IS_QUEUED);
        if (lua_toboolean(L, -1) || push_ref(L, child, PROFILE_OWN_FIELDS) != LUA_TTABLE) continue;
        Arg own = arg_at(call, lua_gettop(L), NULL);
        lua_pushvalue(L, child);
        pc_push_compiled(&own, fresh, pc_profile_kind(L, child));
        queue_change(L);
    }
    lua_settop(L, IS_QUEUED);
}

/* Allocates nothing, so all profiles change or none. A profile that was given, and not queued as a child, loses its
 * PROFILE_OWN_FIELDS, so that a reload of its former parent skips it. */
static void take_definition(lua_State *L, int queued, bool was_given) {
    const int old = IS_QUEUED + 1, fresh = old + 1;
    lua_rawgeti(L, OLD, queued);
    lua_rawgeti(L, NEW, queued);
    *(ProfileObject *)lua_touserdata(L, old) = *(const ProfileObject *)lua_touserdata(L, fresh);
    for (int ref = PROFILE_FIELDS; ref <= (was_given ? PROFILE_PARENT : PROFILE_RULE); ref++) {
        push_ref(L, fresh, ref);
        if (ref == PROFILE_OWN_FIELDS) lua_pushnil(L);
        pop_into_ref(L, old, ref);
    }
    lua_settop(L, IS_QUEUED);
}

/* redefine(old_profiles, new_profiles) */
static int l_redefine(lua_State *L) {
    Call call = call_of(L, "reload");
    int given = pc_check_list(arg_at(call, GIVEN_OLD, "old"), "a list of profiles", INT32_MAX);
    pc_check_type(arg_at(call, GIVEN_NEW, "new"), LUA_TTABLE);
    lua_settop(L, GIVEN_NEW);
    for (int table = OLD; table <= IS_QUEUED; table++) lua_newtable(L);
    for (int i = 1; i <= given; i++) {
        lua_rawgeti(L, GIVEN_OLD, i);
        lua_rawgeti(L, GIVEN_NEW, i);
        if (!pc_profile_kind(L, -2) || pc_profile_kind(L, -2) != pc_profile_kind(L, -1))
            pc_fail(call, "a profile cannot change its kind");
        queue_change(L);
    }
    for (int i = 1; i <= (int)raw_length(L, OLD); i++) queue_children(call, i);
    ModuleState *state = pc_module_state(L);
    if (state->frozen_scopes > 0) pc_fail(call, "rules cannot be reloaded from inside a rule or the game's raycast");
    for (int i = 1; i <= (int)raw_length(L, OLD); i++) take_definition(L, i, i <= given);
    state->library.profile_changes++;
    return 0;
}

void pc_open_reload(lua_State *L) {
    static const luaL_Reg private_functions[] = {{"kind_of", l_kind_of}, {"redefine", l_redefine}, {NULL, NULL}};
    pc_add_private_functions(L, private_functions);
}
