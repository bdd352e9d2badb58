/* Where agents stand and which way they face. */
#include "bind/poses.h"

#include "bind/agent.h"
#include "bind/module.h"

void pc_set_poses_from(const Arg *poses, WorldObject *owner, IdList agents) {
    lua_State *L = poses->call.L;
    double *numbers = pc_context_poses(current_context(poses->call, owner), agents.count);
    check_memory(poses->call, numbers != NULL);

    /* All are read before any is applied, so that a mistake changes nothing. The core refuses the NaN that stands for
     * what is not a number. */
    const int list = poses->index, top = lua_gettop(L), count = (int)agents.count * POSE_SIZE;
    for (int first = 0; first < count; first += ITEMS_PER_POP, lua_settop(L, top)) {
        int end = first + ITEMS_PER_POP < count ? first + ITEMS_PER_POP : count;
        for (int i = first; i < end; i++)
            numbers[i] = push_item(L, list, i + 1) == LUA_TNUMBER ? (double)lua_tonumber(L, -1) : (double)NAN;
    }
    uint32_t bad_number = 0;
    if (pc_world_set_poses(owner->core, agents, numbers, &bad_number) == PC_OK) return;
    Arg wrong = arg_item(poses, (int)bad_number + 1);
    pc_fail_expected(&wrong, pose_number_range(bad_number)->expected);
}

PC_INLINE AgentId read_posed_agent(const Arg *agents, int item, const WorldObject *owner) {
    lua_State *L = agents->call.L;
    lua_rawgeti(L, agents->index, item);
    const Handle *agent = (const Handle *)test_object(L, -1, &pc_agent_class);
    if (agent && agent->owner == owner && !agent->removed) return agent->id;
    Arg wrong = arg_on_top(agents, NULL, item);
    check_agent(wrong, owner);
    pc_fail_removed_arg(&wrong);
}

/* world:set_poses(agents, poses) */
static int l_set_poses(lua_State *L) {
    Call call = call_of(L, "set_poses");
    WorldObject *owner = check_world(call);
    Arg agents = arg_at(call, 2, "agents"), poses = arg_at(call, 3, "poses");
    int count = pc_check_list(agents, "a list of agents", PC_MAX_AGENTS);
    int numbers = pc_check_list(poses, A_LIST_OF_POSES, POSE_SIZE * PC_MAX_AGENTS);
    if (numbers != POSE_SIZE * count) {
        pc_fail_arg(&poses, "must hold 4 numbers (x, y, z, heading) an agent, so %d in all, got %d", POSE_SIZE * count,
                    numbers);
    }
    lua_settop(L, poses.index);
    luaL_checkstack(L, POSES_STACK_ROOM, NULL);
    check_changeable(call, owner);
    if (count == 0) return 0;
    AgentId *ids = pc_context_agents(current_context(call, owner), (uint32_t)count);
    check_memory(call, ids != NULL);
    for (int i = 0; i < count; i++) {
        ids[i] = read_posed_agent(&agents, i + 1, owner);
        if (i % ITEMS_PER_POP == 0) lua_settop(L, poses.index);
    }
    lua_settop(L, poses.index);
    IdList moved = {ids, (uint32_t)count};
    pc_set_poses_from(&poses, owner, moved);
    return 0;
}

static int l_pose(lua_State *L) {
    Call call = call_of(L, "pose");
    const Handle *agent = check_agent_self(call);
    AgentPose pose = check_agent_pose(call, agent);
    Vec3 position = axes_swap(agent->owner->axes, pose.position);
    lua_pushnumber(L, position.x);
    lua_pushnumber(L, position.y);
    lua_pushnumber(L, position.z);
    lua_pushnumber(L, pose.heading);
    return POSE_SIZE;
}

/* The point that an agent is to face. Another agent stands for its eye, which matters only in a side view. */
static Vec2 check_point_to_face(Arg point, const WorldObject *owner) {
    const Handle *other = (const Handle *)test_object(point.call.L, point.index, &pc_agent_class);
    if (other && other->owner == owner) return v3_xy(pc_agent_eye(check_readable(point.call, other), other->id));
    return v3_xy(check_point(point, owner->axes));
}

/* Reads the arguments (agent, point). */
static double check_agent_bearing(Call call) {
    const Handle *agent = check_agent_self(call);
    Vec2 point = check_point_to_face(arg_at(call, 2, "point"), agent->owner);
    return pc_agent_bearing(check_readable(call, agent), agent->id, point);
}

static int l_agent_side(lua_State *L) {
    lua_pushstring(L, side_name(check_agent_bearing(call_of(L, "side"))));
    return 1;
}

static int l_agent_bearing(lua_State *L) {
    lua_pushnumber(L, check_agent_bearing(call_of(L, "bearing")));
    return 1;
}

/* agent:turn_toward(point[, max_degrees]) -> whether it now faces the point */
static int l_turn_toward(lua_State *L) {
    Call call = call_of(L, "turn_toward");
    const Handle *agent = check_agent_self(call);
    Vec2 point = check_point_to_face(arg_at(call, 2, "point"), agent->owner);
    double max_degrees = opt_number(arg_at(call, 3, "max_degrees"), &pc_limit, HUGE_VAL);
    lua_pushboolean(L, pc_agent_turn_toward(check_handle_changeable(call, agent), agent->id, point, max_degrees));
    return 1;
}

void pc_open_poses(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"set_poses", l_set_poses}, {NULL, NULL}};
    static const luaL_Reg agent_methods[] = {{"pose", l_pose},
                                             {"side", l_agent_side},
                                             {"bearing", l_agent_bearing},
                                             {"turn_toward", l_turn_toward},
                                             {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
    pc_add_methods(L, &pc_agent_class, agent_methods);
}
