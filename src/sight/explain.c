#include "sight/explain.h"

#include "scene/crossings.h"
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

static bool has_contact(const SightQuery *query, const Agent *observer, const Agent *target) {
    return pc_contacts_have(query->seen.contacts, row_of(query->agents, observer), row_of(query->agents, target));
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
    const ZoneQuery one = {observers, points, NULL, &target, query->agents, &query->seen, gains, zones};
    pc_find_zones(&one, 0, 1);
    return gains[0] == NO_GAIN ? PC_NONE : (uint32_t)zones[0];
}

static JudgedPoint judged_point(const Agent *observer, const Agent *target, Vec3 point) {
    Vec3 offset = v3_sub(point, observer->eye);
    const bool is_on_ground = observer->vision && observer->vision->ignore_height && offset.z != 0;
    JudgedPoint judged = {offset, is_on_ground ? v2_length(v3_xy(offset)) : v3_length(offset),
                          pc_angle_between(observer->forward, offset), v3_equal(point, target->eye), is_on_ground};
    return judged;
}

/* Whether a point misses a zone by less than the pair noted so far. A zone that reaches it beats any that does not. */
static bool is_nearer_miss(const Explanation *explanation, const Zone *zone, const JudgedPoint *point, bool reaches) {
    const Zone *noted = &explanation->nearest;
    if (reaches != (explanation->reason == REASON_OUTSIDE_FOV)) return reaches;
    if (reaches) return zone->fov != noted->fov ? zone->fov > noted->fov : point->angle < explanation->judged.angle;
    return zone->range != noted->range ? zone->range > noted->range : point->distance < explanation->judged.distance;
}

static void note_nearest_zone(const Vision *vision, uint32_t layer, const JudgedPoint *point, bool was_seen,
                              Explanation *explanation) {
    for (uint32_t i = 0; i < vision->zone_count; i++) {
        Zone zone = vision->zones[i];
        if (!layers_have(&zone.targets, layer)) continue;
        PC_ZERO(zone.targets); /* an explanation points to nothing */
        if (was_seen && i == MAIN_ZONE) {
            zone.range = vision->lose_range;
            zone.range_squared = vision->lose_range_squared;
        }
        bool reaches = squared_range_to(vision, point->offset) <= zone.range_squared;
        if (!is_nearer_miss(explanation, &zone, point, reaches)) continue;
        if (reaches) explanation->reason = REASON_OUTSIDE_FOV;
        explanation->nearest_zone = i;
        explanation->nearest = zone;
        explanation->judged = *point;
    }
}

/* The obstacle between a target's eye and its side point that is nearest to the eye. One-way walls are judged from the
 * point inward, as the narrow phase does. */
static const Obstacle *side_point_blocker(const Scene *scene, const Agent *target, const Vec3 *point,
                                          const Filter *filter) {
    const Obstacle *blocker = pc_scene_blocker(scene, &target->eye, point, filter);
    return blocker && !is_one_way(blocker) ? blocker : pc_scene_blocker(scene, point, &target->eye, filter);
}

/* No sight point counts, so this finds how far the best of them got. */
static void explain_geometry(const SightQuery *query, const Agent *observer, const Agent *target,
                             Explanation *explanation) {
    ObstacleId bodies[2];
    Filter filter = pc_sight_filter(query->scene, query->agents, observer, target, bodies);
    bool was_seen = has_contact(query, observer, target);
    Vec3 sides[2];
    pc_find_side_points(target, &observer->eye, query->scene->axes, sides);
    explanation->reason = REASON_OUT_OF_RANGE;
    explanation->nearest.range = -1;
    for (uint32_t i = 0, own = own_point_count(target); i < sight_point_count(target); i++) {
        const Vec3 *point = i < own ? &own_points(target)[i] : &sides[i - own];
        JudgedPoint judged = judged_point(observer, target, *point);
        explanation->zone = zone_of_point(query, observer, target, point);
        note_nearest_zone(observer->vision, target->layer, &judged, was_seen, explanation);
        if (explanation->zone == PC_NONE) continue;
        const Obstacle *blocker = pc_scene_blocker(query->scene, &observer->eye, point, &filter);
        if (!blocker && i >= own) blocker = side_point_blocker(query->scene, target, point, &filter);
        explanation->reason = REASON_BLOCKED;
        explanation->judged = judged;
        explanation->obstacle = obstacle_id(blocker);
        return;
    }
}

