/* Points, in all the forms that Lua may give them, and the vec that results come back as. */
#ifndef PERCEPTION_BIND_POINT_H
#define PERCEPTION_BIND_POINT_H

#include "bind/args.h"

/* In the game's axes. Always finite. */
typedef struct VecObject {
    const Class *type;
    Vec3 value;
} VecObject;

static inline void push_vec(lua_State *L, Vec3 value) {
    VecObject *vec = (VecObject *)new_userdata(L, sizeof(VecObject), 0);
    vec->type = &pc_vec_class;
    vec->value = value;
    lua_pushvalue(L, VEC_METATABLE);
    lua_setmetatable(L, -2);
}

/* Pushes a point of the core's in the game's axes. */
static inline void push_point(lua_State *L, Axes axes, Vec3 point) { push_vec(L, axes_swap(axes, point)); }

static inline void set_point_field(lua_State *L, const char *name, Axes axes, Vec3 point) {
    push_point(L, axes, point);
    lua_setfield(L, -2, name);
}

/* What `side` returns for a bearing. */
static inline const char *side_name(double bearing) {
    if (fabs(bearing) <= PC_ANGLE_EPSILON || bearing >= 180 - PC_ANGLE_EPSILON) return "center";
    return bearing > 0 ? "right" : "left";
}

Vec3 pc_check_other_point(const Arg *arg);
PC_NORETURN void pc_fail_far_point(const Arg *arg, Vec3 point);

/* Any finite point, as the game gave it. May run Lua. */
PC_INLINE Vec3 check_vector(Arg arg) {
    const VecObject *vec = (const VecObject *)test_object(arg.call.L, arg.index, &pc_vec_class);
    if (vec) return vec->value;
    Arg other = arg;
    return pc_check_other_point(&other);
}

/* A point within the limits of a world, in the core's axes. May run Lua. */
PC_INLINE Vec3 check_point(Arg arg, Axes axes) {
    Vec3 point = check_vector(arg);
    if (v3_max_abs(point) > PC_MAX_COORDINATE) {
        Arg wrong = arg;
        pc_fail_far_point(&wrong, point);
    }
    return axes_swap(axes, point);
}

/* A vector that is not zero, in the core's axes. May run Lua. */
Vec3 pc_check_direction(Arg arg, Axes axes);

/* For MODULE_GET_FIELD. */
int pc_get_field(lua_State *L);

#endif
