/* The vec type. */
#include "bind/module.h"
#include "bind/point.h"

/* Keeps every vec finite, so that no reader of one has to check. */
PC_INLINE int return_vec(Call call, Vec3 value) {
    if (value.x * 0 + value.y * 0 + value.z * 0 != 0) pc_fail(call, "the result is not finite");
    push_vec(call.L, value);
    return 1;
}

static int return_number(lua_State *L, double value) {
    lua_pushnumber(L, value);
    return 1;
}

PC_INLINE Vec3 own_value(Call call) { return ((const VecObject *)check_self(call, &pc_vec_class))->value; }
PC_INLINE Vec3 other_value(Call call) { return check_vector(arg_at(call, 2, "point")); }

/* Of any size, where plain squaring would overflow. */
static double length_of(Vec3 v) {
    Vec3 scaled = v3_safely_scaled(v);
    return v3_equal(scaled, v) ? v3_length(v) : v3_length(scaled) * (v3_max_abs(v) / v3_max_abs(scaled));
}

static int l_vec(lua_State *L) {
    Call call = call_of(L, "vec");
    if (lua_type(L, 1) > LUA_TSTRING && lua_isnoneornil(L, 2))
        return return_vec(call, check_vector(arg_at(call, 1, "point")));
    double x = check_number(arg_at(call, 1, "x"), &pc_any_number),
           y = check_number(arg_at(call, 2, "y"), &pc_any_number);
    push_vec(L, v3(x, y, opt_number(arg_at(call, 3, "z"), &pc_any_number, 0)));
    return 1;
}

static int l_vec_add(lua_State *L) {
    Call call = call_of(L, "vec +");
    Vec3 left = check_vector(arg_at(call, 1, "left operand"));
    return return_vec(call, v3_add(left, check_vector(arg_at(call, 2, "right operand"))));
}

static int l_vec_subtract(lua_State *L) {
    Call call = call_of(L, "vec -");
    Vec3 left = check_vector(arg_at(call, 1, "left operand"));
    return return_vec(call, v3_sub(left, check_vector(arg_at(call, 2, "right operand"))));
}

/* By a number on either side, or by another vec part for part. */
static int l_vec_multiply(lua_State *L) {
    Call call = call_of(L, "vec *");
    const VecObject *left = (const VecObject *)test_object(L, 1, &pc_vec_class);
    const VecObject *right = (const VecObject *)test_object(L, 2, &pc_vec_class);
    if (left && right) {
        Vec3 a = left->value, b = right->value;
        return return_vec(call, v3(a.x * b.x, a.y * b.y, a.z * b.z));
    }
    double factor = check_number(arg_at(call, left ? 2 : 1, "factor"), &pc_any_number);
    return return_vec(call, v3_scale(left ? left->value : other_value(call), factor));
}

static int l_vec_divide(lua_State *L) {
    Call call = call_of(L, "vec /");
    double divisor = check_number(arg_at(call, 2, "divisor"), &pc_any_number);
    if (divisor == 0) pc_fail(call, "cannot divide by zero");
    return return_vec(call, v3_divide(own_value(call), divisor));
}

static int l_vec_negate(lua_State *L) {
    push_vec(L, v3_sub(v3(0, 0, 0), own_value(call_of(L, "vec -"))));
    return 1;
}

static int l_vec_equal(lua_State *L) {
    const VecObject *left = (const VecObject *)test_object(L, 1, &pc_vec_class);
    const VecObject *right = (const VecObject *)test_object(L, 2, &pc_vec_class);
    lua_pushboolean(L, left && right && v3_equal(left->value, right->value));
    return 1;
}

static int l_vec_tostring(lua_State *L) {
    Vec3 v = own_value(call_of(L, "tostring"));
    const char *x = pc_push_number_text(L, v.x), *y = pc_push_number_text(L, v.y), *z = pc_push_number_text(L, v.z);
    lua_pushfstring(L, "vec(%s, %s, %s)", x, y, z);
    return 1;
}

