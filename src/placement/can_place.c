#include "placement/can_place.h"

#include "placement/overlap.h"

/* Corners and the middles of sides, in turn. */
static Vec2 probe_offset(const Footprint *footprint, int index) {
    static const Vec2 ring[PROBE_COUNT] = {{-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}};
    double inward = footprint->is_round && index % 2 == 0 ? 0.70710678118654752 : 1;
    return v2_rotate(v2(ring[index].x * footprint->half.x * inward, ring[index].y * footprint->half.y * inward),
                     footprint->turn);
}

static void ask_game_for_ground(const UserRaycast *host, const PlacementDef *plan, Probe *probe) {
    Vec3 down = v3(0, 0, -1);
    Hit hit;
    if (!host->cast(host->context, v2_at_height(probe->at, plan->level + plan->reach), down, 2 * plan->reach, NULL,
                    NULL, &hit) ||
        hit.distance > with_tolerance(2 * plan->reach)) {
        return;
    }
    Ground ground = {{plan->level + plan->reach - hit.distance, normal_facing(hit.normal, down)}, NULL};
    if (!probe->hit || ground.surface.height > probe->ground.surface.height) probe->ground = ground;
    probe->hit = true;
}

static void probe_site(const UserRaycast *host, const ObstacleList *obstacles, const PlacementDef *plan,
                       const Footprint *judged, bool is_flat, Probe *probes, GroundStats *site) {
    /* A probe on a seam takes the face under the building, not the one beside it. */
    double inset = minimum(16 * PC_SURFACE_EPSILON * box2_max_abs(footprint_bounds(judged)) /
                               minimum(judged->half.x, judged->half.y),
                           1e-3);
    for (int i = 0; i < PROBE_COUNT; i++) {
        Probe *probe = &probes[i];
        Vec2 offset = probe_offset(judged, i), inner = v2_mul_add(judged->centre, offset, 1 - inset);
        Ground flat = {{plan->level, {0, 0, 1}}, NULL};
        probe->at = v2_add(judged->centre, offset);
        probe->ground = flat;
        probe->hit = is_flat || pc_ground_at(obstacles, &plan->ground, inner, &probe->ground);
        Surface *surface = &probe->ground.surface;
        surface->height += v2_dot(surface_gradient(surface), v2_sub(probe->at, inner));
        if (host->cast) ask_game_for_ground(host, plan, probe);
        if (!probe->hit) {
            site_note_gap(site, probe->at);
            continue;
        }
        GroundPoint spot = {v2_at_height(probe->at, surface->height), probe->ground.obstacle};
        Vec2 gradient = surface_gradient(surface);
        site_note_slope(site, spot, v2_dot(gradient, gradient), 1);
        site_note_height(site, spot);
    }
}

static bool find_collision(const ObstacleList *obstacles, const PlacementDef *plan, const GroundStats *site,
                           PlacementResult *verdict) {
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        Vec2 where;
        if (layers_have(&plan->ground.layers, obstacle->layer) || !filter_accepts(&plan->blocking, obstacle) ||
            !pc_building_overlaps(&plan->footprint, site->lowest.point.z, site->highest.point.z + plan->height,
                                  obstacle_shape(obstacle), &where)) {
            continue;
        }
        verdict->spot.point = v2_at_height(where, verdict->height);
        verdict->spot.obstacle = obstacle;
        return true;
    }
    return false;
}

static PlacementFailure find_refusal(const ObstacleList *obstacles, const PlacementDef *plan, const GroundStats *site,
                                     PlacementResult *verdict) {
    if (site->has_gap) {
        verdict->spot.point = v2_at_height(site->gap, plan->level);
        return PLACEMENT_NO_GROUND;
    }
    if (find_collision(obstacles, plan, site, verdict)) return PLACEMENT_COLLISION;
    double rounding = PC_RATIO_EPSILON * maximum(fabs(site->lowest.point.z), fabs(site->highest.point.z));
    bool too_steep = verdict->slope > plan->max_slope + PC_ANGLE_EPSILON;
    if (!too_steep && verdict->step <= with_tolerance(plan->max_step) + rounding) return PLACEMENT_OK;
    verdict->spot = too_steep ? site->steepest : site->highest;
    return too_steep ? PLACEMENT_SLOPE : PLACEMENT_STEP;
}

bool pc_can_place(Scene *scene, const UserRaycast *host, PlacementScratch *scratch, const PlacementDef *plan,
                  PlacementResult *verdict) {
    Footprint judged = footprint_grown(plan->footprint, plan->margin);
    bool is_flat = !host->cast && scene->surface_count == 0 && !pc_scene_has_layer(scene, &plan->ground.layers);
    GroundStats site;
    site_clear(&site);
    if (!pc_list_obstacles(scene, footprint_bounds(&judged), &scratch->obstacles)) return false;
    if (plan->by_probes || is_flat) {
        probe_site(host, &scratch->obstacles, plan, &judged, is_flat, verdict->probes, &site);
    } else if (!pc_survey_site(scratch, scene->allocator, &plan->ground, &judged, &site)) {
        return false;
    }

    bool has_ground = site.weight > 0;
    if (!has_ground) site_note_gap(&site, judged.centre);
    verdict->slope = has_ground ? pc_atan2(sqrt(minimum(site.gradient_squared, 1e300)), 1) : 0;
    verdict->step = has_ground ? site.highest.point.z - site.lowest.point.z : 0;
    verdict->height = has_ground
                          ? clamped(site.weighted_height / site.weight, site.lowest.point.z, site.highest.point.z)
                          : plan->level;
    verdict->spot.obstacle = NULL;
    verdict->refusal = find_refusal(&scratch->obstacles, plan, &site, verdict);
    return true;
}
