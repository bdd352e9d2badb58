/* Readers of plain Lua values. Each raises an error that names the value and what was expected. */
#ifndef PERCEPTION_BIND_ARGS_H
#define PERCEPTION_BIND_ARGS_H

#include <float.h>

#include "bind/object.h"

/* The numbers from `low` to `high`, and how a message puts that. */
typedef struct NumberRange {
    double low, high;
    const char *expected;
} NumberRange;

extern const NumberRange pc_any_number;                                /* finite */
extern const NumberRange pc_coordinate, pc_length, pc_positive_length; /* within the limits of a world */
extern const NumberRange pc_cell_size;
extern const NumberRange pc_range;                      /* not negative, and may be infinite */
extern const NumberRange pc_limit;                      /* not negative, and is left out for no limit */
extern const NumberRange pc_amount, pc_positive_amount; /* a gain, a strength or a time, say */
extern const NumberRange pc_share;                      /* from 0 to 1 */
extern const NumberRange pc_fov;

static inline double number_or_nan(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TNUMBER ? (double)lua_tonumber(L, index) : (double)NAN;
}

static inline double check_number(Arg arg, const NumberRange *range) {
    double value = number_or_nan(arg.call.L, arg.index);
    if (!(value >= range->low && value <= range->high)) {
        /* pc_range takes infinity too. MSVC refuses HUGE_VAL in a constant's initializer, so its `high` cannot say so.
         */
        if (range == &pc_range && value > range->high) return value;
        Arg wrong = arg; /* a copy, so that the usual path need not build one in memory */
        pc_fail_expected(&wrong, range->expected);
    }
    return value;
}

static inline double opt_number(Arg arg, const NumberRange *range, double fallback) {
    return is_given(arg) ? check_number(arg, range) : fallback;
}

int pc_check_whole(Arg arg, int low, int high);

static inline int opt_whole(Arg arg, int low, int high, int fallback) {
    return is_given(arg) ? pc_check_whole(arg, low, high) : fallback;
}

/* A count, or PC_NONE if it is left out. */
uint32_t pc_opt_limit(Arg arg);

bool pc_check_boolean(Arg arg);
static inline bool opt_boolean(Arg arg, bool fallback) { return is_given(arg) ? pc_check_boolean(arg) : fallback; }

/* `type` is a Lua type. Returns whether the value was given. */
bool pc_opt_type(Arg arg, int type);
void pc_check_type(Arg arg, int type);

/* The index of a string in `choices`, which ends with NULL. */
int pc_check_choice(Arg arg, const char *const *choices);

static inline int opt_choice(Arg arg, const char *const *choices, int fallback) {
    return is_given(arg) ? pc_check_choice(arg, choices) : fallback;
}

Axes pc_check_axes(Arg arg);

/* The length of a list, which is at most `most`. */
int pc_check_list(Arg arg, const char *expected, int most);

/* Checks that a table has no key outside `known`, and makes room on the stack to read them all. */
void pc_check_fields(const Arg *table, const char *const *known);

/* A call's last argument, a table of fields that may be left out: an empty one then takes its place. */
Arg pc_options_at(Call call, int index, const char *const *known);

/* Pushes the list that the caller gave to be refilled, or a new one, and returns its index. */
int pc_push_list(Arg given, int expected_length);

/* Drops what a refilled list held past its new length. */
void pc_end_list(lua_State *L, int list, int length);

/* Ends the list, and returns it to Lua. */
static inline int return_list(lua_State *L, int list, int length) {
    pc_end_list(L, list, length);
    lua_settop(L, list);
    return 1;
}

/* Pushes a copy of a value that shares no table with it, down to the depth that any field has. */
void pc_push_copy(lua_State *L, int index);

/* Pops a string, and gives the metatable at this index a __tostring that returns it. */
void pc_pop_into_tostring(lua_State *L, int metatable);

/* Pushes nil for the value that stands for a field that is not set. */
static inline void push_number_unless(lua_State *L, double number, double unset) {
    if (number == unset) {
        lua_pushnil(L);
    } else {
        lua_pushnumber(L, number);
    }
}

static inline void set_number_field(lua_State *L, const char *name, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, name);
}

static inline void copy_into_field(lua_State *L, const char *name, int index) {
    lua_pushvalue(L, index);
    lua_setfield(L, -2, name);
}

static inline void set_number_item(lua_State *L, int list, int item, double value) {
    lua_pushnumber(L, value);
    lua_rawseti(L, list, item);
}

/* Into a flat list of x, y and z; `vertex` counts from 0. */
static inline void set_vector_items(lua_State *L, int list, int vertex, Vec3 value) {
    set_number_item(L, list, 3 * vertex + 1, value.x);
    set_number_item(L, list, 3 * vertex + 2, value.y);
    set_number_item(L, list, 3 * vertex + 3, value.z);
}

#endif
