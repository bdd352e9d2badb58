/* world:check, which lists likely mistakes as sentences. */
#include "bind/callbacks.h"
#include "bind/handle.h"
#include "bind/module.h"
#include "bind/names.h"

/* Leaves other values on the stack, below the sentence. */
static void push_diagnosis_text(lua_State *L, int world, const Diagnosis *diagnosis) {
    push_handle(L, world, WORLD_AGENTS, diagnosis->agent);
    const char *agent = pc_push_title(L, lua_gettop(L));
    if (diagnosis->obstacle.index == NO_INDEX) {
        pc_push_layer(L, diagnosis->layer);
    } else {
        push_handle(L, world, WORLD_OBSTACLES, diagnosis->obstacle);
        pc_push_title(L, lua_gettop(L));
    }
    const char *culprit = lua_tostring(L, -1);
    luaL_Buffer buffer;
    TextSink sink = pc_begin_text(L, &buffer);
    pc_write_diagnosis(diagnosis, agent, culprit, &sink);
    luaL_pushresult(&buffer);
}

/* It calls no callback. The scope is there so that no finalizer can change the world, or use the context that holds the
 * diagnoses, while the sentences are made. */
static void push_diagnoses(CallbackScope *scope, void *task) {
    (void)task;
    lua_State *L = scope->call.L;
    DiagnosisList diagnoses;
    check_status(scope->call, pc_world_diagnose(scope->owner->core, scope_context(scope), &diagnoses));
    lua_createtable(L, (int)diagnoses.count, 0);
    for (int i = 0, list = lua_gettop(L); i < (int)diagnoses.count; i++, lua_settop(L, list)) {
        push_diagnosis_text(L, scope->world, &diagnoses.at[i]);
        lua_rawseti(L, list, i + 1);
    }
    scope->result_count = 1;
}

static int l_check(lua_State *L) {
    Call call = call_of(L, "check");
    pc_with_callbacks(call, check_world(call), 1, INDEX_OBSTACLES, push_diagnoses, NULL);
    return 1;
}

void pc_open_diagnose(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"check", l_check}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