static int l_vec_length(lua_State *L) { return return_number(L, length_of(own_value(call_of(L, "length")))); }

static int l_vec_length_squared(lua_State *L) {
    Vec3 v = own_value(call_of(L, "length_squared"));
    return return_number(L, v3_dot(v, v));
}

static int l_vec_distance(lua_State *L) {
    Call call = call_of(L, "distance");
    Vec3 v = own_value(call), offset = v3_sub(other_value(call), v);
    return return_number(L, isinf(v3_max_abs(offset)) ? HUGE_VAL : length_of(offset));
}

static int l_vec_dot(lua_State *L) {
    Call call = call_of(L, "dot");
    Vec3 v = own_value(call);
    return return_number(L, v3_dot(v, other_value(call)));
}

static int l_vec_cross(lua_State *L) {
    Call call = call_of(L, "cross");
    Vec3 v = own_value(call);
    return return_vec(call, v3_cross(v, other_value(call)));
}

static int l_vec_angle(lua_State *L) {
    Call call = call_of(L, "angle");
    Vec3 v = own_value(call);
    return return_number(L, pc_angle_between(v, other_value(call)));
}

static int l_vec_normalized(lua_State *L) {
    push_vec(L, v3_normalized(own_value(call_of(L, "normalized"))));
    return 1;
}

static int l_vec_lerp(lua_State *L) {
    Call call = call_of(L, "lerp");
    Vec3 from = own_value(call), to = other_value(call);
    double t = check_number(arg_at(call, 3, "t"), &pc_any_number);
    return return_vec(call, t == 1 ? to : v3_mul_add(from, v3_sub(to, from), t));
}

static int l_vec_rotated(lua_State *L) {
    Call call = call_of(L, "rotated");
    Vec3 v = own_value(call);
    double degrees = check_number(arg_at(call, 2, "degrees"), &pc_any_number);
    Arg axis = arg_at(call, 3, "axis");
    Vec3 about = is_given(axis) ? v3_normalized(pc_check_direction(axis, AXES_Z_UP)) : v3(0, 0, 1);
    return return_vec(call, pc_rotated(v, about, degrees));
}

static int l_vec_unpack(lua_State *L) {
    Vec3 v = own_value(call_of(L, "unpack"));
    lua_pushnumber(L, v.x);
    lua_pushnumber(L, v.y);
    lua_pushnumber(L, v.z);
    return 3;
}

static void get_vec_part(lua_State *L, void *object, int part) {
    Vec3 v = ((const VecObject *)object)->value;
    lua_pushnumber(L, part == 0 ? v.x : part == 1 ? v.y : v.z);
}

static const luaL_Reg vec_methods[] = {
    {"length", l_vec_length},
    {"length_squared", l_vec_length_squared},
    {"distance", l_vec_distance},
    {"dot", l_vec_dot},
    {"cross", l_vec_cross},
    {"angle", l_vec_angle},
    {"normalized", l_vec_normalized},
    {"lerp", l_vec_lerp},
    {"rotated", l_vec_rotated},
    {"unpack", l_vec_unpack},
    {NULL, NULL},
};

static const luaL_Reg vec_metamethods[] = {
    {"__add", l_vec_add},    {"__sub", l_vec_subtract}, {"__mul", l_vec_multiply},      {"__div", l_vec_divide},
    {"__unm", l_vec_negate}, {"__eq", l_vec_equal},     {"__tostring", l_vec_tostring}, {NULL, NULL},
};

static const char *const vec_parts[] = {"x", "y", "z", NULL};

const Class pc_vec_class = {"vec", MODULE_VEC, vec_methods, vec_metamethods, vec_parts, get_vec_part, NULL};

void pc_open_vec(lua_State *L) {
    static const luaL_Reg functions[] = {{"vec", l_vec}, {NULL, NULL}};
    pc_set_functions(L, functions);
}
