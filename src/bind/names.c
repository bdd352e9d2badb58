#include "bind/names.h"

#include "bind/obstacle.h"

/* Of layers and states in a Lua state, and of teams in a world. A name is never freed. */
#define MOST_NAMES 1000000

/* Looks the value up in the two tables on top of the stack, ids by name then names by id, and pops them. */
static uint32_t id_of_name(const Arg *value, const char *kinds, bool enrol) {
    lua_State *L = value->call.L;
    int name = value->index;
    lua_pushvalue(L, name);
    lua_rawget(L, -3);
    uint32_t id = lua_isnil(L, -1) ? PC_NONE : (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (id == PC_NONE && enrol) {
        id = (uint32_t)raw_length(L, -1) + 1;
        if (id > MOST_NAMES) pc_fail_arg(value, "is a new name, and the limit is %d %s", MOST_NAMES, kinds);
        lua_pushvalue(L, name);
        lua_rawseti(L, -2, (int)id);
        lua_pushvalue(L, name);
        lua_pushinteger(L, (lua_Integer)id);
        lua_rawset(L, -4);
    }
    lua_pop(L, 2);
    return id;
}

static uint32_t layer_id(const Arg *name, bool enrol) {
    lua_State *L = name->call.L;
    lua_rawgeti(L, MODULE_TABLE, MODULE_LAYER_IDS);
    lua_rawgeti(L, MODULE_TABLE, MODULE_LAYER_NAMES);
    return id_of_name(name, "layers and states", enrol);
}

void pc_open_layers(lua_State *L) {
    lua_newtable(L);
    lua_rawseti(L, MODULE_TABLE, MODULE_LAYER_IDS);
    lua_newtable(L);
    lua_rawseti(L, MODULE_TABLE, MODULE_LAYER_NAMES);
    const char *const built_in[] = {"default", "ground", "unaware"};
    for (size_t i = 0; i < PC_COUNT(built_in); i++) {
        lua_pushstring(L, built_in[i]);
        pc_check_layer(arg_at(call_of(L, "require"), lua_gettop(L), NULL));
        lua_pop(L, 1);
    }
}

uint32_t pc_check_layer(Arg arg) {
    pc_check_type(arg, LUA_TSTRING);
    return layer_id(&arg, true);
}

void pc_push_layer(lua_State *L, uint32_t layer) {
    lua_rawgeti(L, MODULE_TABLE, MODULE_LAYER_NAMES);
    lua_rawgeti(L, -1, (int)layer);
    lua_replace(L, -2);
}

int pc_count_layers(Arg arg) {
    if (!is_given(arg)) return 0;
    return arg_type(arg) == LUA_TSTRING ? 1
                                        : pc_check_list(arg, "a layer (a string) or a list of them", MOST_IN_FILTER);
}

Layers pc_read_layers(const Arg *arg, uint32_t *ids, int count, bool enrol) {
    Layers layers = {ids, (uint32_t)count, is_given(*arg)};
    bool is_list = arg_type(*arg) == LUA_TTABLE;
    for (int i = 0; i < count; i++) {
        Arg name = is_list ? arg_item(arg, i + 1) : *arg;
        pc_check_type(name, LUA_TSTRING);
        ids[i] = layer_id(&name, enrol);
        if (is_list) arg_pop(name);
    }
    return layers;
}

Layers pc_opt_layers(Arg arg, LayersRoom *room) {
    int count = pc_count_layers(arg);
    uint32_t *ids = room->ids;
    if ((size_t)count > PC_COUNT(room->ids)) ids = (uint32_t *)new_userdata(arg.call.L, (size_t)count * sizeof *ids, 0);
    return pc_read_layers(&arg, ids, count, false);
}

/* The obstacles are only ever compared with others, so a removed one does no harm. */
static void read_ignored(const Arg *arg, const WorldObject *owner, FilterRoom *room, Filter *filter) {
    if (!is_given(*arg)) return;
    bool is_list = !test_object(arg->call.L, arg->index, &pc_obstacle_class);
    size_t count = is_list ? (size_t)pc_check_list(*arg, "an obstacle or a list of them", MOST_IN_FILTER) : 1;
    const Obstacle **ignored = room->ignored;
    if (count > PC_COUNT(room->ignored))
        ignored = (const Obstacle **)new_userdata(arg->call.L, count * sizeof(void *), 0);
    for (size_t i = 0; i < count; i++) {
        Arg item = is_list ? arg_item(arg, (int)i + 1) : *arg;
        ignored[i] = pc_check_obstacle(item, owner);
        if (is_list) arg_pop(item);
    }
    filter->ignored = ignored;
    filter->ignored_count = (uint32_t)count;
}

Filter pc_read_filter(const Arg *table, const WorldObject *owner, FilterRoom *room) {
    Filter filter = {pc_opt_layers(arg_field(table, "blocked_by"), &room->layers), NULL, 0, OPAQUE_ONLY};
    Arg ignore = arg_field(table, "ignore");
    read_ignored(&ignore, owner, room, &filter);
    return filter;
}

uint32_t pc_opt_team(Arg arg, int world, bool enrol) {
    static const NumberRange team_number = {-DBL_MAX, DBL_MAX, "a string or a finite number"};
    if (!is_given(arg)) return NO_TEAM;
    if (arg_type(arg) != LUA_TSTRING) check_number(arg, &team_number);
    push_ref(arg.call.L, world, WORLD_TEAM_IDS);
    push_ref(arg.call.L, world, WORLD_TEAM_NAMES);
    return id_of_name(&arg, "teams in a world", enrol);
}

void pc_push_team(lua_State *L, int world, uint32_t team) {
    push_ref(L, world, WORLD_TEAM_NAMES);
    lua_rawgeti(L, -1, (int)team);
    lua_replace(L, -2);
}
