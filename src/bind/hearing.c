/* The hearing profile. */
#include "bind/filter.h"
#include "bind/module.h"
#include "bind/names.h"
#include "bind/profile.h"

enum { HEARING_SENSITIVITY, HEARING_MUFFLE, HEARING_FAR_GAIN, HEARING_MIN_GAP, HEARING_ALLIES };

static const char *const hearing_fields[] = {"sensitivity", "muffle",  "far_gain", "min_gap", "allies",
                                             "around",      "targets", "rule",     "extends", NULL};

static void read_muffles(const Arg *muffle, Muffle *muffles, Hearing *hearing) {
    lua_State *L = muffle->call.L;
    hearing->muffles = muffles;
    for (lua_pushnil(L); lua_next(L, muffle->index); lua_pop(L, 1)) {
        Muffle entry = {pc_check_layer(arg_at(muffle->call, lua_gettop(L) - 1, "muffle")), lua_tonumber(L, -1)};
        muffles[hearing->muffle_count++] = entry;
    }
}

static void compile_hearing(const Arg *fields, ProfileObject *profile, int index) {
    lua_State *L = fields->call.L;
    Hearing *hearing = &profile->as.hearing;
    *hearing = pc_default_hearing();
    hearing->sensitivity = opt_number(arg_field(fields, "sensitivity"), &pc_amount, hearing->sensitivity);
    hearing->far_gain = opt_number(arg_field(fields, "far_gain"), &pc_amount, hearing->far_gain);
    hearing->min_gap = opt_number(arg_field(fields, "min_gap"), &pc_length, hearing->min_gap);
    hearing->allies = opt_boolean(arg_field(fields, "allies"), hearing->allies);
    hearing->has_rule = pc_opt_type(arg_field(fields, "rule"), LUA_TFUNCTION);
    pop_into_ref(L, index, PROFILE_RULE);

    Arg muffle = arg_field(fields, "muffle");
    Arg around = arg_field(fields, "around");
    Arg targets = arg_field(fields, "targets");
    size_t muffle_count = (size_t)pc_check_named_numbers(&muffle, &pc_share, MAX_IN_FILTER);
    int around_count = pc_count_layers(around), target_count = pc_count_layers(targets);
    size_t id_count = muffle_count + 2 * (size_t)around_count + (size_t)target_count;
    Muffle *muffles =
        (Muffle *)pc_new_profile_storage(L, index, muffle_count * sizeof(Muffle) + id_count * sizeof(uint32_t));
    uint32_t *ids = (uint32_t *)(muffles + muffle_count);
    if (muffle_count > 0) read_muffles(&muffle, muffles, hearing);
    if (is_given(around)) hearing->around = pc_read_layers(&around, ids, around_count, true);
    hearing->targets = pc_read_layers(&targets, ids + around_count, target_count, true);
    pc_hearing_prepare(hearing, ids + around_count + target_count);
}

static void get_hearing_field(lua_State *L, void *object, int field) {
    if (pc_push_profile_field(L, hearing_fields[field])) return;
    if (field == HEARING_SENSITIVITY) lua_pushnumber(L, ((const ProfileObject *)object)->as.hearing.sensitivity);
    if (field == HEARING_MUFFLE) lua_newtable(L);
    if (field == HEARING_FAR_GAIN) lua_pushinteger(L, 1);
    if (field == HEARING_MIN_GAP) lua_pushinteger(L, 0);
    if (field == HEARING_ALLIES) lua_pushboolean(L, true);
}

const Class pc_hearing_class = {"hearing", MODULE_HEARING, NULL, NULL, hearing_fields, get_hearing_field, NULL};
const ProfileKind pc_hearing_kind = {&pc_hearing_class, compile_hearing};

static int l_hearing(lua_State *L) { return pc_make_profile(L, &pc_hearing_kind); }

void pc_open_hearing(lua_State *L) {
    static const luaL_Reg functions[] = {{"hearing", l_hearing}, {NULL, NULL}};
    pc_set_functions(L, functions);
}
