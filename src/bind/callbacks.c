#include "bind/callbacks.h"

#include "bind/agent.h"
#include "bind/noise.h"
#include "bind/profile.h"

static bool call_raycast(void *user, Vec3 origin, Vec3 direction, double range, AgentId observer, AgentId target,
                         Hit *hit) {
    const CallbackScope *scope = (const CallbackScope *)user;
    lua_State *L = scope->call.L;
    Axes axes = scope->owner->axes;
    int top = lua_gettop(L);
    scope->owner->in_raycast = true;
    push_ref(L, scope->world, WORLD_RAYCAST);
    push_point(L, axes, origin);
    push_point(L, axes, direction);
    lua_pushnumber(L, range);
    push_handle(L, scope->world, WORLD_AGENTS, observer);
    push_handle(L, scope->world, WORLD_AGENTS, target);
    lua_call(L, 5, 2);

    bool found = lua_toboolean(L, top + 1);
    if (found) {
        Arg normal = arg_at(scope->call, top + 2, "the normal that raycast returned");
        hit->distance = check_number(arg_at(scope->call, top + 1, "the distance that raycast returned"), &pc_amount);
        hit->normal = is_given(normal) ? axes_swap(axes, check_vector(normal)) : v3(0, 0, 0);
    }
    scope->owner->in_raycast = false;
    lua_settop(L, top);
    return found;
}

/* One table serves every call, so that rules make no garbage. */
static void push_sighting(const CallbackScope *scope, int vision, const RuleArguments *arguments) {
    lua_State *L = scope->call.L;
    if (scope->depth > 0) {
        lua_newtable(L); /* a rule further out may still hold the shared one */
    } else {
        pc_push_table_ref(L, scope->world, WORLD_SIGHTING);
    }
    set_number_field(L, "distance", arguments->distance);
    set_number_field(L, "angle", arguments->angle);
    set_number_field(L, "exposure", arguments->sighting.exposure);
    set_number_field(L, "strength", arguments->sighting.strength);
    set_number_field(L, "light", arguments->sighting.light);
    pc_push_zone_name(L, vision, arguments->sighting.zone);
    lua_setfield(L, -2, "zone");
}

/* The error is raised at the game's line, so it says where the rule is. What it returned is on top of the stack. */
static PC_NORETURN void fail_rule_result(Call call, int observer, int vision) {
    lua_State *L = call.L;
    lua_Debug rule;
    const char *result = pc_push_description(L, lua_gettop(L));
    push_ref(L, vision, PROFILE_RULE);
    lua_getinfo(L, ">S", &rule);
    pc_fail(call, "the rule of %s (%s:%d) must return a finite number, a boolean or nothing, got %s",
            pc_push_title(L, observer), rule.short_src, rule.linedefined, result);
}

/* Reads what a rule returned, and pops it with the agent, its profile and the table of handles beneath them. */
static double take_rule_factor(Call call, int agent, int profile) {
    lua_State *L = call.L;
    int type = lua_type(L, -1);
    double factor = type == LUA_TNUMBER ? (double)lua_tonumber(L, -1) : type == LUA_TNIL || lua_toboolean(L, -1);
    if (!(fabs(factor) <= 1e100) || (type != LUA_TNUMBER && type != LUA_TBOOLEAN && type != LUA_TNIL))
        fail_rule_result(call, agent, profile);
    lua_settop(L, agent - 2);
    return maximum(factor, 0);
}

static double call_rule(void *user, const RuleArguments *arguments) {
    const CallbackScope *scope = (const CallbackScope *)user;
    lua_State *L = scope->call.L;
    int agents = push_handles(L, scope->world, WORLD_AGENTS), observer = agents + 1, vision = agents + 2;
    push_handle_from(L, agents, arguments->observer);
    push_ref(L, observer, AGENT_REF_VISION);
    push_ref(L, vision, PROFILE_RULE);
    lua_pushvalue(L, observer);
    push_handle_from(L, agents, arguments->target);
    push_sighting(scope, vision, arguments);
    lua_call(L, 3, 1);
    return take_rule_factor(scope->call, observer, vision);
}

