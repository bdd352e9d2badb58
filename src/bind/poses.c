/* Where agents stand and which way they face. */
#include "bind/agent.h"
#include "bind/module.h"

#define POSE_SIZE 4 /* x, y, z, heading */

/* Leaves the number on the stack. */
PC_INLINE double read_pose_part(const Arg *poses, int item, const NumberRange *domain) {
    lua_State *L = poses->call.L;
    double value = push_item(L, poses->index, item) == LUA_TNUMBER ? (double)lua_tonumber(L, -1) : (double)NAN;
    if (value >= domain->low && value <= domain->high) return value;
    return check_number(arg_on_top(poses, NULL, item), domain);
}

PC_INLINE Agent *read_posed_agent(const Arg *agents, int item, const WorldObject *owner) {
    lua_State *L = agents->call.L;
    lua_rawgeti(L, agents->index, item);
    AgentObject *object = (AgentObject *)test_object(L, -1, &pc_agent_class);
    if (object && object->owner == owner && !object->agent.removed) return &object->agent;
    Arg wrong = arg_on_top(agents, NULL, item);
    pc_check_agent(wrong, owner);
    pc_fail_removed_agent(&wrong);
}

/* world:set_poses(agents, poses) */
int pc_l_set_poses(lua_State *L) {
    Call call = call_of(L, "set_poses");
    WorldObject *owner = check_world(call);
    Arg agents = arg_at(call, 2, "agents"), poses = arg_at(call, 3, "poses");
    int count = pc_check_list(agents, "a list of agents", PC_MAX_AGENTS);
    int numbers = pc_check_list(poses, "a flat list of x, y, z and heading", POSE_SIZE * PC_MAX_AGENTS);
    if (numbers != POSE_SIZE * count) {
        pc_fail_arg(&poses, "must hold 4 numbers (x, y, z, heading) an agent, so %d in all, got %d", POSE_SIZE * count,
                    numbers);
    }
    World *world = check_changeable(call, owner);
    Axes axes = axes_of(owner);
    check_memory(call, ARRAY_RESERVE(&world->allocator, owner->new_poses, (size_t)count));

    /* All are read before any is applied, so that a mistake changes nothing. Reading runs no Lua. */
    for (int i = 0; i < count; i++, lua_settop(L, 3)) {
        NewPose *pose = &owner->new_poses.at[i];
        pose->agent = read_posed_agent(&agents, i + 1, owner);
        pose->position.x = read_pose_part(&poses, POSE_SIZE * i + 1, &pc_coordinate);
        pose->position.y = read_pose_part(&poses, POSE_SIZE * i + 2, &pc_coordinate);
        pose->position.z = read_pose_part(&poses, POSE_SIZE * i + 3, &pc_coordinate);
        pose->heading = read_pose_part(&poses, POSE_SIZE * i + 4, &pc_any_number);
    }
    for (int i = 0; i < count; i++) {
        const NewPose *pose = &owner->new_poses.at[i];
        pose->agent->position = axes_swap(axes, pose->position);
        agent_face(pose->agent, axes, pose->heading);
        pc_world_agent_moved(world, pose->agent);
    }
    return 0;
}

int pc_l_pose(lua_State *L) {
    const AgentObject *object = check_agent_self(call_of(L, "pose"));
    Vec3 position = axes_swap(axes_of(object->owner), object->agent.position);
    lua_pushnumber(L, position.x);
    lua_pushnumber(L, position.y);
    lua_pushnumber(L, position.z);
    lua_pushnumber(L, object->agent.heading);
    return POSE_SIZE;
}

static Vec2 check_offset(Call call, const AgentObject *object) {
    Vec3 point = check_point(arg_at(call, 2, "point"), axes_of(object->owner));
    return v3_xy(v3_sub(point, object->agent.position));
}

static double bearing_from(const AgentObject *object, Vec2 offset) {
    Axes axes = axes_of(object->owner);
    return axes_bearing(axes, axes_direction(axes, object->agent.heading), offset);
}

int pc_l_agent_side(lua_State *L) {
    Call call = call_of(L, "side");
    const AgentObject *object = check_agent_self(call);
    lua_pushstring(L, side_name(bearing_from(object, check_offset(call, object))));
    return 1;
}

int pc_l_agent_bearing(lua_State *L) {
    Call call = call_of(L, "bearing");
    const AgentObject *object = check_agent_self(call);
    lua_pushnumber(L, bearing_from(object, check_offset(call, object)));
    return 1;
}

/* agent:turn_toward(point[, max_degrees]) -> whether it now faces the point */
int pc_l_turn_toward(lua_State *L) {
    Call call = call_of(L, "turn_toward");
    AgentObject *object = check_agent_self(call);
    Vec2 offset = check_offset(call, object);
    double most = opt_number(arg_at(call, 3, "max_degrees"), &pc_limit, HUGE_VAL);
    World *world = check_agent_changeable(call, object);

    Axes axes = axes_of(object->owner);
    Agent *agent = &object->agent;
    double turn = bearing_from(object, offset) * axes_rightward(axes) * axes_heading_sign(axes);
    bool arrives = fabs(turn) <= most + PC_ANGLE_EPSILON;
    if (offset.x != 0 || offset.y != 0) {
        agent_face(agent, axes,
                   arrives ? axes_heading(axes, offset) : pc_wrap_degrees(agent->heading + copysign(most, turn)));
        pc_world_agent_moved(world, agent);
    }
    lua_pushboolean(L, arrives);
    return 1;
}
