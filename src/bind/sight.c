/* Who sees whom: as of the last look, or by looking now. */
#include "bind/agent.h"
#include "bind/guard.h"
#include "bind/module.h"
#include "bind/names.h"

int pc_l_sees(lua_State *L) {
    Call call = call_of(L, "sees");
    const AgentObject *object = check_agent_self(call);
    const Agent *observer = &object->agent, *target = pc_check_agent(arg_at(call, 2, "target"), object->owner);
    const World *world = check_open(call, object->owner);
    lua_pushboolean(L, !observer->removed && !target->removed &&
                           pc_contacts_have(&world->contacts, observer->rank, target->rank));
    return 1;
}

/* A list of agents being returned by a method of the agent at index 1. */
typedef struct AgentList {
    lua_State *L;
    const AgentObject *object;
    World *world;
    int list, handles, length;
} AgentList;

static AgentList begin_agent_list(Call call) {
    const AgentObject *object = check_agent_self(call);
    AgentList list = {call.L, object, NULL, pc_push_list(arg_at(call, 2, "list"), 0), 0, 0};
    list.handles = push_handles(call.L, push_world_of(call.L, 1));
    list.world = check_open(call, list.object->owner);
    return list;
}

static void append_agent(AgentList *list, uint32_t rank) {
    const Agent *agent = list->world->roster.agents.at[rank];
    if (agent->removed) return;
    lua_rawgeti(list->L, list->handles, (int)agent->handle);
    lua_rawseti(list->L, list->list, ++list->length);
}

int pc_l_visible_targets(lua_State *L) {
    AgentList list = begin_agent_list(call_of(L, "visible_targets"));
    const Agent *observer = &list.object->agent;
    const Contacts *contacts = &list.world->contacts;
    uint32_t at = observer->removed ? contacts->current.count : pc_contacts_seek(contacts, observer->rank, 0);
    for (; at < contacts->current.count && contacts->current.at[at].observer == observer->rank; at++) {
        append_agent(&list, contacts->current.at[at].target);
    }
    return return_list(L, list.list, list.length);
}

static IndexArray watchers_of(Call call, World *world, const Agent *target) {
    IndexArray ranks = {NULL, 0, 0};
    if (target->removed) return ranks;
    check_memory(call, pc_contacts_watchers(&world->contacts, &world->allocator, &world->roster, target->rank, &ranks));
    return ranks;
}

int pc_l_seen_by(lua_State *L) {
    Call call = call_of(L, "seen_by");
    AgentList list = begin_agent_list(call);
    IndexArray ranks = watchers_of(call, list.world, &list.object->agent);
    for (uint32_t i = 0; i < ranks.count; i++) append_agent(&list, ranks.at[i]);
    return return_list(L, list.list, list.length);
}

/* world:team_sees(team, target). Having no team makes an agent one of nil's observers, but not one of its members. */
int pc_l_team_sees(lua_State *L) {
    Call call = call_of(L, "team_sees");
    WorldObject *owner = check_world(call);
    uint32_t team = pc_opt_team(arg_at(call, 2, "team"), 1, false);
    const Agent *target = pc_check_agent(arg_at(call, 3, "target"), owner);
    World *world = check_open(call, owner);

    bool seen = team != NO_TEAM && target->team == team && !target->removed;
    IndexArray ranks = watchers_of(call, world, target);
    for (uint32_t i = 0; i < ranks.count && !seen; i++) {
        const Agent *observer = world->roster.agents.at[ranks.at[i]];
        seen = observer->team == team && !observer->removed;
    }
    lua_pushboolean(L, seen);
    return 1;
}

typedef struct GlanceTask {
    const Agent *observer, *target; /* no target for a point */
    Vec3 point;
    bool seen;
} GlanceTask;

static void glance(Guarded *guarded, void *memory) {
    GlanceTask *task = (GlanceTask *)memory;
    const World *world = &guarded->owner->world;
    task->seen = task->target ? pc_can_see_agent(world, &guarded->host, task->observer, task->target)
                              : pc_can_see_point(world, &guarded->host, task->observer, task->point);
}

int pc_l_can_see(lua_State *L) {
    Call call = call_of(L, "can_see");
    AgentObject *object = check_agent_self(call);
    Arg point = arg_at(call, 2, "point");
    GlanceTask task = {&object->agent, NULL, check_point(point, axes_of(object->owner)), false};
    if (test_object(L, 2, &pc_agent_class)) task.target = pc_check_agent(point, object->owner);
    pc_check_present(call, 1, object);
    pc_guard_rays(call, object->owner, push_world_of(L, 1), glance, &task);
    lua_pushboolean(L, task.seen);
    return 1;
}
