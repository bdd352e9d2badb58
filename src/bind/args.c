#include "bind/args.h"

const NumberRange pc_any_number = {-DBL_MAX, DBL_MAX, "a finite number"};
const NumberRange pc_coordinate = {-PC_MAX_COORDINATE, PC_MAX_COORDINATE, "a number from -1e12 to 1e12"};
const NumberRange pc_length = {0, PC_MAX_COORDINATE, "a number from 0 to 1e12"};
const NumberRange pc_positive_length = {1e-100, PC_MAX_COORDINATE, "a positive finite number, at most 1e12"};
const NumberRange pc_cell_size = {PC_MIN_CELL_SIZE, PC_MAX_COORDINATE, "a positive number from 1e-9 to 1e12"};
const NumberRange pc_range = {0, DBL_MAX, "a number that is not negative"};
const NumberRange pc_limit = {0, DBL_MAX, "a finite number that is not negative (leave it out for no limit)"};
const NumberRange pc_amount = {0, 1e100, "a finite number that is not negative"};
const NumberRange pc_positive_amount = {1e-100, 1e100, "a positive finite number"};
const NumberRange pc_share = {0, 1, "a number from 0 to 1"};
const NumberRange pc_fov = {0, 360, "a number of degrees from 0 to 360"};

/* NaN for anything else. */
static double whole_number(Arg arg) {
    double value = number_or_nan(arg.call.L, arg.index);
    return floor(value) == value ? value : (double)NAN;
}

int pc_check_whole(Arg arg, int low, int high) {
    double value = whole_number(arg);
    if (value >= low && value <= high) return (int)value;
    const char *got = pc_push_description(arg.call.L, arg.index);
    pc_fail_arg(&arg, "must be a whole number from %d to %d, got %s", low, high, got);
}

uint32_t pc_opt_limit(Arg arg) {
    if (!is_given(arg)) return PC_NONE;
    double value = whole_number(arg);
    if (!(value >= 0 && value <= DBL_MAX))
        pc_fail_expected(&arg, "a whole number that is not negative (leave it out for no limit)");
    return (uint32_t)minimum(value, PC_NONE);
}

bool pc_check_boolean(Arg arg) {
    if (arg_type(arg) != LUA_TBOOLEAN) pc_fail_expected(&arg, "a boolean (true or false)");
    return lua_toboolean(arg.call.L, arg.index);
}

void pc_check_type(Arg arg, int type) {
    if (arg_type(arg) == type) return;
    const char *got = pc_push_description(arg.call.L, arg.index);
    pc_fail_arg(&arg, "must be a %s, got %s", lua_typename(arg.call.L, type), got);
}

bool pc_opt_type(Arg arg, int type) {
    if (!is_given(arg)) return false;
    pc_check_type(arg, type);
    return true;
}

static int find_name(lua_State *L, int index, const char *const *names) {
    size_t length = 0;
    const char *word = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
    for (int i = 0; word && names[i]; i++) {
        if (word[0] == names[i][0] && strcmp(word, names[i]) == 0 && strlen(word) == length) return i;
    }
    return -1;
}

int pc_check_choice(Arg arg, const char *const *choices) {
    pc_check_type(arg, LUA_TSTRING);
    int choice = find_name(arg.call.L, arg.index, choices);
    Arg bare = arg_at(arg.call, arg.index, NULL);
    if (choice < 0) pc_fail_unknown(&bare, arg.name, arg.index, choices);
    return choice;
}

Axes pc_check_axes(Arg arg) {
    static const char *const names[] = {"screen", "z-up", "y-up", "unity", NULL};
    return (Axes)pc_check_choice(arg, names);
}

int pc_check_list(Arg arg, const char *expected, int most) {
    lua_State *L = arg.call.L;
    if (arg_type(arg) != LUA_TTABLE) pc_fail_expected(&arg, expected);
    size_t length = raw_length(L, arg.index);
    if (length > (size_t)most) {
        pc_fail_arg(&arg, "has %s items, and the limit is %d", pc_push_number_text(L, (double)length), most);
    }
    if (length > 0) return (int)length;
    lua_pushnil(L);
    if (lua_next(L, arg.index)) pc_fail_arg(&arg, "must be %s, got a table with nothing at [1]", expected);
    return 0;
}

void pc_check_fields(const Arg *table, const char *const *known) {
    lua_State *L = table->call.L;
    if (arg_type(*table) != LUA_TTABLE) pc_fail_expected(table, "a table of fields");
    luaL_checkstack(L, 64, NULL);
    for (lua_pushnil(L); lua_next(L, table->index); lua_pop(L, 1)) {
        if (find_name(L, -2, known) < 0) pc_fail_unknown(table, "field", lua_gettop(L) - 1, known);
    }
}

Arg pc_options_at(Call call, int index, const char *const *known) {
    Arg options = arg_at(call, index, NULL);
    lua_settop(call.L, index);
    if (!is_given(options)) {
        lua_rawgeti(call.L, MODULE_TABLE, MODULE_EMPTY_TABLE);
        lua_replace(call.L, index);
    }
    pc_check_fields(&options, known);
    return options;
}

int pc_push_list(Arg given, int expected_length) {
    lua_State *L = given.call.L;
    if (pc_opt_type(given, LUA_TTABLE)) {
        lua_pushvalue(L, given.index);
    } else {
        lua_createtable(L, expected_length, 0);
    }
    return lua_gettop(L);
}

void pc_end_list(lua_State *L, int list, int length) {
    while (push_item(L, list, ++length) != LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushnil(L);
        lua_rawseti(L, list, length);
    }
    lua_pop(L, 1);
}

static void push_copy_to_depth(lua_State *L, int index, int depth) {
    if (depth == 0 || lua_type(L, index) != LUA_TTABLE) {
        lua_pushvalue(L, index);
        return;
    }
    luaL_checkstack(L, 8, NULL);
    lua_createtable(L, 0, 0);
    int copy = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        lua_pushvalue(L, copy + 1);
        push_copy_to_depth(L, copy + 2, depth - 1);
        lua_rawset(L, copy);
    }
}

void pc_push_copy(lua_State *L, int index) { push_copy_to_depth(L, index, 3); }

static int l_return_upvalue(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    return 1;
}

void pc_pop_into_tostring(lua_State *L, int metatable) {
    lua_pushcclosure(L, l_return_upvalue, 1);
    lua_setfield(L, metatable, "__tostring");
}
