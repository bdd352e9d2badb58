#include "bind/names.h"

/* Looks the name up in the table on top of the stack, and pops that. PC_NONE if it is not there. */
static uint32_t pop_cached_number(const Arg *name) {
    lua_State *L = name->call.L;
    lua_pushvalue(L, name->index);
    lua_rawget(L, -2);
    uint32_t number = lua_isnil(L, -1) ? PC_NONE : (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return number;
}

/* Pops two tables: numbers by name, and above it names by number. The first is written last, so if memory runs out the
 * name still counts as new, and the core gives it the same number next time. */
static void cache_name(const Arg *name, uint32_t number) {
    lua_State *L = name->call.L;
    lua_pushvalue(L, name->index);
    lua_rawseti(L, -2, (int)number);
    lua_pushvalue(L, name->index);
    lua_pushinteger(L, (lua_Integer)number);
    lua_rawset(L, -4);
    lua_pop(L, 2);
}

static void check_interned(const Arg *name, Status status, const char *kinds) {
    if (status == PC_TOO_MANY_NAMES) pc_fail_arg(name, "is a new name, and the limit is %d %s", PC_MAX_NAMES, kinds);
    check_status(name->call, status);
}

uint32_t pc_find_layer(Arg arg) {
    pc_check_type(arg, LUA_TSTRING);
    lua_rawgeti(arg.call.L, MODULE_TABLE, MODULE_LAYER_NUMBERS);
    return pop_cached_number(&arg);
}

uint32_t pc_check_layer(Arg arg) {
    lua_State *L = arg.call.L;
    uint32_t layer = pc_find_layer(arg);
    if (layer != PC_NONE) return layer;
    size_t length = 0;
    const char *name = lua_tolstring(L, arg.index, &length);
    check_interned(&arg, pc_library_intern(pc_check_library(arg.call), name, length, &layer), "layers and states");
    lua_rawgeti(L, MODULE_TABLE, MODULE_LAYER_NUMBERS);
    lua_rawgeti(L, MODULE_TABLE, MODULE_LAYER_NAMES);
    cache_name(&arg, layer);
    return layer;
}

void pc_cache_built_in_names(lua_State *L) {
    const char *const names[] = {"default", "ground", "unaware"};
    const uint32_t numbers[] = {LAYER_DEFAULT, LAYER_GROUND, STATE_UNAWARE};
    for (size_t i = 0; i < PC_COUNT(names); i++) {
        lua_pushstring(L, names[i]);
        uint32_t number = pc_check_layer(arg_at(call_of(L, "require"), lua_gettop(L), NULL));
        PC_ASSERT(number == numbers[i]);
        lua_pop(L, 1);
    }
}

void pc_push_layer(lua_State *L, uint32_t layer) {
    lua_rawgeti(L, MODULE_TABLE, MODULE_LAYER_NAMES);
    lua_rawgeti(L, -1, (int)layer);
    lua_replace(L, -2);
}

uint32_t pc_find_team(Arg arg, int world) {
    static const NumberRange team_number = {-DBL_MAX, DBL_MAX, "a string or a finite number"};
    if (!is_given(arg)) return NO_TEAM;
    if (arg_type(arg) != LUA_TSTRING) check_number(arg, &team_number);
    push_ref(arg.call.L, world, WORLD_TEAM_NUMBERS);
    return pop_cached_number(&arg);
}

/* A number's bytes go in `room`. */
static Name name_of_team(lua_State *L, int index, char room[TEAM_NUMBER_BYTES]) {
    if (lua_type(L, index) == LUA_TSTRING) {
        Name name = {NULL, 0, TEAM_IS_STRING};
        name.bytes = lua_tolstring(L, index, &name.length);
        return name;
    }
    int64_t whole = 0;
    if (to_int64(L, index, &whole)) return team_name_of_bits(TEAM_IS_WHOLE, (uint64_t)whole, room);
    const double number = (double)lua_tonumber(L, index);
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return team_name_of_bits(TEAM_IS_REAL, bits, room);
}

void pc_push_team_named(lua_State *L, Name name) {
    PC_ASSERT(is_team_name(name));
    if (name.kind == TEAM_IS_STRING) lua_pushlstring(L, name.bytes, name.length);
    if (name.kind == TEAM_IS_WHOLE) push_int64(L, (int64_t)team_name_bits(name));
    if (name.kind == TEAM_IS_REAL) lua_pushnumber(L, team_name_real(name));
}

uint32_t pc_opt_team(Arg arg, int world) {
    lua_State *L = arg.call.L;
    uint32_t team = pc_find_team(arg, world);
    if (team != PC_NONE) return team;
    char room[TEAM_NUMBER_BYTES];
    World *core = check_open(arg.call, (const WorldObject *)lua_touserdata(L, world));
    check_interned(&arg, pc_world_intern_team(core, name_of_team(L, arg.index, room), &team), "teams in a world");
    push_ref(L, world, WORLD_TEAM_NUMBERS);
    push_ref(L, world, WORLD_TEAM_NAMES);
    cache_name(&arg, team);
    return team;
}

void pc_push_team(lua_State *L, int world, uint32_t team) {
    push_ref(L, world, WORLD_TEAM_NAMES);
    lua_rawgeti(L, -1, (int)team);
    lua_replace(L, -2);
}
