#include "bind/object.h"

/* Further upvalues of __index and __newindex. Members map a name to a method, or to the index of a property. */
#define MEMBERS lua_upvalueindex(3)
#define OWN_CLASS lua_upvalueindex(4)

#define MAX_MEMBERS 64

void pc_fail_self(Call call, const Class *type) {
    pc_fail(call, "must be called on %s %s with a colon, as in %s:%s(...); got %s", article_for(type), type->name,
            type->name, call.name, pc_push_description(call.L, 1));
}

void *pc_new_object(lua_State *L, const Class *type, size_t size, size_t cleared, int refs) {
    void *object = new_userdata(L, size, refs);
    memset(object, 0, cleared);
    *(const Class **)object = type;
    lua_rawgeti(L, MODULE_TABLE, (int)type->slot);
    lua_setmetatable(L, -2);
    return object;
}

ModuleState *pc_module_state(lua_State *L) {
    lua_rawgeti(L, MODULE_TABLE, MODULE_STATE);
    ModuleState *state = (ModuleState *)lua_touserdata(L, -1);
    lua_pop(L, 1);
    return state;
}

Library *pc_check_library(Call call) {
    ModuleState *state = pc_module_state(call.L);
    if (state->closed) pc_fail(call, "the module has been garbage-collected");
    return &state->library;
}

void pc_push_function(lua_State *L, lua_CFunction function) {
    lua_pushvalue(L, VEC_METATABLE);
    lua_pushvalue(L, MODULE_TABLE);
    lua_pushcclosure(L, function, 2);
}

void pc_set_functions(lua_State *L, const luaL_Reg *functions) {
    for (; functions && functions->name; functions++) {
        pc_push_function(L, functions->func);
        lua_setfield(L, -2, functions->name);
    }
}

/* Pushes a class's entry in MODULE_MEMBERS or MODULE_METHOD_NAMES. */
static void push_class_table(lua_State *L, ModuleSlot tables, const Class *type) {
    lua_rawgeti(L, MODULE_TABLE, (int)tables);
    lua_rawgeti(L, -1, (int)type->slot);
    lua_replace(L, -2);
}

static void push_new_class_table(lua_State *L, ModuleSlot tables, const Class *type) {
    lua_newtable(L);
    lua_rawgeti(L, MODULE_TABLE, (int)tables);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, (int)type->slot);
    lua_pop(L, 1);
}

void pc_add_methods(lua_State *L, const Class *type, const luaL_Reg *methods) {
    push_class_table(L, MODULE_MEMBERS, type);
    pc_set_functions(L, methods);
    push_class_table(L, MODULE_METHOD_NAMES, type);
    for (; methods && methods->name; methods++) {
        lua_pushstring(L, methods->name);
        lua_rawseti(L, -2, (int)raw_length(L, -2) + 1);
    }
    lua_pop(L, 2);
}

void pc_add_private_functions(lua_State *L, const luaL_Reg *functions) {
    lua_getfield(L, -1, "private");
    pc_set_functions(L, functions);
    lua_pop(L, 1);
}

void pc_push_table_ref(lua_State *L, int owner, int ref) {
    if (push_ref(L, owner, ref) != LUA_TNIL) return;
    lua_pop(L, 1);
    lua_newtable(L);
    if (push_ref(L, owner, ref) != LUA_TNIL) { /* a finalizer made it meanwhile */
        lua_replace(L, -2);
        return;
    }
    lua_pop(L, 1);
    copy_into_ref(L, owner, ref, -1);
}

static PC_NORETURN void fail_member(lua_State *L, const Class *type, bool with_methods) {
    const char *known[MAX_MEMBERS];
    int count = 0;
    for (const char *const *name = type->properties; *name; name++) known[count++] = *name;
    push_class_table(L, MODULE_METHOD_NAMES, type);
    for (int i = 1; with_methods && push_item(L, -1, i) == LUA_TSTRING; i++, lua_pop(L, 1)) {
        PC_ASSERT(count + 1 < MAX_MEMBERS);
        known[count++] = lua_tostring(L, -1);
    }
    known[count] = NULL;
    Arg self = arg_at(call_of(L, type->name), 1, NULL);
    pc_fail_unknown(&self, "field", 2, known);
}

static int l_object_index(lua_State *L) {
    lua_pushvalue(L, 2);
    lua_rawget(L, MEMBERS);
    int found = lua_type(L, -1);
    if (found == LUA_TFUNCTION) return 1;
    const Class *type = (const Class *)lua_touserdata(L, OWN_CLASS);
    if (found == LUA_TNIL) {
        if (lua_type(L, 2) != LUA_TSTRING) return 1; /* other libraries probe v[1] to tell vectors from lists */
        fail_member(L, type, true);
    }
    type->get(L, check_self(call_of(L, "__index"), type), (int)lua_tointeger(L, -1));
    return 1;
}

static int l_object_newindex(lua_State *L) {
    const Class *type = (const Class *)lua_touserdata(L, OWN_CLASS);
    Call call = call_of(L, type->name);
    void *object = check_self(call, type);
    lua_settop(L, 3);
    if (!type->set) {
        pc_fail(call, "cannot set '%s': it is read-only, so make a new one",
                lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "?");
    }
    lua_pushvalue(L, 2);
    lua_rawget(L, MEMBERS);
    if (lua_type(L, -1) != LUA_TNUMBER) fail_member(L, type, false);
    int property = (int)lua_tointeger(L, -1);
    Arg value = arg_at(call, 3, type->properties[property]);
    type->set(&value, object, property);
    return 0;
}

static void set_accessor(lua_State *L, int metatable, const char *event, lua_CFunction accessor, const Class *type) {
    lua_pushvalue(L, VEC_METATABLE);
    lua_pushvalue(L, MODULE_TABLE);
    lua_pushvalue(L, metatable + 1);
    lua_pushlightuserdata(L, (void *)type);
    lua_pushcclosure(L, accessor, 4);
    lua_setfield(L, metatable, event);
}

void pc_define_class(lua_State *L, const Class *type) {
    int metatable = lua_gettop(L);
    lua_pushfstring(L, "perception.%s", type->name);
    lua_pushvalue(L, -1);
    lua_setfield(L, metatable, "__name");
    lua_setfield(L, metatable, "__metatable");
    pc_set_functions(L, type->metamethods);

    push_new_class_table(L, MODULE_METHOD_NAMES, type);
    lua_pop(L, 1);
    push_new_class_table(L, MODULE_MEMBERS, type);
    pc_add_methods(L, type, type->methods);
    if (!type->properties) {
        lua_setfield(L, metatable, "__index"); /* a plain table is the quickest way to a method */
        return;
    }
    for (int i = 0; type->properties[i]; i++) {
        lua_pushinteger(L, i);
        lua_setfield(L, -2, type->properties[i]);
    }
    set_accessor(L, metatable, "__index", l_object_index, type);
    set_accessor(L, metatable, "__newindex", l_object_newindex, type);
    lua_pop(L, 1);
}
