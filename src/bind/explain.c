/* agent:explain, and its sentence. */
#include "sense/explain.h"

#include "bind/agent.h"
#include "bind/guard.h"
#include "bind/module.h"
#include "bind/names.h"
#include "bind/obstacle.h"
#include "bind/profile.h"

/* Stack indices. All that the sentence names is put here before any of it is made. */
enum { OBSERVER = 1, TARGET, OWN_WORLD, OBSTACLE, ZONE_NAME, NEAREST_ZONE_NAME };

typedef struct ExplainTask {
    const Agent *observer, *target;
    Explanation explanation;
    Zone nearest_zone;
    double min_strength;
} ExplainTask;

static void explain_look(Guarded *guarded, void *memory) {
    ExplainTask *task = (ExplainTask *)memory;
    check_memory(guarded->call,
                 pc_explain(&guarded->owner->world, &guarded->host, task->observer, task->target, &task->explanation));
}

static const char *short_number(lua_State *L, double number) { return pc_push_rounded_text(L, number, 5); }

static const char *push_angles(lua_State *L, const ExplainTask *task) {
    const Zone *zone = &task->nearest_zone;
    const char *name = lua_tostring(L, NEAREST_ZONE_NAME);
    double angle = task->explanation.angle;
    Vec3 forward = task->observer->forward, offset = v3_sub(agent_eye(task->target), agent_eye(task->observer));
    double rise = slope_of(forward) - slope_of(offset),
           aside = fabs(axes_bearing(AXES_SCREEN, v3_xy(forward), v3_xy(offset)));
    if (zone->vertical_fov < 0 && aside <= zone->fov / 2 && rise != 0) {
        return lua_pushfstring(L,
                               "it is %s degrees from straight ahead, being so far %s the eye, and zone \"%s\" covers "
                               "only %s in any direction (fov %s, with no vertical_fov)",
                               short_number(L, angle), rise > 0 ? "above" : "below", name,
                               short_number(L, zone->fov / 2), short_number(L, zone->fov));
    }
    if (zone->vertical_fov >= 0) {
        if (fabs(rise) > zone->vertical_fov / 2) {
            return lua_pushfstring(
                L, "it is %s degrees %s straight ahead, and zone \"%s\" covers only %s up and down (vertical_fov %s)",
                short_number(L, fabs(rise)), rise > 0 ? "above" : "below", name,
                short_number(L, zone->vertical_fov / 2), short_number(L, zone->vertical_fov));
        }
        angle = aside;
    }
    return lua_pushfstring(L,
                           "it is %s degrees from straight ahead, and zone \"%s\" covers only %s to each side (fov %s)",
                           short_number(L, angle), name, short_number(L, zone->fov / 2), short_number(L, zone->fov));
}

/* The strength, and whatever has lowered it. */
static const char *push_strength(lua_State *L, const ExplainTask *task) {
    const Explanation *explanation = &task->explanation;
    const char *const names[] = {"gain there", "exposure", "visibility", "rule"};
    const double factors[] = {explanation->gain, explanation->exposure, task->target->visibility,
                              explanation->rule_factor};
    const char *product = "";
    for (int i = 0; i < 4; i++) {
        if (fabs(factors[i] - 1) > 1e-9)
            product = lua_pushfstring(L, "%s%s%s %s", product, *product ? " x " : " (", names[i],
                                      short_number(L, factors[i]));
    }
    const char *cover =
        explanation->obstacle ? lua_pushfstring(L, ", through %s", pc_push_obstacle_title(L, OBSTACLE)) : "";
    return lua_pushfstring(L, "it is %s away in zone \"%s\"%s, at strength %s%s%s",
                           short_number(L, explanation->distance), lua_tostring(L, ZONE_NAME), cover,
                           short_number(L, explanation->strength), product, *product ? ")" : "");
}

