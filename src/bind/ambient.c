/* world.ambient.
 *
 * A world's __index is a plain table, which is the quickest way to a method, so `ambient` has to be stored in one. The
 * shared table holds the default. A world whose ambient is set gets a metatable of its own, with a table that holds its
 * ambient in front of the shared one. A closed world gets a third metatable, which refuses to read it. */
#include "bind/ambient.h"

#include "bind/module.h"

/* Pushes the table that holds the world's own ambient, making it if there is none. */
static void push_own_members(lua_State *L, int world) {
    if (push_ref(L, world, WORLD_OWN_MEMBERS) == LUA_TTABLE) return;
    lua_pop(L, 1);
    lua_rawgeti(L, MODULE_TABLE, MODULE_WORLD);
    const int shared = lua_gettop(L), members = shared + 1, metatable = shared + 2;
    lua_createtable(L, 0, 1);
    set_number_field(L, "ambient", 1);
    lua_createtable(L, 0, 1);
    lua_getfield(L, shared, "__index");
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, members);
    pc_push_copy(L, shared);
    lua_pushvalue(L, members);
    lua_setfield(L, metatable, "__index");
    if (push_ref(L, world, WORLD_OWN_MEMBERS) == LUA_TTABLE) return; /* a finalizer made it meanwhile */
    lua_pop(L, 1);
    lua_setmetatable(L, world);
    copy_into_ref(L, world, WORLD_OWN_MEMBERS, members);
}

void pc_set_ambient(const Arg *value, WorldObject *owner, int world) {
    lua_State *L = value->call.L;
    const double ambient = check_number(*value, &pc_share);
    check_changeable(value->call, owner);
    push_own_members(L, world);
    lua_pushliteral(L, "ambient");
    lua_pushnumber(L, ambient);
    pc_world_set_ambient(check_changeable(value->call, owner), ambient);
    lua_rawset(L, -3); /* the key is there already, so this cannot fail */
}

void pc_copy_ambient(lua_State *L, const WorldObject *owner, int world, int key) {
    if (push_ref(L, world, WORLD_OWN_MEMBERS) == LUA_TTABLE) { /* or else it has never been set */
        lua_pushvalue(L, key);
        lua_pushnumber(L, pc_world_ambient(owner->core));
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
}

static int l_world_newindex(lua_State *L) {
    static const char *const known[] = {"ambient", NULL};
    Call call = call_of(L, "world");
    WorldObject *owner = check_world(call);
    lua_settop(L, 3);
    Arg self = arg_at(call, 1, NULL), value = arg_at(call, 3, known[0]);
    lua_pushstring(L, known[0]);
    if (!lua_rawequal(L, 2, -1)) pc_fail_unknown(&self, "field", 2, known);
    pc_set_ambient(&value, owner, 1);
    return 0;
}

static int l_closed_world_index(lua_State *L) {
    lua_settop(L, 2);
    lua_pushliteral(L, "ambient");
    if (lua_rawequal(L, 2, -1)) check_world(call_of(L, "world"));
    lua_rawgeti(L, MODULE_TABLE, MODULE_MEMBERS);
    lua_rawgeti(L, -1, MODULE_WORLD);
    lua_pushvalue(L, 2);
    lua_rawget(L, -2);
    return 1;
}

void pc_open_ambient(lua_State *L) {
    lua_rawgeti(L, MODULE_TABLE, MODULE_WORLD);
    pc_push_function(L, l_world_newindex);
    lua_setfield(L, -2, "__newindex");
    pc_push_copy(L, lua_gettop(L));
    pc_push_function(L, l_closed_world_index);
    lua_setfield(L, -2, "__index");
    lua_rawseti(L, MODULE_TABLE, MODULE_CLOSED_WORLD);
    lua_getfield(L, -1, "__index");
    set_number_field(L, "ambient", 1);
    lua_pop(L, 2);
}
