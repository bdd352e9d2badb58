/* The vision profile. */
#include "bind/module.h"
#include "bind/names.h"
#include "bind/profile.h"

enum { VISION_RANGE, VISION_FOV, VISION_PERIPHERAL_RANGE, VISION_LOSE_RANGE, VISION_ALLIES, VISION_INTERVAL };

static const char *const vision_fields[] = {
    "range", "fov", "peripheral_range", "lose_range", "allies", "interval", "targets", "blocked_by", "rule", NULL,
};

static Zone read_cone(const Arg *fields) {
    double range = check_number(arg_field(fields, "range"), &pc_range);
    return zone_of(range, opt_number(arg_field(fields, "fov"), &pc_opening, 360));
}

static void add_zone(lua_State *L, Vision *vision, int names, Zone zone, const char *name) {
    vision->zones[vision->zone_count++] = zone;
    lua_pushstring(L, name);
    lua_rawseti(L, names, (int)vision->zone_count);
}

static void compile_vision(const Arg *fields, ProfileObject *profile, int index) {
    lua_State *L = fields->call.L;
    Vision *vision = &profile->as.vision;
    Arg targets = arg_field(fields, "targets"), blocked_by = arg_field(fields, "blocked_by");
    int target_count = pc_count_layers(targets), blocker_count = pc_count_layers(blocked_by);
    size_t zone_room = 2;

    vision->zones = (Zone *)new_userdata(
        L, zone_room * sizeof(Zone) + (size_t)(target_count + blocker_count) * sizeof(uint32_t), 0);
    pop_into_ref(L, index, PROFILE_STORAGE);
    uint32_t *ids = (uint32_t *)(vision->zones + zone_room);
    vision->targets = pc_read_layers(&targets, ids, target_count, true);
    vision->blocked_by = pc_read_layers(&blocked_by, ids + target_count, blocker_count, true);

    pc_push_table_ref(L, index, PROFILE_NAMES);
    int names = lua_gettop(L);
    add_zone(L, vision, names, read_cone(fields), "main");
    double peripheral_range = opt_number(arg_field(fields, "peripheral_range"), &pc_range, 0);
    if (peripheral_range > 0) add_zone(L, vision, names, zone_of(peripheral_range, 360), "peripheral");

    vision->lose_range = opt_number(arg_field(fields, "lose_range"), &pc_range, 0);
    vision->allies = opt_boolean(arg_field(fields, "allies"), false);
    vision->interval = opt_number(arg_field(fields, "interval"), &pc_amount, 0);
    vision->has_rule = pc_opt_type(arg_field(fields, "rule"), LUA_TFUNCTION);
    pop_into_ref(L, index, PROFILE_RULE);
    pc_vision_prepare(vision);
}

static void get_vision_field(lua_State *L, void *object, int field) {
    const Vision *vision = &((const ProfileObject *)object)->as.vision;
    if (field != VISION_LOSE_RANGE && pc_push_profile_field(L, vision_fields[field])) return;
    switch (field) {
    case VISION_FOV: lua_pushnumber(L, vision->zones[MAIN_ZONE].fov); break;
    case VISION_LOSE_RANGE: lua_pushnumber(L, vision->lose_range); break;
    case VISION_ALLIES: lua_pushboolean(L, false); break;
    case VISION_PERIPHERAL_RANGE:
    case VISION_INTERVAL: lua_pushinteger(L, 0); break;
    default: break;
    }
}

const Class pc_vision_class = {"vision", MODULE_VISION, NULL, NULL, vision_fields, get_vision_field, NULL};
const ProfileKind pc_vision_kind = {&pc_vision_class, compile_vision};

int pc_l_vision(lua_State *L) {
    Arg fields = arg_at(call_of(L, "vision"), 1, NULL);
    pc_push_profile(&fields, &pc_vision_kind);
    return 1;
}
