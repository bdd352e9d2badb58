/* The vision profile. */
#include "bind/filter.h"
#include "bind/module.h"
#include "bind/profile.h"

enum {
    VISION_FOV,
    VISION_FAR_GAIN,
    VISION_LOSE_RANGE,
    VISION_ALLIES,
    VISION_PERIPHERAL_RANGE,
    VISION_INTERVAL,
    VISION_MIN_STRENGTH,
    VISION_DARK_GAIN,
    VISION_LOSE_STRENGTH,
    VISION_IGNORE_HEIGHT,
    VISION_TEAM_SEES_ALL
};

static const char *const vision_fields[] = {
    "fov",           "far_gain",     "lose_range",   "allies",        "peripheral_range",
    "interval",      "min_strength", "dark_gain",    "lose_strength", "ignore_height",
    "team_sees_all", "range",        "vertical_fov", "zones",         "targets",
    "blocked_by",    "max_targets",  "rule",         "extends",       NULL,
};

static Zone read_cone(const Arg *fields) {
    double range = check_number(arg_field(fields, "range"), &pc_range);
    Zone zone = pc_default_zone(range, opt_number(arg_field(fields, "fov"), &pc_fov, 360));
    zone.far_gain = opt_number(arg_field(fields, "far_gain"), &pc_amount, zone.far_gain);
    zone.dark_gain = opt_number(arg_field(fields, "dark_gain"), &pc_share, zone.dark_gain);
    zone.vertical_fov = opt_number(arg_field(fields, "vertical_fov"), &pc_fov, zone.vertical_fov);
    return zone;
}

/* Pops its name. */
static void add_zone(lua_State *L, Vision *vision, int names, Zone zone) {
    vision->zones[vision->zone_count++] = zone;
    lua_rawseti(L, names, (int)vision->zone_count);
}

/* Checks which fields the zones have, and returns how many layers they name. */
static int count_zone_targets(const Arg *zones, int count) {
    static const char *const known[] = {"name",      "range",        "fov",     "gain", "far_gain",
                                        "dark_gain", "vertical_fov", "targets", NULL};
    int layers = 0, top = lua_gettop(zones->call.L);
    for (int i = 1; i <= count; i++, lua_settop(zones->call.L, top)) {
        Arg zone = arg_item(zones, i);
        pc_check_fields(&zone, known);
        layers += pc_count_layers(arg_field(&zone, "targets"));
    }
    return layers;
}

/* A zone's own layers are appended to the vision's `targets`, which has room for them. */
static Layers read_zone_targets(const Arg *targets, Vision *vision) {
    if (!is_given(*targets)) return vision->zones[MAIN_ZONE].targets;
    uint32_t *end = (uint32_t *)vision->targets.ids + vision->targets.count;
    Layers own = pc_read_layers(targets, end, pc_count_layers(*targets), true);
    vision->targets.count += own.count;
    return own;
}

static void read_zone(const Arg *fields, Vision *vision, int names) {
    lua_State *L = fields->call.L;
    Zone zone = read_cone(fields);
    Arg targets = arg_field(fields, "targets");
    zone.targets = read_zone_targets(&targets, vision);
    zone.gain = opt_number(arg_field(fields, "gain"), &pc_amount, zone.gain);
    Arg name = arg_field(fields, "name");
    if (!pc_opt_type(name, LUA_TSTRING)) lua_pushfstring(L, "zone %d", fields->item);
    for (int i = 1; i <= (int)vision->zone_count; i++) {
        lua_rawgeti(L, names, i);
        if (lua_rawequal(L, -1, -2))
            pc_fail_arg(&name, "is \"%s\", which another zone is already called", lua_tostring(L, -1));
        lua_pop(L, 1);
    }
    add_zone(L, vision, names, zone);
    arg_pop(*fields);
}

static void read_zones(const Arg *fields, const Arg *zones, int count, Vision *vision, int profile) {
    lua_State *L = fields->call.L;
    pc_push_table_ref(L, profile, PROFILE_NAMES);
    int names = lua_gettop(L);
    Zone main_cone = read_cone(fields);
    main_cone.targets = vision->targets;
    lua_pushliteral(L, "main");
    add_zone(L, vision, names, main_cone);
    Zone peripheral = pc_default_zone(opt_number(arg_field(fields, "peripheral_range"), &pc_range, 0), 360);
    peripheral.dark_gain = main_cone.dark_gain;
    peripheral.targets = main_cone.targets;
    lua_pushliteral(L, "peripheral");
    if (peripheral.range > 0) add_zone(L, vision, names, peripheral);
    for (int i = 1; i <= count; i++) {
        Arg zone = arg_item(zones, i);
        read_zone(&zone, vision, names);
    }
}

