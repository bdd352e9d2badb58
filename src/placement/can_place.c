#include "placement/can_place.h"

#include "placement/cliffs.h"
#include "placement/ground_subdivide.h"
#include "placement/ground_terrain.h"
#include "placement/overlap.h"

/* A probe's offset from the centre. Probes go around the outline, alternating corners and midpoints of sides. On a disc
 * the corners are pulled in to the rim. */
static Vec2 probe_offset(const Footprint *footprint, int index) {
    PC_ASSERT(index >= 0 && index < PROBE_COUNT);
    static const Vec2 ring[PROBE_COUNT] = {{-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}};
    double inward = footprint->is_round && index % 2 == 0 ? 0.70710678118654752 : 1;
    return v2_rotate(v2(ring[index].x * footprint->half.x * inward, ring[index].y * footprint->half.y * inward),
                     footprint->rotation);
}

/* Casts the game's own ray down through a probe, and keeps the hit if it is higher than the ground found so far. */
static void probe_user_ground(const UserRaycast *user_raycast, const PlacementDef *def, Probe *probe) {
    PC_ASSERT(user_raycast->cast);
    Vec3 down = v3(0, 0, -1);
    Hit hit;
    if (!user_raycast->cast(user_raycast->user, v2_at_height(probe->at, def->level + def->reach), down, 2 * def->reach,
                            no_id(), no_id(), &hit) ||
        hit.distance > with_tolerance(2 * def->reach)) {
        return;
    }
    Ground ground = {{def->level + def->reach - hit.distance, normal_facing(hit.normal, down)}, no_id()};
    if (!probe->hit || ground.surface.height > probe->ground.surface.height) probe->ground = ground;
    probe->hit = true;
}

static void probe_ground(const UserRaycast *user_raycast, const ObstacleList *obstacles, const PlacementDef *def,
                         const Footprint *padded, bool is_flat, Probe *probes, GroundStats *stats) {
    /* Sample slightly inside the outline, so that a probe on an edge takes the face under the building, not the one
     * beside it. */
    double inset = minimum(16 * PC_SURFACE_EPSILON * box2_max_abs(footprint_bounds(padded)) /
                               minimum(padded->half.x, padded->half.y),
                           1e-3);
    for (int i = 0; i < PROBE_COUNT; i++) {
        Probe *probe = &probes[i];
        Vec2 offset = probe_offset(padded, i), inner = v2_mul_add(padded->centre, offset, 1 - inset);
        Ground flat = {{def->level, {0, 0, 1}}, no_id()};
        probe->at = v2_add(padded->centre, offset);
        probe->ground = flat;
        probe->hit = is_flat || pc_ground_at(obstacles, &def->ground, inner, &probe->ground);
        Surface *surface = &probe->ground.surface;
        surface->height += v2_dot(surface_gradient(surface), v2_sub(probe->at, inner));
        if (user_raycast->cast) probe_user_ground(user_raycast, def, probe);
        if (!probe->hit) {
            ground_stats_add_gap(stats, probe->at);
            continue;
        }
        GroundPoint sample = {v2_at_height(probe->at, surface->height), probe->ground.obstacle};
        Vec2 gradient = surface_gradient(surface);
        ground_stats_add_slope(stats, sample, v2_dot(gradient, gradient), 1);
        ground_stats_add_height(stats, sample);
    }
}

/* Measures the whole top surface under a footprint. False when memory runs out. */
static bool measure_ground(PlacementScratch *scratch, Allocator *allocator, const Filter *ground,
                           const Footprint *footprint, GroundStats *stats) {
    double tolerance = 4 * PC_SURFACE_EPSILON * box2_max_abs(footprint_bounds(footprint));
    GroundQuery query = {footprint, &scratch->obstacles, ground, tolerance, stats};
    if (pc_measure_lone_terrain(&query)) return true;
    if (!pc_measure_by_subdivision(&query, scratch, allocator)) return false;
    pc_measure_cliffs(&query);
    return true;
}

/* Finds the oldest obstacle that overlaps the building and is not on a ground layer. */
static bool find_collision(const ObstacleList *obstacles, const PlacementDef *def, const GroundStats *stats,
                           PlacementResult *result) {
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        Vec2 where;
        if (layers_have(&def->ground.layers, obstacle->layer) || !filter_accepts(&def->blocking, obstacle) ||
            !pc_building_overlaps(&def->footprint, stats->lowest.point.z, stats->highest.point.z + def->height,
                                  obstacle_shape(obstacle), &where)) {
            continue;
        }
        result->point = v2_at_height(where, result->height);
        result->obstacle = obstacle->id;
        return true;
    }
    return false;
}

static PlacementFailure find_failure(const ObstacleList *obstacles, const PlacementDef *def, const GroundStats *stats,
                                     PlacementResult *result) {
    if (stats->has_gap) {
        result->point = v2_at_height(stats->gap, def->level);
        return PLACEMENT_NO_GROUND;
    }
    if (find_collision(obstacles, def, stats, result)) return PLACEMENT_COLLISION;
    double rounding = PC_RATIO_EPSILON * maximum(fabs(stats->lowest.point.z), fabs(stats->highest.point.z));
    bool too_steep = result->slope > def->max_slope + PC_ANGLE_EPSILON;
    if (!too_steep && result->step <= with_tolerance(def->max_step) + rounding) return PLACEMENT_OK;
    const GroundPoint *worst = too_steep ? &stats->steepest : &stats->highest;
    result->point = worst->point;
    result->obstacle = worst->obstacle;
    return too_steep ? PLACEMENT_SLOPE : PLACEMENT_STEP;
}

bool pc_can_place(const Scene *scene, SceneScratch *scene_scratch, const UserRaycast *user_raycast,
                  PlacementScratch *scratch, const PlacementDef *def, PlacementResult *result) {
    PC_ASSERT(def->margin >= 0 && def->height > 0);
    PC_ASSERT(def->footprint.half.x >= 0 && def->footprint.half.y >= 0);
    Footprint padded = footprint_grown(def->footprint, def->margin);
    /* A world with no ground of any kind counts as a plane at the height of the building. */
    bool is_flat = !user_raycast->cast && scene->surface_count == 0 && !pc_scene_has_layer(scene, &def->ground.layers);
    GroundStats stats;
    ground_stats_clear(&stats);
    if (!pc_list_obstacles(scene, scene_scratch, footprint_bounds(&padded), &scratch->obstacles)) return false;
    if (def->by_probes || is_flat) {
        probe_ground(user_raycast, &scratch->obstacles, def, &padded, is_flat, result->probes, &stats);
    } else if (!measure_ground(scratch, scene_scratch->allocator, &def->ground, &padded, &stats)) {
        return false;
    }

    bool has_ground = stats.weight > 0;
    if (!has_ground) ground_stats_add_gap(&stats, padded.centre);
    result->slope = has_ground ? pc_atan2(sqrt(minimum(stats.gradient_squared, 1e300)), 1) : 0;
    result->step = has_ground ? stats.highest.point.z - stats.lowest.point.z : 0;
    result->height = has_ground
                         ? clamped(stats.weighted_height / stats.weight, stats.lowest.point.z, stats.highest.point.z)
                         : def->level;
    result->obstacle = result->agent = no_id();
    result->failure = find_failure(&scratch->obstacles, def, &stats, result);
    return true;
}
