#include "bind/point.h"

#include "bind/agent.h"

#define A_POINT "a point (a vec, an agent, {x, y[, z]}, or something with x and y fields)"

int pc_get_field(lua_State *L) {
    lua_gettable(L, 1);
    return 1;
}

/* Another library's userdata or cdata may raise an error for a field that it lacks, as a 2D vector does for z. */
static Arg foreign_field(const Arg *point, const char *name) {
    lua_State *L = point->call.L;
    lua_rawgeti(L, MODULE_TABLE, MODULE_GET_FIELD);
    lua_pushvalue(L, point->index);
    lua_pushstring(L, name);
    int status = lua_pcall(L, 2, 1, 0);
    if (status == LUA_ERRMEM) lua_error(L);
    if (status != 0) {
        lua_pop(L, 1);
        lua_pushnil(L);
    }
    return arg_on_top(point, name, 0);
}

static bool is_list_of_coordinates(const Arg *point) {
    lua_State *L = point->call.L;
    if (push_item(L, point->index, 1) == LUA_TNIL) return false;
    bool starts_with_number = lua_type(L, -1) == LUA_TNUMBER;
    lua_pushliteral(L, "x");
    if (starts_with_number) {
        lua_rawget(L, point->index);
    } else {
        lua_gettable(L, point->index);
    }
    return lua_isnil(L, -1);
}

Vec3 pc_check_other_point(const Arg *arg) {
    static const char *const names[] = {"x", "y", "z"};
    lua_State *L = arg->call.L;
    const Handle *agent = (const Handle *)test_object(L, arg->index, &pc_agent_class);
    if (agent) return axes_swap(agent->owner->axes, check_agent_pose(arg->call, agent).position);

    int type = arg_type(*arg), top = lua_gettop(L);
    if (type < LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD) pc_fail_expected(arg, A_POINT);
    luaL_checkstack(L, 10, NULL);
    bool is_list = type == LUA_TTABLE && is_list_of_coordinates(arg);
    if (is_list && raw_length(L, arg->index) > 3) pc_fail_arg(arg, "must be a point, got a list of more than 3 items");

    double parts[3];
    for (int i = 0; i < 3; i++) {
        Arg part = is_list              ? arg_item(arg, i + 1)
                   : type == LUA_TTABLE ? arg_field(arg, names[i])
                                        : foreign_field(arg, names[i]);
        if (i == 0 && !is_given(part)) pc_fail_expected(arg, A_POINT);
        parts[i] = i == 2 ? opt_number(part, &pc_any_number, 0) : check_number(part, &pc_any_number);
    }
    lua_settop(L, top);
    return v3(parts[0], parts[1], parts[2]);
}

void pc_fail_far_point(const Arg *arg, Vec3 point) {
    pc_fail_arg(arg, "has a coordinate of size %s, and the limit is 1e12",
                pc_push_number_text(arg->call.L, v3_max_abs(point)));
}

Vec3 pc_check_direction(Arg arg, Axes axes) {
    Vec3 direction = check_vector(arg);
    if (v3_is_zero(direction)) pc_fail_arg(&arg, "must be a direction, got a vector of zero length");
    return axes_swap(axes, v3_safely_scaled(direction));
}
