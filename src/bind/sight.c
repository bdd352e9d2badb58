/* Who sees whom: as of the last look, or by looking now. */
#include "bind/agent.h"
#include "bind/callbacks.h"
#include "bind/module.h"
#include "bind/names.h"

static int l_sees(lua_State *L) {
    Call call = call_of(L, "sees");
    const Handle *observer = check_agent_self(call);
    const Handle *target = check_agent(arg_at(call, 2, "target"), observer->owner);
    lua_pushboolean(L, pc_agent_sees(check_readable(call, observer), observer->id, target->id));
    return 1;
}

static int l_visible_targets(lua_State *L) {
    Call call = call_of(L, "visible_targets");
    const Handle *observer = check_agent_self(call);
    int list = pc_push_list(arg_at(call, 2, "list"), 0);
    const World *core = check_readable(call, observer);
    IdList targets;
    check_status(call, pc_agent_visible_targets(core, current_context(call, observer->owner), observer->id, &targets));
    return return_handles(L, push_world_of(L, 1), WORLD_AGENTS, targets, list);
}

/* agent:nearest_target() -> target, distance | nil */
static int l_nearest_target(lua_State *L) {
    Call call = call_of(L, "nearest_target");
    const Handle *observer = check_agent_self(call);
    double distance = 0;
    AgentId target = pc_agent_nearest_target(check_readable(call, observer), observer->id, &distance);
    push_handle(L, push_world_of(L, 1), WORLD_AGENTS, target);
    if (target.index == NO_INDEX) return 1;
    lua_pushnumber(L, distance);
    return 2;
}

static int l_seen_by(lua_State *L) {
    Call call = call_of(L, "seen_by");
    const Handle *target = check_agent_self(call);
    int list = pc_push_list(arg_at(call, 2, "list"), 0);
    check_readable(call, target);
    const World *core = check_prepared(call, target->owner, INDEX_WATCHERS);
    IdList observers;
    check_status(call, pc_agent_seen_by(core, current_context(call, target->owner), target->id, &observers));
    return return_handles(L, push_world_of(L, 1), WORLD_AGENTS, observers, list);
}

/* world:team_sees(team or list, target) */
static int l_team_sees(lua_State *L) {
    Call call = call_of(L, "team_sees");
    const WorldObject *owner = check_world(call);
    const Arg teams = arg_at(call, 2, "team");
    const bool is_list = arg_type(teams) == LUA_TTABLE;
    const int count = is_list ? pc_check_list(teams, "a team or a list of them", PC_MAX_NAMES) : 1;
    uint32_t team = is_list ? PC_NONE : pc_find_team(teams, 1);
    const Handle *target = check_agent(arg_at(call, 3, "target"), owner);
    const World *core = check_prepared(call, owner, INDEX_WATCHERS);
    bool sees = false;
    for (int i = 1; i <= count; i++) { /* every item is checked, whatever the answer */
        if (is_list) {
            Arg item = arg_item(&teams, i);
            if (!is_given(item)) pc_fail_expected(&item, "a string or a finite number");
            team = pc_find_team(item, 1);
            arg_pop(item);
        }
        sees = sees || (team != PC_NONE && pc_team_sees(core, team, target->id));
    }
    lua_pushboolean(L, sees);
    return 1;
}

typedef struct CanSeeTask {
    AgentId observer, target; /* no target for a point */
    Vec3 point;
    bool can_see;
} CanSeeTask;

static void run_can_see(CallbackScope *scope, void *data) {
    CanSeeTask *task = (CanSeeTask *)data;
    check_status(scope->call, pc_agent_can_see(scope->owner->core, scope_context(scope), &scope->callbacks,
                                               task->observer, task->target, task->point, &task->can_see));
}

static int l_can_see(lua_State *L) {
    Call call = call_of(L, "can_see");
    const Handle *observer = check_agent_self(call);
    CanSeeTask task = {observer->id, no_id(), v3(0, 0, 0), false};
    check_agent_or_point(arg_at(call, 2, "point"), observer->owner, &task.target, &task.point);
    check_not_removed(call, 1, observer);
    pc_with_raycast(call, observer->owner, push_world_of(L, 1), INDEX_OBSTACLES, run_can_see, &task);
    lua_pushboolean(L, task.can_see);
    return 1;
}

void pc_open_sight(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"team_sees", l_team_sees}, {NULL, NULL}};
    static const luaL_Reg agent_methods[] = {{"sees", l_sees},
                                             {"visible_targets", l_visible_targets},
                                             {"nearest_target", l_nearest_target},
                                             {"seen_by", l_seen_by},
                                             {"can_see", l_can_see},
                                             {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
    pc_add_methods(L, &pc_agent_class, agent_methods);
}
