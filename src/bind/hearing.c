/* The hearing profile, and world:noise. */
#include "bind/agent.h"
#include "bind/module.h"
#include "bind/names.h"
#include "bind/profile.h"

enum { HEARING_SENSITIVITY, HEARING_MUFFLE };

static const char *const hearing_fields[] = {"sensitivity", "muffle", "extends", NULL};

static void compile_hearing(const Arg *fields, ProfileObject *profile, int index) {
    lua_State *L = fields->call.L;
    Hearing *hearing = &profile->as.hearing;
    hearing->sensitivity = opt_number(arg_field(fields, "sensitivity"), &pc_amount, 1);
    Arg muffle = arg_field(fields, "muffle");
    int count = pc_check_named_numbers(&muffle, &pc_share, MOST_IN_FILTER);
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

int pc_l_hearing(lua_State *L) { return pc_make_profile(L, &pc_hearing_kind); }

/* world:noise { position =, range =, source =, level =, data = } */
int pc_l_noise(lua_State *L) {
    static const char *const known[] = {"position", "range", "source", "level", "data", NULL};
    Call call = call_of(L, "noise");
    WorldObject *owner = check_world(call);
    Arg fields = pc_options_at(call, 2, known);
    Arg source = arg_field(&fields, "source");
    Arg position = arg_field(&fields, "position");
    Noise noise;
    noise.source = is_given(source) ? pc_check_agent(source, owner) : NULL;
    noise.position =
        noise.source && !is_given(position) ? noise.source->position : check_point(position, axes_of(owner));
    noise.range = check_number(arg_field(&fields, "range"), &pc_range);
    noise.level = opt_number(arg_field(&fields, "level"), &pc_amount, 0.5);
    Arg data = arg_field(&fields, "data");

    World *world = check_changeable(call, owner);
    if (noise.source && noise.source->removed) pc_fail_removed_agent(&source);
    check_memory(call, ARRAY_RESERVE_MORE(&world->allocator, world->noises.all, 1));
    noise.data = is_given(data) ? pc_anchor(L, 1, data.index) : PC_NONE;
    pc_world_add_noise(world, noise);
    return 0;
}

void pc_push_noise(lua_State *L, int world, const Event *event) {
    const WorldObject *owner = (const WorldObject *)lua_touserdata(L, world);
    Noise noise = owner->world.noises.all.at[event->number];
    lua_createtable(L, 0, 6);
    set_point_field(L, "position", axes_of(owner), noise.position);
    set_number_field(L, "range", noise.range);
    set_number_field(L, "level", noise.level);
    set_number_field(L, "distance", event->distance);
    pc_push_agent(L, world, noise.source);
    lua_setfield(L, -2, "source");
    push_handle(L, world, noise.data);
    lua_setfield(L, -2, "data");
}
