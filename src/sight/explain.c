#include "sight/explain.h"

#include "scene/raycast.h"
#include "sight/observer_classes.h"
#include "sight/sight_points.h"

static SightReason check_filters(const Agent *observer, const Agent *target) {
    if (!observer->vision) return REASON_NO_VISION;
    if (!agent_is_active(observer)) return REASON_OBSERVER_DISABLED;
    if (!agent_is_active(target)) return target->removed ? REASON_TARGET_REMOVED : REASON_TARGET_DISABLED;
    if (observer == target) return REASON_ITSELF;
    if (!layers_have(&observer->vision->targets, target->layer)) return REASON_WRONG_LAYER;
    if (!looks_for(observer, target)) return REASON_ALLY;
    return target->visibility == 0 ? REASON_INVISIBLE : REASON_VISIBLE;
}

/* The zone that holds a point of the target, or PC_NONE. */
static uint32_t zone_of_point(const SightQuery *query, const Agent *observer, const Agent *target, const Vec3 *point) {
    const Agent *observers[MAX_DOUBLES];
    const Vec3 *points[MAX_DOUBLES];
    double gains[MAX_DOUBLES], zones[MAX_DOUBLES];
    for (int i = 0; i < MAX_DOUBLES; i++) {
        observers[i] = observer;
        points[i] = point;
    }
    const ZoneQuery one = {observers, points, &target, query->agents, query->contacts, gains, zones};
    pc_find_zones(&one, 0, 1);
    return gains[0] == NO_GAIN ? PC_NONE : (uint32_t)zones[0];
}

static void note_nearest_zone(const Vision *vision, double distance_squared, bool is_tracked,
                              Explanation *explanation) {
    for (uint32_t i = 0; i < vision->zone_count; i++) {
        Zone zone = vision->zones[i];
        if (is_tracked && i == MAIN_ZONE) {
            zone.range = vision->lose_range;
            zone.range_squared = vision->lose_range_squared;
        }
        bool reaches = distance_squared <= zone.range_squared;
        bool is_better = explanation->reason == REASON_OUT_OF_RANGE ? reaches || zone.range > explanation->nearest.range
                                                                    : reaches && zone.fov > explanation->nearest.fov;
        if (!is_better) continue;
        if (reaches) explanation->reason = REASON_OUTSIDE_FOV;
        explanation->nearest_zone = i;
        explanation->nearest = zone;
    }
}

/* No sight point counts, so this finds how far the best of them got. */
static void explain_geometry(const SightQuery *query, const Agent *observer, const Agent *target,
                             Explanation *explanation) {
    ObstacleId bodies[2];
    Filter filter = pc_sight_filter(query->scene, observer, target, bodies);
    bool is_tracked = pc_contacts_have(query->contacts, row_of(query->agents, observer), row_of(query->agents, target));
    Vec3 sides[2];
    pc_find_side_points(target, &observer->eye, query->scene->axes, sides);
    explanation->reason = REASON_OUT_OF_RANGE;
    explanation->nearest.range = -1;
    for (uint32_t i = 0, own = own_point_count(target); i < sight_point_count(target); i++) {
        const Vec3 *point = i < own ? &own_points(target)[i] : &sides[i - own];
        Vec3 offset = v3_sub(*point, observer->eye);
        explanation->zone = zone_of_point(query, observer, target, point);
        note_nearest_zone(observer->vision, v3_dot(offset, offset), is_tracked, explanation);
        if (explanation->zone == PC_NONE) continue;
        const Obstacle *blocker = pc_scene_blocker(query->scene, &observer->eye, point, &filter);
        if (!blocker && i >= own) blocker = pc_scene_blocker(query->scene, &target->eye, point, &filter);
        explanation->reason = REASON_BLOCKED;
        explanation->obstacle = obstacle_id(blocker);
        return;
    }
}

bool pc_explain(const SightQuery *query, const Agent *observer, const Agent *target, Explanation *explanation) {
    PC_ZERO(*explanation);
    explanation->reason = check_filters(observer, target);
    explanation->forward = observer->forward;
    explanation->offset = v3_sub(target->eye, observer->eye);
    explanation->distance = v3_length(explanation->offset);
    explanation->angle = pc_angle_between(observer->forward, explanation->offset);
    explanation->visibility = target->visibility;
    explanation->rule_factor = 1;
    explanation->zone = PC_NONE;
    if (explanation->reason != REASON_VISIBLE) return true;

    uint32_t observer_row = row_of(query->agents, observer), target_row = row_of(query->agents, target);
    explanation->min_strength = observer->vision->min_strength;
    if (!pc_look_at(query, &observer_row, &target_row, 1, true)) return false;
    if (query->narrow_phase->looks.count == 0) {
        explain_geometry(query, observer, target, explanation);
        return true;
    }
    const Look *look = &query->narrow_phase->looks.at[0];
    const Sighting sighting = pc_sighting_of(query, look);
    explanation->rule_factor = pc_rule_factor(query, look);
    explanation->zone = sighting.zone;
    explanation->exposure = sighting.exposure;
    explanation->gain = sighting.strength / sighting.exposure / target->visibility;
    explanation->strength = sighting.strength * explanation->rule_factor;
    if (explanation->rule_factor != 0) explanation->obstacle = sighting.cover;
    if (explanation->strength > explanation->min_strength) return true;
    explanation->reason = explanation->rule_factor == 0 ? REASON_RULE : REASON_TOO_FAINT;
    return true;
}
