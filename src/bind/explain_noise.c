/* agent:explain_noise. */
#include "bind/agent.h"
#include "bind/callbacks.h"
#include "bind/module.h"
#include "bind/noise.h"

typedef struct ExplainNoiseTask {
    AgentId listener;
    Noise noise;
} ExplainNoiseTask;

static const char *noise_reason_name(NoiseReason reason) {
    switch (reason) {
    case NOISE_OUT_OF_RANGE: return "out_of_range";
    case NOISE_MUFFLED: return "muffled";
    case NOISE_RULE: return "rule";
    case NOISE_HEARD: return "heard";
    default: return "filtered";
    }
}

/* `listener` and `obstacle` are stack indices. It is not inlined, so that its large buffer is not on the C stack while
 * a rule runs. */
static PC_NOINLINE void push_noise_metatable(lua_State *L, const NoiseReport *report, int listener, int obstacle) {
    lua_createtable(L, 0, 1);
    int metatable = lua_gettop(L);
    const char *listener_title = pc_push_title(L, listener);
    const char *obstacle_title = lua_isnil(L, obstacle) ? NULL : pc_push_title(L, obstacle);
    luaL_Buffer buffer;
    TextSink sink = pc_begin_text(L, &buffer);
    pc_write_noise_report(report, listener_title, obstacle_title, &sink);
    luaL_pushresult(&buffer);
    pc_pop_into_tostring(L, metatable);
    lua_settop(L, metatable);
}

/* The result is made inside the scope, so that no finalizer can use the context that holds the path. */
static void run_explain_noise(CallbackScope *scope, void *data) {
    const ExplainNoiseTask *task = (const ExplainNoiseTask *)data;
    lua_State *L = scope->call.L;
    NoiseReport report;
    push_handle(L, scope->world, WORLD_AGENTS, task->listener);
    const int listener = lua_gettop(L), obstacle = listener + 1;
    check_status(scope->call, pc_agent_explain_noise(scope->owner->core, scope_context(scope), &scope->callbacks,
                                                     task->listener, &task->noise, &report));
    push_handle(L, scope->world, WORLD_OBSTACLES, report.obstacle);
    if (task->noise.data != PC_NONE) {
        push_ref(L, scope->world, WORLD_NOISE_DATA);
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, (int)task->noise.data);
    }

    lua_createtable(L, 0, 6);
    lua_pushboolean(L, report.reason == NOISE_HEARD);
    lua_setfield(L, -2, "heard");
    lua_pushstring(L, noise_reason_name(report.reason));
    lua_setfield(L, -2, "reason");
    set_number_field(L, "strength", report.arrival.strength);
    set_number_field(L, "path_length", report.arrival.path_length);
    copy_into_field(L, "obstacle", obstacle);
    lua_createtable(L, (int)report.path_count, 0);
    for (int i = 0; i < (int)report.path_count; i++) {
        push_point(L, scope->owner->axes, report.path[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "path");
    push_noise_metatable(L, &report, listener, obstacle);
    lua_setmetatable(L, -2);
    scope->result_count = 1;
}

/* agent:explain_noise { position =, range =, source =, level =, data = } */
static int l_explain_noise(lua_State *L) {
    Call call = call_of(L, "explain_noise");
    const Handle *listener = check_agent_self(call);
    WorldObject *owner = listener->owner;
    NoiseArguments given = pc_read_noise(call, owner);
    check_open(call, owner);
    check_not_removed(call, 1, listener);
    pc_check_noise_source(call, &given);
    ExplainNoiseTask task = {listener->id, given.noise};
    int world = push_world_of(L, 1);
    if (!lua_isnil(L, given.data)) {
        /* Each depth of callback has a slot of its own, far above those of real noises. If the rule raises an error,
         * the value stays there until the next such call. */
        task.noise.data = (uint32_t)(INT32_MAX - 1 - owner->depth);
        push_ref(L, world, WORLD_NOISE_DATA);
        lua_pushvalue(L, given.data);
        lua_rawseti(L, -2, (int)task.noise.data);
    }
    pc_with_callbacks(call, owner, world, INDEX_OBSTACLES, run_explain_noise, &task);
    return 1;
}

void pc_open_explain_noise(lua_State *L) {
    static const luaL_Reg agent_methods[] = {{"explain_noise", l_explain_noise}, {NULL, NULL}};
    pc_add_methods(L, &pc_agent_class, agent_methods);
}
