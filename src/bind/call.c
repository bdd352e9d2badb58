#include "bind/call.h"

#include <stdarg.h>
#include <stdlib.h>

#include "bind/object.h"
#include "bind/spelling.h"

#define LONGEST_QUOTED 40
#define ERROR_STACK_ROOM 24

/* Raises with the `parts` strings on top of the stack as the message. */
static PC_NORETURN void raise_parts(Call call, int parts) {
    lua_State *L = call.L;
    lua_Debug frame;
    int level = 1;
    while (lua_getstack(L, level, &frame) && lua_getinfo(L, "l", &frame) && frame.currentline <= 0) level++;
    luaL_where(L, level);
    lua_pushfstring(L, "%s: ", call.name);
    lua_concat(L, 2);
    lua_insert(L, -parts - 1);
    lua_concat(L, parts + 1);
    lua_error(L);
    abort(); /* lua_error does not return */
}

void pc_fail(Call call, const char *format, ...) {
    va_list values;
    luaL_checkstack(call.L, ERROR_STACK_ROOM, NULL);
    va_start(values, format);
    lua_pushvfstring(call.L, format, values);
    va_end(values);
    raise_parts(call, 1);
}

static const char *push_path(lua_State *L, const Arg *arg) {
    if (!arg) return lua_pushfstring(L, "%s", "");
    const char *above = push_path(L, arg->parent);
    if (arg->name) {
        lua_pushfstring(L, *above ? ".%s" : "%s", arg->name);
    } else {
        lua_pushfstring(L, arg->item ? "[%d]" : "", arg->item);
    }
    lua_concat(L, 2);
    return lua_tostring(L, -1);
}

/* Whether the running function is a method of this class, and was not seen to be called with a colon. */
static bool may_lack_colon(Call call, const Class *type) {
    lua_State *L = call.L;
    lua_Debug frame;
    int top = lua_gettop(L);
    if (!lua_getstack(L, 0, &frame) || !lua_getinfo(L, "nf", &frame)) return false;
    lua_rawgeti(L, MODULE_TABLE, MODULE_MEMBERS);
    lua_rawgeti(L, -1, (int)type->slot);
    lua_getfield(L, -1, call.name);
    bool is_method = lua_rawequal(L, -1, top + 1);
    lua_settop(L, top);
    return is_method && !(frame.namewhat && strcmp(frame.namewhat, "method") == 0);
}

/* In guard.sees(thief) the thief passes for self, so the slip shows only as a wrong first argument. That can happen to
 * agents and vecs, whose methods take their own kind. Pushes a hint, or an empty string. */
static void push_colon_hint(const Arg *arg) {
    const Class *type = pc_class_of(arg->call.L, 1);
    bool is_likely = arg->index == 2 && !arg->parent && (type == &pc_agent_class || type == &pc_vec_class) &&
                     may_lack_colon(arg->call, type);
    if (is_likely) {
        lua_pushfstring(arg->call.L, " (call it with a colon, not a dot, as in %s:%s(...))", type->name,
                        arg->call.name);
    } else {
        lua_pushliteral(arg->call.L, "");
    }
}

void pc_fail_arg(const Arg *arg, const char *format, ...) {
    lua_State *L = arg->call.L;
    va_list values;
    luaL_checkstack(L, ERROR_STACK_ROOM, NULL);
    const char *path = push_path(L, arg);
    lua_pushfstring(L, *path ? "'%s' " : "the argument ", path);
    va_start(values, format);
    lua_pushvfstring(L, format, values);
    va_end(values);
    push_colon_hint(arg);
    raise_parts(arg->call, 3);
}

void pc_fail_expected(const Arg *arg, const char *expected) {
    luaL_checkstack(arg->call.L, ERROR_STACK_ROOM, NULL);
    pc_fail_arg(arg, "must be %s, got %s", expected, pc_push_description(arg->call.L, arg->index));
}

void pc_fail_status(Call call, Status status) {
    if (status == PC_TOO_MANY_AGENTS) pc_fail(call, "a world holds at most %d agents", PC_MAX_AGENTS);
    if (status == PC_TOO_MANY_OBSTACLES) pc_fail(call, "a world holds at most %d obstacles", PC_MAX_OBSTACLES);
    if (status == PC_TOO_MANY_LIGHTS) pc_fail(call, "a world holds at most %d lights", PC_MAX_LIGHTS);
    if (status == PC_TOO_MANY_PATCHES)
        pc_fail(call, "a view with a 'target_height' has at most %d patches; lower its 'resolution'", PC_MAX_PATCHES);
    if (status == PC_VIEW_TOO_COSTLY)
        pc_fail(
            call,
            "this view with a 'target_height' would take too long; lower its 'resolution', 'edge_iterations' or range");
    if (status == PC_MAP_TOO_COSTLY)
        pc_fail(call, "a placement map measures at most %d patches of ground one by one; ask for fewer cells at a time",
                PC_MAX_MAP_SAMPLES);
    PC_ASSERT(status == PC_NO_MEMORY);
    pc_fail(call, "not enough memory");
}

static void add_to_buffer(void *buffer, const char *text, size_t length) {
    luaL_addlstring((luaL_Buffer *)buffer, text, length);
}

TextSink pc_begin_text(lua_State *L, luaL_Buffer *buffer) {
    TextSink sink = {add_to_buffer, buffer, NULL};
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    luaL_buffinit(L, buffer);
    return sink;
}

const char *pc_push_number_text(lua_State *L, double number) {
    NumberText shown = pc_number_text(number, 14);
    return lua_pushfstring(L, "%s", shown.text);
}

const char *pc_push_description(lua_State *L, int index) {
    const Class *own = pc_class_of(L, index);
    if (own) return lua_pushfstring(L, "%s %s", article_for(own), own->name);
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return lua_pushfstring(L, "nil");
    case LUA_TBOOLEAN: return lua_pushfstring(L, lua_toboolean(L, index) ? "true" : "false");
    case LUA_TNUMBER: return pc_push_number_text(L, lua_tonumber(L, index));
    case LUA_TSTRING:
        if (raw_length(L, index) > LONGEST_QUOTED) return lua_pushfstring(L, "a long string");
        return lua_pushfstring(L, "the string \"%s\"", lua_tostring(L, index));
    default: return lua_pushfstring(L, "a %s", luaL_typename(L, index));
    }
}

void pc_fail_unknown(const Arg *owner, const char *what, int key, const char *const *known) {
    lua_State *L = owner->call.L;
    luaL_checkstack(L, ERROR_STACK_ROOM, NULL);
    bool is_word = lua_type(L, key) == LUA_TSTRING;
    const char *nearest = is_word ? pc_nearest_name(lua_tostring(L, key), known) : NULL;
    const char *shown = is_word ? lua_pushfstring(L, "'%s'", lua_tostring(L, key))
                                : lua_pushfstring(L, "[%s]", pc_push_description(L, key));
    const char *path = push_path(L, owner);
    lua_pushfstring(L, *path ? "unknown %s %s in '%s'" : "unknown %s %s", what, shown, path);
    if (nearest) {
        lua_pushfstring(L, " (did you mean '%s'?)", nearest);
    } else {
        lua_pushfstring(L, " (expected one of: %s", *known);
        for (known++; *known; known++) {
            lua_pushfstring(L, ", %s", *known);
            lua_concat(L, 2);
        }
        lua_pushliteral(L, ")");
        lua_concat(L, 2);
    }
    raise_parts(owner->call, 2);
}