static double call_hearing_rule(void *user, AgentId agent, const Noise *noise, const Arrival *arrival) {
    const CallbackScope *scope = (const CallbackScope *)user;
    lua_State *L = scope->call.L;
    int agents = push_handles(L, scope->world, WORLD_AGENTS), listener = agents + 1, hearing = agents + 2;
    push_handle_from(L, agents, agent);
    push_ref(L, listener, AGENT_REF_HEARING);
    push_ref(L, hearing, PROFILE_RULE);
    lua_pushvalue(L, listener);
    pc_push_noise(L, scope->owner, scope->world, *noise, *arrival);
    lua_call(L, 2, 1);
    return take_rule_factor(scope->call, listener, hearing);
}

typedef struct ScopeJob {
    CallbackScope scope;
    unsigned indexes;
    ScopeWork *work;
    void *task;
} ScopeJob;

static ScopeJob scope_job(Call call, WorldObject *owner, int world, unsigned indexes, ScopeWork *work, void *task) {
    Callbacks callbacks = {
        {uses_game_raycast(owner) ? call_raycast : NULL, NULL, no_id(), no_id()}, call_rule, call_hearing_rule};
    ScopeJob job = {{call, owner, world, owner->depth, 0, callbacks}, indexes, work, task};
    return job;
}

static void run_scope_job(ScopeJob *job) {
    CallbackScope *scope = &job->scope;
    scope->callbacks.raycast.user = scope;
    check_prepared(scope->call, scope->owner, job->indexes);
    job->work(scope, job->task);
}

/* Takes the world and the job. */
int pc_run_scope(lua_State *L) {
    if (!lua_islightuserdata(L, 2)) return 0; /* a debug hook can get hold of this function */
    ScopeJob *job = (ScopeJob *)lua_touserdata(L, 2);
    run_scope_job(job);
    return job->scope.result_count;
}

void pc_with_callbacks(Call call, WorldObject *owner, int world, unsigned indexes, ScopeWork *work, void *task) {
    pc_with_callbacks_and_undo(call, owner, world, indexes, work, NULL, task);
}

void pc_with_callbacks_and_undo(Call call, WorldObject *owner, int world, unsigned indexes, ScopeWork *work,
                                ScopeUndo *undo, void *task) {
    lua_State *L = call.L;
    ModuleState *state = pc_module_state(L);
    if (state->callback_depth >= DEEPEST_CALLBACK) {
        pc_fail(call, "rules and handlers are nested more than %d deep", DEEPEST_CALLBACK);
    }
    ScopeJob job = scope_job(call, owner, 1, indexes, work, task);
    lua_rawgeti(L, MODULE_TABLE, MODULE_ADD_FRAMES);
    int message_handler = lua_gettop(L);
    lua_rawgeti(L, MODULE_TABLE, MODULE_RUN_SCOPE);
    lua_pushvalue(L, world);
    lua_pushlightuserdata(L, &job);

    int frozen_scopes = state->frozen_scopes++;
    bool was_frozen = owner->frozen, was_in_raycast = owner->in_raycast, was_updating = owner->updating;
    state->callback_depth++;
    owner->depth++;
    owner->frozen = true;
    int status = lua_pcall(L, 2, LUA_MULTRET, message_handler);
    if (undo) undo(owner->core, task);
    lua_remove(L, message_handler);
    owner->frozen = was_frozen;
    owner->in_raycast = was_in_raycast;
    owner->updating = was_updating;
    owner->depth--;
    state->callback_depth--;
    state->frozen_scopes = frozen_scopes;
    pc_free_if_closed(owner);
    if (status != 0) lua_error(L);
}

void pc_with_raycast(Call call, WorldObject *owner, int world, unsigned indexes, ScopeWork *work, void *task) {
    if (uses_game_raycast(owner)) {
        pc_with_callbacks(call, owner, world, indexes, work, task);
        return;
    }
    ScopeJob job = scope_job(call, owner, world, indexes, work, task);
    run_scope_job(&job);
}