static void compile_vision(const Arg *fields, ProfileObject *profile, int index) {
    lua_State *L = fields->call.L;
    Vision *vision = &profile->as.vision;
    *vision = pc_default_vision();
    Arg targets = arg_field(fields, "targets");
    Arg blocked_by = arg_field(fields, "blocked_by");
    Arg zones = arg_field(fields, "zones");
    int target_count = pc_count_layers(targets), blocker_count = pc_count_layers(blocked_by);
    int zone_count = is_given(zones) ? pc_check_list(zones, "a list of zones", PC_MAX_ZONES) : 0;
    size_t zone_room = (size_t)zone_count + 2;
    size_t id_room = (size_t)blocker_count + (size_t)target_count + (size_t)count_zone_targets(&zones, zone_count);

    vision->zones = (Zone *)pc_new_profile_storage(L, index, zone_room * sizeof(Zone) + id_room * sizeof(uint32_t));
    uint32_t *ids = (uint32_t *)(vision->zones + zone_room);
    vision->targets = pc_read_layers(&targets, ids + blocker_count, target_count, true);
    vision->blocked_by = pc_read_layers(&blocked_by, ids, blocker_count, true);
    read_zones(fields, &zones, zone_count, vision, index);

    vision->lose_range = opt_number(arg_field(fields, "lose_range"), &pc_range, vision->lose_range);
    vision->allies = opt_boolean(arg_field(fields, "allies"), vision->allies);
    vision->ignore_height = opt_boolean(arg_field(fields, "ignore_height"), vision->ignore_height);
    vision->team_sees_all = opt_boolean(arg_field(fields, "team_sees_all"), vision->team_sees_all);
    vision->interval = opt_number(arg_field(fields, "interval"), &pc_amount, vision->interval);
    vision->min_strength = opt_number(arg_field(fields, "min_strength"), &pc_amount, vision->min_strength);
    vision->lose_strength = opt_number(arg_field(fields, "lose_strength"), &pc_amount, vision->lose_strength);
    vision->max_targets = pc_opt_limit(arg_field(fields, "max_targets"));
    vision->has_rule = pc_opt_type(arg_field(fields, "rule"), LUA_TFUNCTION);
    pop_into_ref(L, index, PROFILE_RULE);
    pc_vision_prepare(vision);
}

static void get_vision_field(lua_State *L, void *object, int field) {
    const Vision *vision = &((const ProfileObject *)object)->as.vision;
    bool is_clamped = field == VISION_LOSE_RANGE || field == VISION_LOSE_STRENGTH;
    if (!is_clamped && pc_push_profile_field(L, vision_fields[field])) return;
    switch (field) {
    case VISION_FOV: lua_pushnumber(L, vision->zones[MAIN_ZONE].fov); break;
    case VISION_FAR_GAIN: lua_pushnumber(L, vision->zones[MAIN_ZONE].far_gain); break;
    case VISION_LOSE_RANGE: lua_pushnumber(L, vision->lose_range); break;
    case VISION_LOSE_STRENGTH: lua_pushnumber(L, vision->lose_strength); break;
    case VISION_ALLIES: lua_pushboolean(L, vision->allies); break;
    case VISION_IGNORE_HEIGHT: lua_pushboolean(L, vision->ignore_height); break;
    case VISION_TEAM_SEES_ALL: lua_pushboolean(L, vision->team_sees_all); break;
    case VISION_PERIPHERAL_RANGE:
    case VISION_INTERVAL:
    case VISION_DARK_GAIN:
    case VISION_MIN_STRENGTH: lua_pushinteger(L, 0); break;
    default: break;
    }
}

const Class pc_vision_class = {"vision", MODULE_VISION, NULL, NULL, vision_fields, get_vision_field, NULL};
const ProfileKind pc_vision_kind = {&pc_vision_class, compile_vision};

static int l_vision(lua_State *L) { return pc_make_profile(L, &pc_vision_kind); }

void pc_open_vision(lua_State *L) {
    static const luaL_Reg functions[] = {{"vision", l_vision}, {NULL, NULL}};
    pc_set_functions(L, functions);
}
