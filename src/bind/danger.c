/* world:danger. */
#include "bind/agent.h"
#include "bind/callbacks.h"
#include "bind/module.h"

typedef struct DangerTask {
    AgentId target, observer;
    Vec3 point;
    double strength;
    TrialMove trial;
} DangerTask;

static void run_danger(CallbackScope *scope, void *data) {
    DangerTask *task = (DangerTask *)data;
    World *core = scope->owner->core;
    Context *context = scope_context(scope);
    check_status(scope->call, pc_world_begin_trial_move(core, task->target, task->point, &task->trial));
    check_status(scope->call,
                 pc_world_danger(core, context, &scope->callbacks, task->target, &task->strength, &task->observer));
}

static void put_target_back(World *core, void *data) { pc_world_end_trial_move(core, &((DangerTask *)data)->trial); }

/* world:danger(target, point) -> strength, observer | 0 */
static int l_danger(lua_State *L) {
    Call call = call_of(L, "danger");
    WorldObject *owner = check_world(call);
    DangerTask task;
    PC_ZERO(task);
    task.target = check_agent(arg_at(call, 2, "target"), owner)->id;
    task.point = check_point(arg_at(call, 3, "point"), owner->axes);
    pc_with_callbacks_and_undo(call, owner, 1, INDEX_OBSTACLES | INDEX_LIGHTS, run_danger, put_target_back, &task);
    if (task.observer.index == NO_INDEX) {
        lua_pushnumber(L, 0);
        return 1;
    }
    lua_pushnumber(L, task.strength);
    push_handle(L, 1, WORLD_AGENTS, task.observer);
    return 2;
}

void pc_open_danger(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"danger", l_danger}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
