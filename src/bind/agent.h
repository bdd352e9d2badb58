/* The agent type. */
#ifndef PERCEPTION_BIND_AGENT_H
#define PERCEPTION_BIND_AGENT_H

#include "bind/handle.h"

/* The handle keeps the profiles that the core points to, and still has them once the agent is removed. */
enum { AGENT_REF_VISION = HANDLE_REFS + 1, AGENT_REF_HEARING, AGENT_REF_AWARENESS, AGENT_REFS = AGENT_REF_AWARENESS };

/* An agent's extras start with a list of handlers for each event. Then comes the handle of its body, or false. */
enum { EXTRA_BODY = EVENT_KINDS + 1 };

static inline Handle *check_agent_self(Call call) { return check_handle_self(call, &pc_agent_class); }

/* An agent of this world, which may have been removed. */
static inline Handle *check_agent(Arg arg, const WorldObject *owner) {
    return pc_check_handle(&arg, &pc_agent_class, owner);
}

/* For an argument where an agent means more than its position. Sets one of the two. May run Lua. */
static inline void check_agent_or_point(Arg arg, const WorldObject *owner, AgentId *agent, Vec3 *point) {
    if (test_object(arg.call.L, arg.index, &pc_agent_class)) {
        *agent = check_agent(arg, owner)->id;
    } else {
        *point = check_point(arg, owner->axes);
    }
}

static inline AgentPose check_agent_pose(Call call, const Handle *agent) {
    return pc_agent_pose(check_readable(call, agent), agent->id);
}

/* Pushes the handle of its body, or nil. In the core a removed agent has none, but its handle still tells which it had.
 */
void pc_push_body(lua_State *L, int index);

/* Makes an agent let go of the handle of its body, which is being removed. It cannot fail. */
void pc_drop_body(lua_State *L, int world, AgentId agent);

#endif
