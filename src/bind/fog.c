#include "bind/fog.h"

#include "bind/callbacks.h"
#include "bind/collector.h"
#include "bind/filter.h"
#include "bind/grid_access.h"
#include "bind/module.h"
#include "bind/names.h"

enum {
    FOG_FIELD_TEAM,
    FOG_FIELD_POSITION,
    FOG_FIELD_CELL_SIZE,
    FOG_FIELD_COLUMNS,
    FOG_FIELD_ROWS,
    FOG_FIELD_HEIGHT,
    FOG_FIELD_MAX_RISE,
    FOG_FIELD_OBSERVERS,
    FOG_FIELD_MIN_STRENGTH,
    FOG_FIELD_METHOD,
    FOG_FIELD_BLOCKED_BY
};

static const char *const fog_fields[] = {"team",     "position",  "cell_size",    "columns", "rows",       "height",
                                         "max_rise", "observers", "min_strength", "method",  "blocked_by", NULL};
static const char *const fog_method_names[] = {"exact", "approximate", NULL};
static const char *const fog_state_names[] = {"hidden", "explored", "visible"};

/* Reads all but the lists. */
static FogDef read_fog_def(const Arg *fields, Axes axes) {
    FogDef def;
    PC_ZERO(def);
    def.level = pc_read_grid_layout(fields, axes, &def.cells).z;
    def.height = opt_number(arg_field(fields, "height"), &pc_coordinate, 0);
    def.max_rise = opt_number(arg_field(fields, "max_rise"), &pc_range, HUGE_VAL);
    def.method = (FogMethod)opt_choice(arg_field(fields, "method"), fog_method_names, FOG_EXACT);
    Arg min_strength = arg_field(fields, "min_strength");
    def.min_strength = opt_number(min_strength, &pc_amount, NO_MIN_STRENGTH);
    if (is_given(min_strength) && def.method != FOG_EXACT)
        pc_fail_arg(&min_strength, "needs the method \"exact\": \"approximate\" knows nothing of gain, cover or light");
    pc_check_grid_limits(fields->call, def.cells.columns, def.cells.rows, def.cells.size);
    return def;
}

static void read_fog_teams(const Arg *arg, bool is_list, uint32_t *teams, int count) {
    for (int i = 0; i < count; i++) {
        Arg item = is_list ? arg_item(arg, i + 1) : *arg;
        if (is_list && !is_given(item)) pc_fail_expected(&item, "a string or a finite number");
        teams[i] = pc_opt_team(item, 1);
        if (is_list) arg_pop(item);
    }
}

static int l_fog(lua_State *L) {
    Call call = call_of(L, "fog");
    WorldObject *owner = check_world(call);
    Arg fields = pc_options_at(call, 2, fog_fields);
    FogDef def = read_fog_def(&fields, owner->axes);
    Arg team = arg_field(&fields, "team"), observers = arg_field(&fields, "observers");
    Arg blocked_by = arg_field(&fields, "blocked_by");
    if (is_given(blocked_by) && def.method != FOG_APPROXIMATE)
        pc_fail_arg(&blocked_by,
                    "needs the method \"approximate\": with \"exact\", each observer's vision has its own");
    const bool has_team_list = arg_type(team) == LUA_TTABLE;
    const int team_count = has_team_list ? pc_check_list(team, "a team or a list of them", PC_MAX_NAMES) : 1;
    const int observer_count = pc_count_layers(observers), blocker_count = pc_count_layers(blocked_by);

    const size_t id_count = 2 * (size_t)team_count + (size_t)observer_count + (size_t)blocker_count;
    const size_t size = sizeof(FogObject) + id_count * sizeof(uint32_t) + pc_fog_bytes(&def.cells);
    FogObject *object = (FogObject *)pc_new_object(L, &pc_fog_class, size, size, HANDLE_WORLD);
    const int fog = lua_gettop(L);
    copy_into_ref(L, fog, HANDLE_WORLD, 1);
    object->owner = owner;
    check_open(call, owner); /* a finalizer may have closed it, and so dropped its tables */

    uint32_t *given = (uint32_t *)(object + 1), *sorted = given + team_count, *layers = sorted + team_count;
    read_fog_teams(&team, has_team_list, given, team_count);
    memcpy(sorted, given, (size_t)team_count * sizeof *given);
    sort_indices(sorted, (size_t)team_count);
    def.teams = sorted;
    def.team_count = (uint32_t)team_count;
    def.observers = pc_read_layers(&observers, layers, observer_count, true);
    def.blocked_by = pc_read_layers(&blocked_by, layers + observer_count, blocker_count, true);
    object->teams_as_given = given;
    object->has_team_list = has_team_list;
    object->is_finalized = false;
    pc_fog_init(&object->fog, &def, given + id_count);

    push_ref(L, 1, WORLD_FOGS);
    lua_pushvalue(L, fog);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_settop(L, fog);
    return 1;
}

static FogObject *check_fog(Call call) {
    FogObject *object = (FogObject *)check_self(call, &pc_fog_class);
    check_not_closed(call, object->owner);
    return object;
}

static int l_fog_collect(lua_State *L) {
    FogObject *object = (FogObject *)check_self(call_of(L, "__gc"), &pc_fog_class);
    object->is_finalized = true;
    if (object->fog.cache && object->owner->core)
        pc_fog_release(object->owner->core, &object->fog, object->owner->depth > 0);
    return 0;
}

