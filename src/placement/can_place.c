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
    double rise = minimum(def->reach, def->max_rise), start = def->level + rise, range = rise + def->reach;
    if (!user_raycast->cast(user_raycast->user, v2_at_height(probe->at, start), down, range, no_id(), no_id(), &hit) ||
        hit.distance > with_tolerance(range)) {
        return;
    }
    Ground ground = {{start - hit.distance, normal_facing(hit.normal, down)}, no_id()};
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
        probe->hit = is_flat || pc_storey_ground_at(obstacles, &def->ground, inner,
                                                    storey_limit(def->level, def->max_rise), &probe->ground);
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
static bool measure_ground(PlacementScratch *scratch, Allocator *allocator, const PlacementDef *def,
                           const Footprint *footprint, GroundStats *stats) {
    double tolerance = 4 * PC_SURFACE_EPSILON * box2_max_abs(footprint_bounds(footprint));
    GroundQuery query = {
        footprint, &scratch->obstacles, &def->ground, storey_limit(def->level, def->max_rise), tolerance, stats};
    if (pc_measure_lone_terrain(&query)) return true;
    if (!pc_measure_by_subdivision(&query, scratch, allocator)) return false;
    pc_measure_cliffs(&query, scratch);
    return true;
}

bool pc_blocks_building(const PlacementDef *def, const Obstacle *obstacle) {
    if (!filter_accepts(&def->blocking, obstacle)) return false;
    if (!layers_have(&def->ground.layers, obstacle->layer)) return true;
    return def->max_rise < HUGE_VAL && (obstacle_kind(obstacle) == SHAPE_MESH ||
                                        !is_ground(&def->ground, storey_limit(def->level, def->max_rise), obstacle));
}

/* Finds the oldest obstacle that overlaps the building and is not its ground. */
static bool find_collision(const ObstacleList *obstacles, const PlacementDef *def, PlacementResult *result) {
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        if (!pc_blocks_building(def, obstacle)) continue;
        const Shape *shape = obstacle_shape(obstacle);
        double bottom = result->lowest;
        if (shape->type->kind == SHAPE_MESH && layers_have(&def->ground.layers, obstacle->layer))
            bottom = maximum(bottom, shape_storey_limit(shape, storey_limit(def->level, def->max_rise)));
        Vec2 where;
        if (!pc_building_overlaps(&def->footprint, bottom, result->highest + def->height, shape, &where)) continue;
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
    if (find_collision(obstacles, def, result)) return PLACEMENT_COLLISION;
    bool too_steep = result->slope > def->max_slope + PC_ANGLE_EPSILON;
    if (!too_steep && result->step <= allowed_step(def, result->lowest, result->highest)) return PLACEMENT_OK;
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
    bool is_flat = world_is_flat(scene, user_raycast, def);
    GroundStats stats;
    ground_stats_clear(&stats);
    if (!pc_list_obstacles(scene, scene_scratch, footprint_bounds(&padded), &scratch->obstacles)) return false;
    if (def->by_probes || is_flat) {
        probe_ground(user_raycast, &scratch->obstacles, def, &padded, is_flat, result->probes, &stats);
    } else if (!measure_ground(scratch, scene_scratch->allocator, def, &padded, &stats)) {
        return false;
    }

    bool has_ground = stats.weight > 0;
    if (!has_ground) ground_stats_add_gap(&stats, padded.centre);
    result->slope = has_ground ? pc_atan2(sqrt(minimum(stats.gradient_squared, 1e300)), 1) : 0;
    result->lowest = has_ground ? stats.lowest.point.z : def->level;
    result->highest = has_ground ? stats.highest.point.z : def->level;
    result->step = result->highest - result->lowest;
    result->height =
        has_ground ? clamped(stats.weighted_height / stats.weight, result->lowest, result->highest) : def->level;
    result->samples = stats.samples;
    result->obstacle = result->agent = no_id();
    result->failure = find_failure(&scratch->obstacles, def, &stats, result);
    return true;
}
