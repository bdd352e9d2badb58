/* The sector tests, which need no world. */
#include "bind/module.h"
#include "bind/point.h"

/* The arguments (origin, forward, target), in the game's axes. */
typedef struct SectorArgs {
    Vec3 forward, offset;
    bool has_z;
} SectorArgs;

static SectorArgs check_sector_args(Call call) {
    Vec3 origin = check_point(arg_at(call, 1, "origin"), AXES_Z_UP);
    Vec3 forward = pc_check_direction(arg_at(call, 2, "forward"), AXES_Z_UP);
    Vec3 target = check_point(arg_at(call, 3, "target"), AXES_Z_UP);
    SectorArgs args = {forward, v3_sub(target, origin), origin.z != 0 || forward.z != 0 || target.z != 0};
    return args;
}

/* A z may be a height or a ground coordinate, and a guess would be silently wrong for half of all games. */
static Axes opt_axes(Arg arg, bool has_z) {
    if (is_given(arg)) return pc_check_axes(arg);
    if (has_z) pc_fail_arg(&arg, "is needed when a z is not 0: pass \"screen\", \"z-up\", \"y-up\" or \"unity\"");
    return AXES_SCREEN;
}

static double check_bearing(Call call) {
    SectorArgs args = check_sector_args(call);
    Axes axes = opt_axes(arg_at(call, 4, "axes"), args.has_z);
    return axes_bearing(axes, v3_xy(axes_swap(axes, args.forward)), v3_xy(axes_swap(axes, args.offset)));
}

static int l_in_sector(lua_State *L) {
    Call call = call_of(L, "in_sector");
    SectorArgs args = check_sector_args(call);
    double range = check_number(arg_at(call, 4, "range"), &pc_range);
    double fov = check_number(arg_at(call, 5, "fov"), &pc_fov);
    lua_pushboolean(L, v3_length(args.offset) <= with_tolerance(range) &&
                           cone_contains(cone_of(fov), args.forward, v3_safely_scaled(args.offset)));
    return 1;
}

static int l_in_front(lua_State *L) {
    SectorArgs args = check_sector_args(call_of(L, "in_front"));
    lua_pushboolean(L, !v3_is_zero(args.offset) && pc_angle_between(args.forward, args.offset) < 90 - PC_ANGLE_EPSILON);
    return 1;
}

static int l_side(lua_State *L) {
    lua_pushstring(L, side_name(check_bearing(call_of(L, "side"))));
    return 1;
}

static int l_bearing(lua_State *L) {
    lua_pushnumber(L, check_bearing(call_of(L, "bearing")));
    return 1;
}

static int l_direction(lua_State *L) {
    Call call = call_of(L, "direction");
    double heading = check_number(arg_at(call, 1, "heading"), &pc_any_number);
    Axes axes = opt_axes(arg_at(call, 2, "axes"), false);
    push_point(L, axes, v2_at_height(axes_direction(axes, heading), 0));
    return 1;
}

static int l_heading(lua_State *L) {
    Call call = call_of(L, "heading");
    Vec3 direction = pc_check_direction(arg_at(call, 1, "direction"), AXES_Z_UP);
    Axes axes = opt_axes(arg_at(call, 2, "axes"), direction.z != 0);
    lua_pushnumber(L, axes_heading(axes, v3_xy(axes_swap(axes, direction))));
    return 1;
}

static int l_slope(lua_State *L) {
    Call call = call_of(L, "slope");
    Vec3 normal = pc_check_direction(arg_at(call, 1, "normal"), AXES_Z_UP);
    lua_pushnumber(L, slope_of(axes_swap(pc_check_axes(arg_at(call, 2, "axes")), normal)));
    return 1;
}

void pc_open_sector(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"in_sector", l_in_sector}, {"in_front", l_in_front}, {"side", l_side},   {"bearing", l_bearing},
        {"direction", l_direction}, {"heading", l_heading},   {"slope", l_slope}, {NULL, NULL},
    };
    pc_set_functions(L, functions);
}