static void run_fog_update(CallbackScope *scope, void *fog) {
    check_status(scope->call, pc_fog_update(scope->owner->core, scope_context(scope), &scope->callbacks, (Fog *)fog));
}

static int l_fog_update(lua_State *L) {
    Call call = call_of(L, "update");
    FogObject *object = check_fog(call);
    check_changeable(call, object->owner);
    const int world = push_world_of(L, 1);
    const bool is_first = !object->fog.cache, needs_light = object->fog.def.min_strength != NO_MIN_STRENGTH;
    pc_with_raycast(call, object->owner, world, INDEX_OBSTACLES | (needs_light ? INDEX_LIGHTS : 0), run_fog_update,
                    &object->fog);
    if (is_first) pc_after_add(L, object->owner, world);
    return 0;
}

static int l_fog_get(lua_State *L) {
    Call call = call_of(L, "get");
    const Fog *fog = &check_fog(call)->fog;
    int column = pc_check_whole(arg_at(call, 2, "column"), 1, fog->def.cells.columns);
    int row = pc_check_whole(arg_at(call, 3, "row"), 1, fog->def.cells.rows);
    lua_pushstring(L, fog_state_names[fog_state(fog, column - 1, row - 1)]);
    return 1;
}

static int l_fog_at(lua_State *L) {
    Call call = call_of(L, "at");
    const FogObject *object = check_fog(call);
    const Vec2 point = v3_xy(check_point(arg_at(call, 2, "point"), object->owner->axes));
    int column = 0, row = 0;
    const bool is_inside = pc_cell_at(&object->fog.def.cells, point, &column, &row);
    lua_pushstring(L, fog_state_names[is_inside ? fog_state(&object->fog, column, row) : FOG_HIDDEN]);
    return 1;
}

static int l_fog_bytes(lua_State *L) {
    const Fog *fog = &check_fog(call_of(L, "bytes"))->fog;
    size_t count = fog_cell_count(fog);
    uint8_t *bytes = (uint8_t *)new_userdata(L, count, 0);
    pc_fog_save(fog, bytes);
    lua_pushlstring(L, (const char *)bytes, count);
    return 1;
}

static int l_fog_load(lua_State *L) {
    Call call = call_of(L, "load");
    FogObject *object = check_fog(call);
    const GridLayout *cells = &object->fog.def.cells;
    Arg arg = arg_at(call, 2, "bytes");
    pc_check_type(arg, LUA_TSTRING);
    size_t length = 0, wrong = 0;
    const uint8_t *bytes = (const uint8_t *)lua_tolstring(L, arg.index, &length);
    if (length != fog_cell_count(&object->fog)) {
        pc_fail_arg(&arg, "must have a length of %d, for %d columns by %d rows, got %d", cells->columns * cells->rows,
                    cells->columns, cells->rows, (int)minimum((double)length, INT32_MAX));
    }
    check_changeable(call, object->owner);
    if (!pc_fog_load(&object->fog, bytes, &wrong))
        pc_fail_arg(&arg, "may hold only 0, 128 and 255, but byte %d is %d", (int)wrong + 1, (int)bytes[wrong]);
    return 0;
}

/* The fog is at index 1. */
static void push_fog_team_field(lua_State *L, const FogObject *object) {
    const int world = push_world_of(L, 1), count = (int)object->fog.def.team_count;
    if (!object->has_team_list) {
        pc_push_team(L, world, object->teams_as_given[0]);
        return;
    }
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        pc_push_team(L, world, object->teams_as_given[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

static void push_fog_layers(lua_State *L, const Layers *layers) {
    lua_createtable(L, (int)layers->count, 0);
    pc_fill_with_layers(L, layers);
}

static void get_fog_field(lua_State *L, void *self, int field) {
    const FogObject *object = (const FogObject *)self;
    const FogDef *def = &object->fog.def;
    check_not_closed(call_of(L, "fog"), object->owner);
    switch (field) {
    case FOG_FIELD_TEAM: push_fog_team_field(L, object); break;
    case FOG_FIELD_POSITION: push_point(L, object->owner->axes, v2_at_height(def->cells.origin, def->level)); break;
    case FOG_FIELD_CELL_SIZE: lua_pushnumber(L, def->cells.size); break;
    case FOG_FIELD_COLUMNS: lua_pushinteger(L, def->cells.columns); break;
    case FOG_FIELD_ROWS: lua_pushinteger(L, def->cells.rows); break;
    case FOG_FIELD_HEIGHT: lua_pushnumber(L, def->height); break;
    case FOG_FIELD_MAX_RISE: push_number_unless(L, def->max_rise, HUGE_VAL); break;
    case FOG_FIELD_OBSERVERS: push_fog_layers(L, &def->observers); break;
    case FOG_FIELD_MIN_STRENGTH: push_number_unless(L, def->min_strength, NO_MIN_STRENGTH); break;
    case FOG_FIELD_METHOD: lua_pushstring(L, fog_method_names[def->method]); break;
    default: push_fog_layers(L, &def->blocked_by); break;
    }
}

static const luaL_Reg fog_methods[] = {{"update", l_fog_update}, {"get", l_fog_get},   {"at", l_fog_at},
                                       {"bytes", l_fog_bytes},   {"load", l_fog_load}, {NULL, NULL}};
static const luaL_Reg fog_metamethods[] = {{"__gc", l_fog_collect}, {NULL, NULL}};

const Class pc_fog_class = {"fog", MODULE_FOG, fog_methods, fog_metamethods, fog_fields, get_fog_field, NULL};

void pc_open_fog(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"fog", l_fog}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
