/* The hearing profile. */
#include "bind/filter.h"
#include "bind/module.h"
#include "bind/names.h"
#include "bind/profile.h"

enum { HEARING_SENSITIVITY, HEARING_MUFFLE };

static const char *const hearing_fields[] = {"sensitivity", "muffle", "extends", NULL};

static void compile_hearing(const Arg *fields, ProfileObject *profile, int index) {
    lua_State *L = fields->call.L;
    Hearing *hearing = &profile->as.hearing;
    *hearing = default_hearing();
    hearing->sensitivity = opt_number(arg_field(fields, "sensitivity"), &pc_amount, hearing->sensitivity);
    Arg muffle = arg_field(fields, "muffle");
    int count = pc_check_named_numbers(&muffle, &pc_share, MAX_IN_FILTER);
    if (count == 0) return;
    Muffle *muffles = (Muffle *)pc_new_profile_storage(L, index, (size_t)count * sizeof(Muffle));
    hearing->muffles = muffles;
    for (lua_pushnil(L); lua_next(L, muffle.index); lua_pop(L, 1)) {
        Muffle entry = {pc_check_layer(arg_at(fields->call, lua_gettop(L) - 1, "muffle")), lua_tonumber(L, -1)};
        muffles[hearing->muffle_count++] = entry;
    }
}

static void get_hearing_field(lua_State *L, void *object, int field) {
    if (pc_push_profile_field(L, hearing_fields[field])) return;
    if (field == HEARING_SENSITIVITY) lua_pushnumber(L, ((const ProfileObject *)object)->as.hearing.sensitivity);
    if (field == HEARING_MUFFLE) lua_newtable(L);
}

const Class pc_hearing_class = {"hearing", MODULE_HEARING, NULL, NULL, hearing_fields, get_hearing_field, NULL};
const ProfileKind pc_hearing_kind = {&pc_hearing_class, compile_hearing};

static int l_hearing(lua_State *L) { return pc_make_profile(L, &pc_hearing_kind); }

void pc_open_hearing(lua_State *L) {
    static const luaL_Reg functions[] = {{"hearing", l_hearing}, {NULL, NULL}};
    pc_set_functions(L, functions);
}
