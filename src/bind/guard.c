#include "bind/guard.h"

#include "bind/agent.h"
#include "bind/profile.h"

/* LuaJIT does not count nested C calls, so without this a rule that recursed could overflow the C stack. */
#define DEEPEST_CALLBACK 32

static bool call_raycast(void *context, Vec3 origin, Vec3 direction, double range, const Agent *observer,
                         const Agent *target, Hit *hit) {
    const Guarded *guarded = (const Guarded *)context;
    lua_State *L = guarded->call.L;
    Axes axes = axes_of(guarded->owner);
    int top = lua_gettop(L);
    guarded->owner->in_raycast = true;
    push_ref(L, guarded->world, WORLD_RAYCAST);
    push_point(L, axes, origin);
    push_point(L, axes, direction);
    lua_pushnumber(L, range);
    pc_push_agent(L, guarded->world, observer);
    pc_push_agent(L, guarded->world, target);
    lua_call(L, 5, 2);

    bool found = lua_toboolean(L, top + 1);
    if (found) {
        Arg normal = arg_at(guarded->call, top + 2, "the normal that raycast returned");
        hit->distance = check_number(arg_at(guarded->call, top + 1, "the distance that raycast returned"), &pc_amount);
        hit->normal = is_given(normal) ? axes_swap(axes, check_vector(normal)) : v3(0, 0, 0);
    }
    guarded->owner->in_raycast = false;
    lua_settop(L, top);
    return found;
}

/* One table serves every call, so that rules make no garbage. */
static void push_sighting(const Guarded *guarded, int vision, const Agent *observer, const Agent *target,
                          const Sighting *sighting) {
    lua_State *L = guarded->call.L;
    Vec3 offset = v3_sub(agent_eye(target), agent_eye(observer));
    if (guarded->owner->guards > 1) {
        lua_newtable(L); /* a rule further out still holds the shared one */
    } else {
        pc_push_table_ref(L, guarded->world, WORLD_SIGHTING);
    }
    set_number_field(L, "distance", v3_length(offset));
    set_number_field(L, "angle", pc_angle_between(observer->forward, offset));
    set_number_field(L, "exposure", sighting->exposure);
    set_number_field(L, "strength", sighting->strength);
    pc_push_profile_name(L, vision, sighting->zone);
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
            pc_push_agent_title(L, observer), rule.short_src, rule.linedefined, result);
}

static double call_rule(void *context, const Agent *observer, const Agent *target, const Sighting *sighting) {

    const Guarded *guarded = (const Guarded *)context;
    lua_State *L = guarded->call.L;
    int top = lua_gettop(L), handles = push_handles(L, guarded->world), self = top + 2, vision = top + 3;
    lua_rawgeti(L, handles, (int)observer->handle);
    push_ref(L, self, AGENT_VISION);
    push_ref(L, vision, PROFILE_RULE);
    lua_pushvalue(L, self);
    lua_rawgeti(L, handles, (int)target->handle);
    push_sighting(guarded, vision, observer, target, sighting);
    lua_call(L, 3, 1);

    int type = lua_type(L, -1);
    double scale = type == LUA_TNUMBER ? (double)lua_tonumber(L, -1) : type == LUA_TNIL || lua_toboolean(L, -1);
    if (!(fabs(scale) <= 1e100) || (type != LUA_TNUMBER && type != LUA_TBOOLEAN && type != LUA_TNIL))
        fail_rule_result(guarded->call, self, vision);
    lua_settop(L, top);
    return maximum(scale, 0);
}

typedef struct Job {
    Guarded guarded;
    GuardedWork *work;
    void *task;
} Job;

static void run_job(Job *job) {
    Guarded *guarded = &job->guarded;
    UserRaycast rays = {asks_game(guarded->owner) ? call_raycast : NULL, guarded, NULL, NULL};
    guarded->host.rays = rays;
    guarded->host.rule = call_rule;
    check_queryable(guarded->call, guarded->owner);
    job->work(guarded, job->task);
}

/* Takes the world and the job. */
int pc_run_guarded(lua_State *L) {
    if (!lua_islightuserdata(L, 2)) return 0; /* a debug hook can get hold of this function */
    Job *job = (Job *)lua_touserdata(L, 2);
    job->guarded.world = 1;
    run_job(job);
    /* Lua 5.1 may run a finalizer as this returns. Its queries must leave the job's results in the scratch space. */
    job->guarded.owner->in_raycast = job->guarded.owner->frozen;
    return 0;
}

static void prepare_job(Job *job, Call call, WorldObject *owner, int world, GuardedWork *work, void *task) {
    job->guarded.call = call;
    job->guarded.owner = owner;
    job->guarded.world = world;
    job->work = work;
    job->task = task;
}

void pc_guard(Call call, WorldObject *owner, int world, GuardedWork *work, void *task) {
    lua_State *L = call.L;
    ModuleState *state = pc_module_state(L);
    if (state->callback_depth >= DEEPEST_CALLBACK) {
        pc_fail(call, "rules and handlers are nested more than %d deep", DEEPEST_CALLBACK);
    }
    Job job;
    prepare_job(&job, call, owner, world, work, task);
    lua_rawgeti(L, MODULE_TABLE, MODULE_RUN_GUARDED);
    lua_pushvalue(L, world);
    lua_pushlightuserdata(L, &job);

    ModuleState before = *state;
    bool was_frozen = owner->frozen, was_in_raycast = owner->in_raycast, was_updating = owner->updating;
    state->callback_depth++;
    state->looks_under_way++;
    owner->guards++;
    owner->frozen = true;
    int status = lua_pcall(L, 2, 0, 0);
    owner->guards--;
    owner->frozen = was_frozen;
    owner->in_raycast = was_in_raycast;
    owner->updating = was_updating;
    *state = before;
    pc_close_if_due(owner);
    if (status != 0) lua_error(L);
}

void pc_guard_rays(Call call, WorldObject *owner, int world, GuardedWork *work, void *task) {
    if (asks_game(owner)) {
        pc_guard(call, owner, world, work, task);
        return;
    }
    Job job;
    prepare_job(&job, call, owner, world, work, task);
    run_job(&job);
}
