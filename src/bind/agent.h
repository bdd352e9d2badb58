/* The agent type. */
#ifndef PERCEPTION_BIND_AGENT_H
#define PERCEPTION_BIND_AGENT_H

#include "bind/world.h"

typedef struct AgentObject {
    const Class *type;
    WorldObject *owner;
    Agent agent;
} AgentObject;

enum { AGENT_VISION = HANDLE_REFS + 1, AGENT_HEARING, AGENT_AWARENESS, AGENT_REFS = AGENT_AWARENESS };

/* An agent's extras start with a list of handlers for each event. */
enum { EXTRA_BODY = EVENT_KINDS + 1, EXTRA_SIGHT_POINTS };

static inline AgentObject *check_agent_self(Call call) { return (AgentObject *)check_self(call, &pc_agent_class); }

/* An agent of this world, which may have been removed. */
Agent *pc_check_agent(Arg arg, const WorldObject *owner);

/* Raises an error if the agent, at `index`, has been removed. */
void pc_check_present(Call call, int index, const AgentObject *object);

PC_NORETURN void pc_fail_removed_agent(const Arg *arg);

/* Call last before a change to the agent at index 1. */
static inline World *check_agent_changeable(Call call, AgentObject *object) {
    if (object->agent.removed) pc_check_present(call, 1, object);
    return check_changeable(call, object->owner);
}

const char *pc_push_agent_title(lua_State *L, int index);

/* Pushes an agent that its world has not released, or nil for NULL. `world` is the world's index. */
void pc_push_agent(lua_State *L, int world, const Agent *agent);

/* Ends the agent's hold on the handle of its body, which is being removed. Runs no Lua. */
void pc_drop_body(lua_State *L, int world, const Agent *wearer);

/* Pushes what the handler of a "hear" event is told. */
void pc_push_noise(lua_State *L, int world, const Event *event);

#endif
