/* agent:explain. */
#include "bind/agent.h"
#include "bind/callbacks.h"
#include "bind/module.h"
#include "bind/names.h"
#include "bind/profile.h"

/* Stack indices in l_explain. Everything that the sentence names is put here before any new Lua value is made. */
enum {
    EXPLAIN_OBSERVER = 1,
    EXPLAIN_TARGET,
    EXPLAIN_WORLD,
    EXPLAIN_OBSTACLE,
    EXPLAIN_TEAM,
    EXPLAIN_LAYER,
    EXPLAIN_VISION,
    EXPLAIN_ZONE,
    EXPLAIN_NEAREST_ZONE
};

typedef struct ExplainTask {
    AgentId observer, target;
    Explanation explanation;
    uint32_t team, layer; /* the observer's team, and the target's layer */
} ExplainTask;

static void run_explain(CallbackScope *scope, void *data) {
    ExplainTask *task = (ExplainTask *)data;
    const World *core = scope->owner->core;
    check_status(scope->call, pc_agent_explain(core, scope_context(scope), &scope->callbacks, task->observer,
                                               task->target, &task->explanation));
    AgentDef def;
    pc_agent_read(core, task->observer, &def);
    task->team = def.team;
    pc_agent_read(core, task->target, &def);
    task->layer = def.layer;
}

static void push_explained_values(lua_State *L, const ExplainTask *task) {
    push_handle(L, EXPLAIN_WORLD, WORLD_OBSTACLES, task->explanation.obstacle);
    pc_push_team(L, EXPLAIN_WORLD, task->team);
    pc_push_layer(L, task->layer);
    if (push_ref(L, EXPLAIN_OBSERVER, AGENT_REF_VISION) != LUA_TNIL) {
        pc_push_zone_name(L, EXPLAIN_VISION, task->explanation.zone);
        pc_push_zone_name(L, EXPLAIN_VISION, task->explanation.nearest_zone);
    }
    lua_settop(L, EXPLAIN_NEAREST_ZONE);
}

/* It is not inlined, so that its large buffer is not on the C stack while a rule runs. */
static PC_NOINLINE void push_explanation_text(lua_State *L, const Explanation *explanation) {
    ExplanationNames names;
    names.observer = pc_push_title(L, EXPLAIN_OBSERVER);
    names.target = pc_push_title(L, EXPLAIN_TARGET);
    names.obstacle = lua_isnil(L, EXPLAIN_OBSTACLE) ? NULL : pc_push_title(L, EXPLAIN_OBSTACLE);
    names.zone = lua_tostring(L, EXPLAIN_ZONE);
    names.nearest_zone = lua_tostring(L, EXPLAIN_NEAREST_ZONE);
    names.team = explanation->reason == REASON_ALLY ? lua_tostring(L, EXPLAIN_TEAM) : NULL; /* it may make a string */
    names.layer = lua_tostring(L, EXPLAIN_LAYER);
    luaL_Buffer buffer;
    TextSink sink = pc_begin_text(L, &buffer);
    pc_write_explanation(explanation, &names, &sink);
    luaL_pushresult(&buffer);
}

static void push_metatable_with_sentence(lua_State *L, const Explanation *explanation) {
    lua_createtable(L, 0, 1);
    int metatable = lua_gettop(L);
    push_explanation_text(L, explanation);
    pc_pop_into_tostring(L, metatable);
    lua_settop(L, metatable);
}

static int l_explain(lua_State *L) {
    Call call = call_of(L, "explain");
    const Handle *observer = check_agent_self(call);
    ExplainTask task;
    task.observer = observer->id;
    task.target = check_agent(arg_at(call, EXPLAIN_TARGET, "target"), observer->owner)->id;
    check_not_removed(call, EXPLAIN_OBSERVER, observer);
    lua_settop(L, EXPLAIN_TARGET);
    pc_with_callbacks(call, observer->owner, push_world_of(L, EXPLAIN_OBSERVER), INDEX_OBSTACLES | INDEX_LIGHTS,
                      run_explain, &task);
    push_explained_values(L, &task);

    const Explanation *explanation = &task.explanation;
    lua_createtable(L, 0, 8);
    lua_pushboolean(L, explanation->reason == REASON_VISIBLE);
    lua_setfield(L, -2, "visible");
    lua_pushstring(L, pc_sight_reason_name(explanation->reason));
    lua_setfield(L, -2, "reason");
    set_number_field(L, "distance", explanation->distance);
    set_number_field(L, "angle", explanation->angle);
    set_number_field(L, "strength", explanation->strength);
    set_number_field(L, "light", explanation->light);
    copy_into_field(L, "zone", EXPLAIN_ZONE);
    if (explanation->reason != REASON_VISIBLE) copy_into_field(L, "obstacle", EXPLAIN_OBSTACLE);
    push_metatable_with_sentence(L, explanation);
    lua_setmetatable(L, -2);
    return 1;
}

void pc_open_explain(lua_State *L) {
    static const luaL_Reg agent_methods[] = {{"explain", l_explain}, {NULL, NULL}};
    pc_add_methods(L, &pc_agent_class, agent_methods);
}
