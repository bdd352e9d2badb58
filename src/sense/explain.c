#include "sense/explain.h"

static Finding check_filters(const Agent *observer, const Agent *target) {
    if (!observer->vision) return FINDING_NO_VISION;
    if (!agent_is_active(observer)) return FINDING_OBSERVER_OFF;
    if (!agent_is_active(target)) return FINDING_TARGET_OFF;
    if (observer == target) return FINDING_ITSELF;
    if (!layers_have(&observer->vision->targets, target->layer)) return FINDING_WRONG_LAYER;
    if (!is_of_interest(observer->vision, observer->team, target->layer, target->team)) return FINDING_ALLY;
    return target->visibility == 0 ? FINDING_INVISIBLE : FINDING_VISIBLE;
}

static void note_nearest_zone(const Vision *vision, double distance_squared, bool tracked, Explanation *explanation) {
    for (uint32_t i = 0; i < vision->zone_count; i++) {
        double reach = tracked && i == MAIN_ZONE ? vision->lose_range : vision->zones[i].range;
        bool reaches = zone_reaches(vision, i, distance_squared, tracked);
        bool is_better = explanation->finding == FINDING_OUT_OF_RANGE
                             ? reaches || reach > explanation->reach
                             : reaches && vision->zones[i].fov > vision->zones[explanation->nearest_zone].fov;
        if (!is_better) continue;
        if (reaches) explanation->finding = FINDING_OUTSIDE_FOV;
        explanation->nearest_zone = i;
        explanation->reach = reach;
    }
}

/* No sight point counts: finds how far the best of them got. */
static void explain_geometry(const World *world, const Agent *observer, const Agent *target, Explanation *explanation) {
    const Vision *vision = observer->vision;
    const Obstacle *bodies[2];
    Filter filter = pc_sight_filter(observer, target, bodies);
    Vec3 eye = agent_eye(observer), target_eye = agent_eye(target);
    bool tracked = is_tracking(world, vision, observer->rank, target->rank);
    explanation->finding = FINDING_OUT_OF_RANGE;
    for (uint32_t i = 0; i < pc_sight_point_count(target); i++) {
        Vec3 point = pc_sight_point(world, eye, target, i), offset = v3_sub(point, eye);
        double gain = 0;
        explanation->zone = vision_best_zone(vision, observer->forward, offset, tracked, &gain);
        note_nearest_zone(vision, v3_dot(offset, offset), tracked, explanation);
        if (explanation->zone == PC_NONE) continue;
        explanation->finding = FINDING_BLOCKED;
        explanation->obstacle = pc_scene_blocker(&world->scene, &eye, &point, &filter);
        bool is_beside = target->radius > 0 && i + 2 >= pc_sight_point_count(target);
        if (!explanation->obstacle && is_beside)
            explanation->obstacle = pc_scene_blocker(&world->scene, &target_eye, &point, &filter);
        return;
    }
}

bool pc_explain(World *world, const Host *host, const Agent *observer, const Agent *target, Explanation *explanation) {
    Vec3 offset = v3_sub(agent_eye(target), agent_eye(observer));
    Explanation blank = {check_filters(observer, target),
                         v3_length(offset),
                         pc_angle_between(observer->forward, offset),
                         0,
                         0,
                         0,
                         1,
                         PC_NONE,
                         MAIN_ZONE,
                         -1,
                         NULL};
    *explanation = blank;
    if (explanation->finding != FINDING_VISIBLE) return true;

    Sighting sighting;
    if (!pc_look_at(world, host, observer, target, &sighting)) return false;
    if (sighting.zone == PC_NONE) {
        explain_geometry(world, observer, target, explanation);
        return true;
    }
    if (observer->vision->has_rule)
        explanation->rule_factor = host->rule(host->rays.context, observer, target, &sighting);
    explanation->zone = sighting.zone;
    explanation->exposure = sighting.exposure;
    explanation->gain = sighting.strength / sighting.exposure / target->visibility;
    explanation->strength = sighting.strength * explanation->rule_factor;
    if (explanation->rule_factor != 0) explanation->obstacle = sighting.cover;
    if (explanation->strength > observer->vision->min_strength) return true;
    explanation->finding = explanation->rule_factor == 0 ? FINDING_RULE : FINDING_TOO_FAINT;

    return true;
}
