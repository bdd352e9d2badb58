#include "bind/traceback.h"

#define MOST_FRAMES_SHOWN 20
#define DEEPEST_FRAME_SEARCHED 200 /* finding a frame takes time in proportion to its depth */

/* Whether the frame is running the function in a slot of the module's table. */
static bool frame_runs(lua_State *L, lua_Debug *frame, ModuleSlot slot) {
    lua_getinfo(L, "f", frame);
    lua_rawgeti(L, MODULE_TABLE, (int)slot);
    bool is_same = !lua_isnil(L, -1) && lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return is_same;
}

/* A game that catches the error with pcall has asked for no traceback, and may well compare the message. */
static bool is_caught_by_pcall(lua_State *L) {
    lua_Debug frame;
    for (int level = 1; level <= DEEPEST_FRAME_SEARCHED && lua_getstack(L, level, &frame); level++) {
        if (frame_runs(L, &frame, MODULE_XPCALL)) return false;
        if (frame_runs(L, &frame, MODULE_PCALL)) return true;
    }
    return false;
}

/* Pushes a line in the form that Lua's own tracebacks have. */
static void push_frame_line(lua_State *L, const lua_Debug *frame) {
    lua_pushfstring(L, frame->currentline > 0 ? "\n\t%s:%d:" : "\n\t%s:", frame->short_src, frame->currentline);
    if (frame->name && *frame->name) {
        lua_pushfstring(L, " in function '%s'", frame->name);
    } else if (frame->linedefined > 0) {
        lua_pushfstring(L, " in function <%s:%d>", frame->short_src, frame->linedefined);
    } else {
        lua_pushliteral(L, " in ?");
    }
    lua_concat(L, 2);
}

/* Adds the frames above the innermost scope to a message that is a string. If none is a Lua function's, the error is
 * the module's own, and passes unchanged. */
static int l_add_frames(lua_State *L) {
    lua_settop(L, 1);
    if (lua_type(L, 1) != LUA_TSTRING || is_caught_by_pcall(L)) return 1;
    lua_pushvalue(L, 1);
    lua_pushliteral(L, "\nstack traceback of the callback:");
    lua_Debug frame;
    bool has_lua_frame = false;
    for (int level = 1; lua_getstack(L, level, &frame) && !frame_runs(L, &frame, MODULE_RUN_SCOPE); level++) {
        if (level > MOST_FRAMES_SHOWN) {
            lua_pushliteral(L, "\n\t...");
            break;
        }
        lua_getinfo(L, "Sln", &frame);
        has_lua_frame |= *frame.what != 'C';
        push_frame_line(L, &frame);
        lua_concat(L, 2);
    }
    if (has_lua_frame) {
        lua_concat(L, lua_gettop(L) - 1);
    } else {
        lua_settop(L, 1);
    }
    return 1;
}

/* The slot stays nil in a host that lacks the global. */
static void keep_global(lua_State *L, const char *name, ModuleSlot slot) {
    push_globals(L);
    lua_pushstring(L, name);
    lua_rawget(L, -2);
    lua_rawseti(L, MODULE_TABLE, (int)slot);
    lua_pop(L, 1);
}

void pc_create_message_handler(lua_State *L) {
    keep_global(L, "pcall", MODULE_PCALL);
    keep_global(L, "xpcall", MODULE_XPCALL);
    pc_push_function(L, l_add_frames);
    lua_rawseti(L, MODULE_TABLE, MODULE_ADD_FRAMES);
}
