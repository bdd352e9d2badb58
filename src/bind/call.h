/* A call from Lua, its arguments, and the errors that name them.
 *
 * Reading an argument can run Lua (a point's __index), and so can making a table, string or userdata (a finalizer).
 * That code may query the world, change it or finalize it. So a binding first reads its arguments and makes the
 * containers for its results, then checks its handles, and only then calls the core. It copies out what the core
 * returns, and turns ids into handles, before it makes any other Lua value. */
#ifndef PERCEPTION_BIND_CALL_H
#define PERCEPTION_BIND_CALL_H

#include "bind/compat.h"

typedef struct Call {
    lua_State *L;
    const char *name;
} Call;

/* A value on the stack, with the way to name it in a message: vision.zones[2].range, say. */
typedef struct Arg {
    Call call;
    int index; /* absolute */
    int item;
    const char *name; /* NULL for an item of a list, and for a table whose fields are named bare */
    const struct Arg *parent;
} Arg;

static inline Call call_of(lua_State *L, const char *name) {
    Call call = {L, name};
    return call;
}

static inline Arg arg_at(Call call, int index, const char *name) {
    Arg arg = {call, index, 0, name, NULL};
    return arg;
}

/* The value on top of the stack, as a part of `parent`. */
static inline Arg arg_on_top(const Arg *parent, const char *name, int item) {
    Arg arg = {parent->call, lua_gettop(parent->call.L), item, name, parent};
    return arg;
}

/* These two push the value. */
static inline Arg arg_field(const Arg *table, const char *name) {
    lua_getfield(table->call.L, table->index, name);
    return arg_on_top(table, name, 0);
}

static inline Arg arg_item(const Arg *list, int item) {
    lua_rawgeti(list->call.L, list->index, item);
    return arg_on_top(list, NULL, item);
}

static inline int arg_type(Arg arg) { return lua_type(arg.call.L, arg.index); }
static inline bool is_given(Arg arg) { return arg_type(arg) > LUA_TNIL; }
static inline void arg_pop(Arg arg) { lua_settop(arg.call.L, arg.index - 1); }

/* Each raises an error at the line of the nearest Lua caller. Formats are lua_pushfstring's. */
PC_NORETURN void pc_fail(Call call, const char *format, ...);
PC_NORETURN void pc_fail_arg(const Arg *arg, const char *format, ...);   /* "call: name ..." */
PC_NORETURN void pc_fail_expected(const Arg *arg, const char *expected); /* "call: name must be ..., got ..." */

/* `key` is the stack index of a name that is not among `known`, which ends with NULL. Suggests the nearest. */
PC_NORETURN void pc_fail_unknown(const Arg *owner, const char *what, int key, const char *const *known);

static inline void check_memory(Call call, bool enough) {
    if (!enough) pc_fail(call, "not enough memory");
}

/* For the statuses whose message names no argument. */
PC_NORETURN void pc_fail_status(Call call, Status status);

static inline void check_status(Call call, Status status) {
    if (status != PC_OK) pc_fail_status(call, status);
}

/* These push the text that they return. */
const char *pc_push_description(lua_State *L, int index);
const char *pc_push_number_text(lua_State *L, double number);

/* Starts `buffer`, and returns a sink that adds to it. Leave the stack alone until luaL_pushresult ends it. */
TextSink pc_begin_text(lua_State *L, luaL_Buffer *buffer);

#endif
