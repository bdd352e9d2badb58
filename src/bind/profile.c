#include "bind/profile.h"

ProfileObject *pc_push_profile(const Arg *given, const ProfileKind *kind) {
    lua_State *L = given->call.L;
    ProfileObject *profile = (ProfileObject *)test_object(L, given->index, kind->type);
    if (profile) {
        lua_pushvalue(L, given->index);
        return profile;
    }
    pc_check_fields(given, kind->type->properties);
    profile = (ProfileObject *)pc_new_object(L, kind->type, sizeof(ProfileObject), sizeof(ProfileObject), PROFILE_REFS);
    int index = lua_gettop(L);

    Arg fields = *given;
    lua_newtable(L);
    fields.index = lua_gettop(L);
    for (const char *const *name = kind->type->properties; *name; name++) {
        pc_push_copy(L, arg_field(given, *name).index);
        lua_setfield(L, fields.index, *name);
        lua_pop(L, 1);
    }
    copy_into_ref(L, index, PROFILE_FIELDS, fields.index);
    kind->compile(&fields, profile, index);
    lua_settop(L, index);
    return profile;
}

bool pc_push_profile_field(lua_State *L, const char *name) {
    push_ref(L, 1, PROFILE_FIELDS);
    lua_getfield(L, -1, name);
    pc_push_copy(L, lua_gettop(L));
    return !lua_isnil(L, -1);
}

void pc_push_profile_name(lua_State *L, int profile, uint32_t index) {
    push_ref(L, profile, PROFILE_NAMES);
    lua_rawgeti(L, -1, (int)index + 1);
    lua_replace(L, -2);
}
