/* world:check, which lists likely mistakes as sentences. */
#include "bind/callbacks.h"
#include "bind/handle.h"
#include "bind/fog.h"
#include "bind/module.h"
#include "bind/names.h"

static bool is_about_fog(const Diagnosis *diagnosis) {
    return diagnosis->agent.index == NO_INDEX && diagnosis->light.index == NO_INDEX;
}

/* Pushes the name of a diagnosis's team, obstacle or layer. This and the next may leave other values below theirs. */
static const char *push_culprit(lua_State *L, int world, const Diagnosis *diagnosis) {
    if (diagnosis->problem == PROBLEM_LIGHT_IN_DAYLIGHT) return "";
    if (is_about_fog(diagnosis)) {
        pc_push_team(L, world, diagnosis->team);
        if (lua_type(L, -1) == LUA_TSTRING) return lua_pushfstring(L, "\"%s\"", lua_tostring(L, -1));
        return pc_push_description(L, lua_gettop(L));
    }
    if (diagnosis->obstacle.index == NO_INDEX) {
        pc_push_layer(L, diagnosis->layer);
        return lua_tostring(L, -1);
    }
    push_handle(L, world, WORLD_OBSTACLES, diagnosis->obstacle);
    return pc_push_title(L, lua_gettop(L));
}

static void push_diagnosis_text(lua_State *L, int world, const Diagnosis *diagnosis) {
    push_handle(L, world, WORLD_AGENTS, diagnosis->agent);
    if (diagnosis->light.index != NO_INDEX) push_handle(L, world, WORLD_LIGHTS, diagnosis->light);
    const char *subject = is_about_fog(diagnosis) ? "a fog" : pc_push_title(L, lua_gettop(L));
    const char *culprit = push_culprit(L, world, diagnosis);
    luaL_Buffer buffer;
    TextSink sink = pc_begin_text(L, &buffer);
    pc_write_diagnosis(diagnosis, subject, culprit, &sink);
    luaL_pushresult(&buffer);
}

/* The fog is the key that lua_next has just given. */
static const FogObject *next_fog(lua_State *L) { return (const FogObject *)lua_touserdata(L, -2); }

/* Lists the teams of each fog in a userdata, which is left on the stack. Making that may collect fogs or make new ones.
 */
static const uint32_t *push_fog_teams(lua_State *L, int world, uint32_t *count) {
    push_ref(L, world, WORLD_FOGS);
    int fogs = lua_gettop(L);
    uint32_t room = 0;
    for (lua_pushnil(L); lua_next(L, fogs); lua_pop(L, 1)) room += next_fog(L)->fog.def.team_count;
    uint32_t *teams = (uint32_t *)new_userdata(L, room * sizeof(uint32_t), 0);
    *count = 0;
    for (lua_pushnil(L); lua_next(L, fogs); lua_pop(L, 1)) {
        if (next_fog(L)->is_finalized) continue;
        const FogDef *def = &next_fog(L)->fog.def;
        for (uint32_t i = 0; i < def->team_count && *count < room; i++) teams[(*count)++] = def->teams[i];
    }
    return teams;
}

/* It calls no callback. The scope is there so that no finalizer can change the world, or use the context that holds the
 * diagnoses, while the sentences are made. */
static void push_diagnoses(CallbackScope *scope, void *task) {
    (void)task;
    lua_State *L = scope->call.L;
    uint32_t fog_count = 0;
    const uint32_t *fog_teams = push_fog_teams(L, scope->world, &fog_count);
    DiagnosisList diagnoses;
    check_status(scope->call,
                 pc_world_diagnose(scope->owner->core, scope_context(scope), fog_teams, fog_count, &diagnoses));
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
