/* Reloading: giving profiles new definitions under the agents that use them. */
#include "bind/module.h"
#include "bind/profile.h"

/* Stack indices in pc_l_redefine. OLD and NEW are lists: each of the first is to take on the definition beside it. */
enum { GIVEN_OLD = 1, GIVEN_NEW, OLD, NEW, IS_PLANNED };

int pc_l_kind_of(lua_State *L) {
    const ProfileKind *kind = pc_profile_kind(L, 1);
    lua_pushstring(L, kind ? kind->type->name : NULL);
    return 1;
}

/* Plans the two profiles on top of the stack, old then new, and pops them. */
static void plan_change(lua_State *L) {
    int count = (int)raw_length(L, OLD) + 1;
    lua_rawseti(L, NEW, count);
    lua_pushvalue(L, -1);
    lua_rawseti(L, OLD, count);
    lua_pushboolean(L, true);
    lua_rawset(L, IS_PLANNED);
}

/* Compiles again each profile that extends a planned one. They are listed first, as compiling may run the collector. */
static void plan_heirs(Call call, int planned) {
    lua_State *L = call.L;
    const int old = IS_PLANNED + 1, fresh = old + 1, list = old + 2, heirs = old + 3;
    int count = 0;
    lua_rawgeti(L, OLD, planned);
    lua_rawgeti(L, NEW, planned);
    lua_newtable(L);
    if (push_ref(L, old, PROFILE_HEIRS) == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, heirs); lua_pop(L, 1)) {
            lua_pushvalue(L, -2);
            lua_rawseti(L, list, ++count);
        }
    }
    for (int i = 1; i <= count; i++) {
        const int heir = list + 1;
        lua_settop(L, list);
        lua_rawgeti(L, list, i);
        lua_pushvalue(L, heir);
        lua_rawget(L, IS_PLANNED);
        if (lua_toboolean(L, -1) || push_ref(L, heir, PROFILE_OWN_FIELDS) != LUA_TTABLE) continue;
        Arg own = arg_at(call, lua_gettop(L), NULL);
        lua_pushvalue(L, heir);
        pc_push_compiled(&own, fresh, pc_profile_kind(L, heir));
        plan_change(L);
    }
    lua_settop(L, IS_PLANNED);
}

/* Allocates nothing, so all profiles change or none. One that was given stops following its former parent. */
static void take_definition(lua_State *L, int planned, bool was_given) {
    const int old = IS_PLANNED + 1, fresh = old + 1;
    lua_rawgeti(L, OLD, planned);
    lua_rawgeti(L, NEW, planned);
    *(ProfileObject *)lua_touserdata(L, old) = *(const ProfileObject *)lua_touserdata(L, fresh);
    for (int ref = PROFILE_FIELDS; ref <= (was_given ? PROFILE_PARENT : PROFILE_RULE); ref++) {
        push_ref(L, fresh, ref);
        if (ref == PROFILE_OWN_FIELDS) lua_pushnil(L);
        pop_into_ref(L, old, ref);
    }
    lua_settop(L, IS_PLANNED);
}

/* redefine(old_profiles, new_profiles) */
int pc_l_redefine(lua_State *L) {
    Call call = call_of(L, "reload");
    int given = pc_check_list(arg_at(call, GIVEN_OLD, "old"), "a list of profiles", INT32_MAX);
    pc_check_type(arg_at(call, GIVEN_NEW, "new"), LUA_TTABLE);
    lua_settop(L, GIVEN_NEW);
    for (int table = OLD; table <= IS_PLANNED; table++) lua_newtable(L);
    for (int i = 1; i <= given; i++) {
        lua_rawgeti(L, GIVEN_OLD, i);
        lua_rawgeti(L, GIVEN_NEW, i);
        if (!pc_profile_kind(L, -2) || pc_profile_kind(L, -2) != pc_profile_kind(L, -1))
            pc_fail(call, "a profile cannot change its kind");
        plan_change(L);
    }
    for (int i = 1; i <= (int)raw_length(L, OLD); i++) plan_heirs(call, i);
    if (pc_module_state(L)->looks_under_way > 0)
        pc_fail(call, "rules cannot be reloaded from inside a rule or the game's raycast");
    for (int i = 1; i <= (int)raw_length(L, OLD); i++) take_definition(L, i, i <= given);
    return 0;
}
