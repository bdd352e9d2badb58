/* world:update. */
#include "bind/collector.h"
#include "bind/events.h"
#include "bind/module.h"
#include "bind/noise.h"
#include "bind/recording.h"

static void release_agent_handle(void *user, AgentId agent) {
    const CallbackScope *scope = (const CallbackScope *)user;
    pc_release_handle(scope->call.L, scope->world, WORLD_AGENTS, agent);
}

static void release_noise_slot(void *user, uint32_t slot) {
    const CallbackScope *scope = (const CallbackScope *)user;
    pc_release_noise_data(scope->call.L, scope->owner, scope->world, slot);
}

typedef struct UpdateTask {
    double dt;
    uint32_t budget;
} UpdateTask;

static void update_and_deliver(CallbackScope *scope, void *data) {
    const UpdateTask *task = (const UpdateTask *)data;
    WorldObject *owner = scope->owner;
    LabelFinder finder = {scope, {""}};
    const Labels labels = {pc_find_label, &finder};
    owner->updating = true;
    check_status(scope->call, pc_world_update(owner->core, scope_context(scope), &scope->callbacks, &labels, task->dt,
                                              task->budget));

    /* The core has returned, so handlers may change the world and reload profiles. */
    owner->frozen = false;
    pc_module_state(scope->call.L)->frozen_scopes--;
    pc_deliver_events(scope);
    ReleaseCallbacks release = {release_agent_handle, release_noise_slot, scope};
    pc_world_release(owner->core, &release);
}

/* world:update(dt[, budget]) */
static int l_update(lua_State *L) {
    static const NumberRange seconds = {0, 1e12, "a finite number of seconds that is not negative, at most 1e12"};
    Call call = call_of(L, "update");
    WorldObject *owner = check_world(call);
    UpdateTask task = {check_number(arg_at(call, 2, "dt"), &seconds), pc_opt_limit(arg_at(call, 3, "budget"))};

    if (owner->updating) pc_fail(call, "update cannot be called from inside update");
    check_changeable(call, owner);
    pc_with_callbacks(call, owner, 1, 0, update_and_deliver, &task);
    pc_after_update(L, owner, 1);
    return 0;
}

void pc_open_update(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"update", l_update}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