/* Counts the obstacles that dim any of the points that count. False when memory runs out. */
static bool count_cover(const SightQuery *query, const Look *look, uint32_t *count) {
    NarrowPhase *phase = query->narrow_phase;
    SceneScratch *scratch = query->scene_scratch;
    ObstacleId bodies[2];
    Filter filter = pc_sight_filter(query->scene, query->agents, look->observer, look->target, bodies);
    filter.opacity = SEE_THROUGH_ONLY;
    phase->covers.count = 0;
    for (uint32_t i = 0; i < phase->points.count; i++) {
        if (!pc_scene_find_crossings(query->scene, scratch, &look->observer->eye, &phase->points.at[i].point, &filter))
            return false;
        for (uint32_t j = 0; j < scratch->crossings.count; j++) {
            const Obstacle *cover = scratch->crossings.at[j].obstacle;
            if (cover->opacity > 0 && !ARRAY_PUSH(scratch->allocator, phase->covers, sort_item(0, cover->serial, NULL)))
                return false;
        }
    }
    const SortItem *covers = phase->covers.at;
    sort_items(phase->covers.at, phase->covers.count);
    *count = 0;
    for (uint32_t i = 0; i < phase->covers.count; i++) *count += i == 0 || covers[i].serial != covers[i - 1].serial;
    return true;
}

/* Splits a look's strength into gain and cover, and judges the nearest point that counts in its zone. False when memory
 * runs out. */
static bool explain_counted_points(const SightQuery *query, const Look *look, Explanation *explanation) {
    const NarrowPhase *phase = query->narrow_phase;
    double gains = 0;
    explanation->judged.distance = HUGE_VAL;
    for (uint32_t i = 0; i < phase->points.count; i++) {
        const CountedPoint *counted = &phase->points.at[i];
        JudgedPoint judged = judged_point(look->observer, look->target, counted->point);
        if (counted->zone == look->zone && judged.distance < explanation->judged.distance) explanation->judged = judged;
        gains += counted->gain;
    }
    double undimmed = gains / sight_point_count(look->target) * look->target->visibility;
    explanation->gain = gains / look->counted;
    explanation->cover = undimmed > 0 ? look->strength / undimmed : 1;
    return look->cover == NO_INDEX || count_cover(query, look, &explanation->cover_count);
}

/* Tells a target that is too dark from one that would be too faint in any light. False when memory runs out. */
static bool check_darkness(const SightQuery *query, const Agent *observer, const Agent *target,
                           Explanation *explanation) {
    const uint32_t observer_row = row_of(query->agents, observer), target_row = row_of(query->agents, target);
    SightQuery in_full_light = *query;
    in_full_light.has_darkness = false;
    if (!pc_look_at(&in_full_light, &observer_row, &target_row, 1, false)) return false;
    const NarrowPhase *phase = query->narrow_phase;
    if (phase->looks.count > 0 &&
        strength_after_rule(phase->looks.at[0].strength, explanation->rule_factor) > explanation->min_strength)
        explanation->reason = REASON_TOO_DARK;
    return true;
}

bool pc_explain(const SightQuery *query, const Agent *observer, const Agent *target, Explanation *explanation) {
    PC_ZERO(*explanation);
    explanation->reason = check_filters(observer, target);
    explanation->forward = observer->forward;
    explanation->judged = judged_point(observer, target, target->eye);
    explanation->distance = v3_length(explanation->judged.offset);
    explanation->has_zone_targets = observer->vision && observer->vision->has_zone_targets;
    explanation->angle = explanation->judged.angle;
    explanation->visibility = target->visibility;
    explanation->rule_factor = 1;
    explanation->zone = PC_NONE;
    const LightingQuery lighting = lighting_query(query);
    if (!pc_light_at(&query->narrow_phase->light, &lighting, target, NULL, &explanation->light)) return false;
    if (explanation->reason != REASON_VISIBLE) return true;

    const Vision *vision = observer->vision;
    explanation->uses_lose_strength =
        vision->lose_strength < vision->min_strength && has_contact(query, observer, target);
    explanation->min_strength = explanation->uses_lose_strength ? vision->lose_strength : vision->min_strength;
    if (!pc_look_closely(query, observer, target)) return false;
    if (query->narrow_phase->looks.count == 0) {
        explain_geometry(query, observer, target, explanation);
        return true;
    }
    const Look *look = &query->narrow_phase->looks.at[0];
    const Sighting sighting = pc_sighting_of(query, look);
    if (!explain_counted_points(query, look, explanation)) return false;
    explanation->rule_factor = pc_rule_factor(query, look);
    explanation->zone = sighting.zone;
    explanation->exposure = sighting.exposure;
    explanation->strength = strength_after_rule(sighting.strength, explanation->rule_factor);
    if (explanation->rule_factor != 0) explanation->obstacle = sighting.cover;
    if (explanation->strength > explanation->min_strength) return true;
    explanation->reason = explanation->rule_factor == 0 ? REASON_RULE : REASON_TOO_FAINT;
    return explanation->reason == REASON_RULE || !query->has_darkness ||
           check_darkness(query, observer, target, explanation);
}