static const char *push_cause(lua_State *L, const ExplainTask *task) {
    const Explanation *explanation = &task->explanation;
    switch (explanation->finding) {
    case FINDING_NO_VISION: return "it has no vision";
    case FINDING_OBSERVER_OFF: return "it is disabled";
    case FINDING_TARGET_OFF: return task->target->removed ? "the target has been removed" : "the target is disabled";
    case FINDING_ITSELF: return "an agent never looks at itself";
    case FINDING_ALLY:
        pc_push_team(L, OWN_WORLD, task->observer->team);
        return lua_pushfstring(L, "both are in team \"%s\", and its vision does not have allies = true",
                               lua_tostring(L, -1));
    case FINDING_WRONG_LAYER:
        pc_push_layer(L, task->target->layer);
        return lua_pushfstring(L, "the target's layer \"%s\" is not among the targets of its vision",
                               lua_tostring(L, -1));
    case FINDING_INVISIBLE: return "the target's visibility is 0";
    case FINDING_OUT_OF_RANGE:
        return lua_pushfstring(L, "it is %s away, and the longest range, that of zone \"%s\", is %s",
                               short_number(L, explanation->distance), lua_tostring(L, NEAREST_ZONE_NAME),
                               short_number(L, explanation->reach));
    case FINDING_OUTSIDE_FOV: return push_angles(L, task);
    case FINDING_BLOCKED:
        return lua_pushfstring(L, "it is %s away in zone \"%s\", but %s is in the way",
                               short_number(L, explanation->distance), lua_tostring(L, ZONE_NAME),
                               explanation->obstacle ? pc_push_obstacle_title(L, OBSTACLE)
                                                     : "something that the game's raycast hit");
    case FINDING_RULE:
        return lua_pushfstring(L, "it is in clear view, %s away in zone \"%s\", but the rule of its vision gives 0",
                               short_number(L, explanation->distance), lua_tostring(L, ZONE_NAME));
    case FINDING_TOO_FAINT:
        return lua_pushfstring(L, "%s, and only a strength above min_strength %s is seen", push_strength(L, task),
                               short_number(L, task->min_strength));
    default: return push_strength(L, task);
    }
}

static int l_sentence(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    return 1;
}

static void push_metatable_with_sentence(lua_State *L, const ExplainTask *task) {
    luaL_checkstack(L, 32, NULL);
    lua_createtable(L, 0, 1);
    int metatable = lua_gettop(L);
    lua_pushfstring(L, "%s %s %s: %s.", pc_push_agent_title(L, OBSERVER),
                    task->explanation.finding == FINDING_VISIBLE ? "sees" : "does not see",
                    pc_push_agent_title(L, TARGET), push_cause(L, task));
    lua_pushcclosure(L, l_sentence, 1);
    lua_setfield(L, metatable, "__tostring");
    lua_settop(L, metatable);
}

static void push_names(lua_State *L, ExplainTask *task) {
    const Explanation *explanation = &task->explanation;
    const Vision *vision = task->observer->vision;
    pc_push_obstacle(L, OWN_WORLD, explanation->obstacle);
    if (vision) {
        push_ref(L, OBSERVER, AGENT_VISION);
        pc_push_profile_name(L, ZONE_NAME, explanation->zone == PC_NONE ? vision->zone_count : explanation->zone);
        pc_push_profile_name(L, ZONE_NAME, explanation->nearest_zone);
        lua_remove(L, ZONE_NAME);
        task->nearest_zone = vision->zones[explanation->nearest_zone];
        task->min_strength = vision->min_strength;
    }
    lua_settop(L, NEAREST_ZONE_NAME);
}

int pc_l_explain(lua_State *L) {
    static const char *const reasons[] = {"filtered", "invisible", "out_of_range", "outside_fov",
                                          "blocked",  "rule",      "too_faint",    "visible"};
    Call call = call_of(L, "explain");
    const AgentObject *object = check_agent_self(call);
    ExplainTask task;
    PC_ZERO(task);
    task.observer = &object->agent;
    task.target = pc_check_agent(arg_at(call, TARGET, "target"), object->owner);
    pc_check_present(call, OBSERVER, object);
    lua_settop(L, TARGET);
    pc_guard(call, object->owner, push_world_of(L, OBSERVER), explain_look, &task);
    push_names(L, &task);

    const Explanation *explanation = &task.explanation;
    lua_createtable(L, 0, 7);
    lua_pushboolean(L, explanation->finding == FINDING_VISIBLE);
    lua_setfield(L, -2, "visible");
    lua_pushstring(
        L, reasons[explanation->finding < FINDING_INVISIBLE ? 0 : explanation->finding - FINDING_INVISIBLE + 1]);
    lua_setfield(L, -2, "reason");
    set_number_field(L, "distance", explanation->distance);
    set_number_field(L, "angle", explanation->angle);
    set_number_field(L, "strength", explanation->strength);
    copy_into_field(L, "zone", ZONE_NAME);
    if (explanation->finding != FINDING_VISIBLE) copy_into_field(L, "obstacle", OBSTACLE);
    push_metatable_with_sentence(L, &task);
    lua_setmetatable(L, -2);
    return 1;
}
