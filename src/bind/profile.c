#include "bind/profile.h"

const ProfileKind *pc_profile_kind(lua_State *L, int index) {
    const ProfileKind *const kinds[] = {&pc_vision_kind, &pc_hearing_kind, &pc_awareness_kind};
    for (size_t i = 0; i < PC_COUNT(kinds); i++) {
        if (test_object(L, index, kinds[i]->type)) return kinds[i];
    }
    return NULL;
}

static bool is_extends(const char *name) { return strcmp(name, "extends") == 0; }

ProfileObject *pc_push_compiled(const Arg *own, int parent, const ProfileKind *kind) {
    lua_State *L = own->call.L;
    luaL_checkstack(L, 64, NULL);
    ProfileObject *profile =
        (ProfileObject *)pc_new_object(L, kind->type, sizeof(ProfileObject), sizeof(ProfileObject), PROFILE_REFS);
    int index = lua_gettop(L), inherited = index + 2;
    Arg fields = *own;
    fields.index = index + 1;
    lua_newtable(L);
    if (parent) push_ref(L, parent, PROFILE_FIELDS);
    for (const char *const *name = kind->type->properties; *name; name++) {
        lua_getfield(L, own->index, *name);
        if (lua_isnil(L, -1) && parent) lua_getfield(L, inherited, *name);
        /* False clears a field to its default. For `allies` it is kept, since a hearing's default is true. */
        if (lua_toboolean(L, -1) || strcmp(*name, "allies") == 0) lua_setfield(L, fields.index, *name);
        lua_settop(L, parent ? inherited : fields.index);
    }
    copy_into_ref(L, index, PROFILE_FIELDS, fields.index);
    kind->compile(&fields, profile, index);
    lua_settop(L, index);
    return profile;
}

static void add_child_profile(lua_State *L, int parent, int child) {
    pc_push_table_ref(L, parent, PROFILE_CHILDREN);
    make_keys_weak(L);
    lua_pushvalue(L, child);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
}

ProfileObject *pc_push_profile(const Arg *given, const ProfileKind *kind) {
    lua_State *L = given->call.L;
    int top = lua_gettop(L);
    ProfileObject *profile = (ProfileObject *)test_object(L, given->index, kind->type);
    if (profile) {
        lua_pushvalue(L, given->index);
        return profile;
    }
    if (arg_type(*given) != LUA_TTABLE)
        pc_fail_expected(given, lua_pushfstring(L, "a table of fields, or a profile made by %s{}", kind->type->name));
    pc_check_fields(given, kind->type->properties);
    Arg parent = arg_field(given, "extends"), own = *given;
    bool extends = lua_toboolean(L, parent.index);
    if (extends && pc_profile_kind(L, parent.index) != kind)
        pc_fail_expected(&parent, lua_pushfstring(L, "a profile made by %s{}", kind->type->name));

    lua_newtable(L);
    own.index = lua_gettop(L);
    for (const char *const *name = kind->type->properties; *name; name++) {
        if (is_extends(*name)) continue;
        pc_push_copy(L, arg_field(given, *name).index);
        lua_setfield(L, own.index, *name);
        lua_pop(L, 1);
    }
    profile = pc_push_compiled(&own, extends ? parent.index : 0, kind);
    int index = lua_gettop(L);
    if (extends) {
        copy_into_ref(L, index, PROFILE_OWN_FIELDS, own.index);
        copy_into_ref(L, index, PROFILE_PARENT, parent.index);
        add_child_profile(L, parent.index, index);
    }
    lua_pushvalue(L, index);
    lua_replace(L, top + 1);
    lua_settop(L, top + 1);
    return profile;
}

int pc_make_profile(lua_State *L, const ProfileKind *kind) {
    Arg fields = arg_at(call_of(L, kind->type->name), 1, NULL);
    lua_settop(L, 1);
    if (!is_given(fields)) fields = pc_options_at(fields.call, 1, kind->type->properties);
    pc_push_profile(&fields, kind);
    return 1;
}

void *pc_new_profile_storage(lua_State *L, int profile, size_t bytes) {
    void *storage = new_userdata(L, bytes, 0);
    pop_into_ref(L, profile, PROFILE_STORAGE);
    return storage;
}

bool pc_push_profile_field(lua_State *L, const char *name) {
    if (is_extends(name)) {
        push_ref(L, 1, PROFILE_PARENT);
        return true;
    }
    push_ref(L, 1, PROFILE_FIELDS);
    lua_getfield(L, -1, name);
    pc_push_copy(L, lua_gettop(L));
    return !lua_isnil(L, -1);
}

void pc_push_zone_name(lua_State *L, int vision, uint32_t zone) {
    push_ref(L, vision, PROFILE_NAMES);
    lua_rawgeti(L, -1, zone == PC_NONE ? 0 : (int)zone + 1);
    lua_replace(L, -2);
}

int pc_check_named_numbers(const Arg *table, const NumberRange *range, int most) {
    lua_State *L = table->call.L;
    int count = 0;
    if (!pc_opt_type(*table, LUA_TTABLE)) return 0;
    for (lua_pushnil(L); lua_next(L, table->index); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            pc_fail_arg(table, "must be of the form { name = number }, got a key that is not a string");
        check_number(arg_on_top(table, lua_tostring(L, -2), 0), range);
        if (++count > most) pc_fail_arg(table, "has more entries than the limit of %d", most);
    }
    return count;
}
