#include "light/lighting.h"

#include "scene/user_raycast.h"

#define LIGHT_RAYS_AT_ONCE (4 * LINES_AT_ONCE)

void pc_lighting_scratch_free(LightingScratch *scratch, Allocator *allocator) {
    ARRAY_FREE(allocator, scratch->levels);
    ARRAY_FREE(allocator, scratch->rays);
    ARRAY_FREE(allocator, scratch->nearby);
    ARRAY_FREE(allocator, scratch->by_layers);
    deallocate(allocator, scratch->lines, sizeof *scratch->lines);
}

static bool cone_contains_in_plane(Cone cone, Vec2 axis, Vec2 offset) {
    return cone_contains_parts(cone, v2_dot(axis, offset), v2_cross(axis, offset) * v2_cross(axis, offset));
}

static bool light_faces(const Light *light, Vec3 offset) {
    const Vec3 forward = light->def.forward;
    if (light->def.vertical_fov < 0) return cone_contains(light->cone, forward, offset);
    return cone_contains_in_plane(light->cone, v3_xy(forward), v3_xy(offset)) &&
           cone_contains_in_plane(light->vertical, v2(v2_length(v3_xy(forward)), forward.z),
                                  v2(v2_length(v3_xy(offset)), offset.z));
}

/* What a light gives at a point if nothing is in the way. */
static double unshaded_gain(const Light *light, Vec3 point) {
    const LightDef *def = &light->def;
    const Vec3 offset = v3_sub(point, def->position);
    const double distance_squared = v3_dot(offset, offset);
    if (distance_squared > light->range_squared || !def->enabled || light->is_agent_inactive) return 0;
    if (distance_squared == 0) return def->brightness;
    if (!light_faces(light, offset)) return 0;
    const double distance = sqrt(distance_squared);
    return def->brightness *
           (distance < def->range ? 1 + (def->far_gain - 1) * (distance / def->range) : def->far_gain);
}

static bool ray_is_of_older_light(const LightRay *a, const LightRay *b) { return a->light->number < b->light->number; }

DEFINE_SORT(sort_light_rays, LightRay, ray_is_of_older_light)

bool pc_lighting_queue(const LightingQuery *query, const Vec3 *point, const Agent *target) {
    const LightPool *lights = query->lights;
    LightingScratch *scratch = query->scratch;
    Allocator *allocator = query->scene_scratch->allocator;
    PC_ASSERT(lights->is_indexed);
    if (!ARRAY_PUSH(allocator, scratch->levels, lights->ambient) ||
        !ARRAY_RESERVE(allocator, scratch->nearby, lights->count + 1))
        return false;
    pc_light_tree_find(&lights->tree, v3_xy(*point), &scratch->nearby);
    if (!ARRAY_RESERVE_MORE(allocator, scratch->rays, scratch->nearby.count + 1)) return false;
    const uint32_t first = scratch->rays.count;
    for (uint32_t i = 0; i < scratch->nearby.count; i++) {
        const Light *light = &lights->slots.at[scratch->nearby.at[i]];
        LightRay ray = {light, point, target, unshaded_gain(light, *point), scratch->levels.count - 1};
        if (ray.gain > 0) ARRAY_PUT(scratch->rays, ray);
    }
    /* The sum then always rounds alike, whatever the shape of the tree. */
    sort_light_rays(scratch->rays.at + first, scratch->rays.count - first);
    return scratch->rays.count < LIGHT_RAYS_AT_ONCE || pc_lighting_finish(query);
}

/* Tests the rays that are in scratch->lines, and dims their gains by what is in the way. */
static bool shade_batch(const LightingQuery *query, const SortItem *rays) {
    LineBatch *lines = query->scratch->lines;
    SceneScratch *scratch = query->scene_scratch;
    if (!pc_scene_test_lines(query->scene, scratch, lines)) return false;
    for (uint32_t line = 0; line < lines->count; line++) {
        LightRay *ray = (LightRay *)rays[line].item;
        const ObstacleId *ignored = ignore_list_of(&query->agents->ignored, ray->light->def.follows.index);
        if (ignored) pc_scene_retest_line(query->scene, lines, line, ignored);
        if (lines->blocked[line]) ray->gain = 0;
        if (!scene_has_cover(query->scene) || lines->blocked[line] || lines->cover_count[line] == 0) continue;
        if (!pc_scene_find_cover(query->scene, scratch, lines, line)) return false;
        if (ignored) pc_drop_ignored_cover(scratch, ignored);
        ray->gain = dimmed_by_crossings(scratch, ray->gain);
    }
    return true;
}

/* The lines of one batch are blocked by the same layers, so the rays are first grouped by those. */
static bool shade_rays(const LightingQuery *query) {
    LightingScratch *scratch = query->scratch;
    Allocator *allocator = query->scene_scratch->allocator;
    if (!scratch->lines) scratch->lines = (LineBatch *)allocate(allocator, sizeof(LineBatch));
    if (!scratch->lines || !ARRAY_RESERVE(allocator, scratch->by_layers, scratch->rays.count)) return false;
    SortItem *items = scratch->by_layers.at;
    uint32_t count = 0;
    bool are_alike = true;
    for (LightRay *ray = scratch->rays.at; ray < scratch->rays.at + scratch->rays.count; ray++) {
        if (v3_equal(*ray->point, ray->light->def.position)) continue; /* a light always lights its own position */
        items[count] = sort_item(ray->light->layers_hash, count, ray);
        are_alike &= items[count++].key == items[0].key;
    }
    if (!are_alike) sort_items(items, count);

    LineBatch *lines = scratch->lines;
    lines->has_bodies = query->agents->body_count > 0;
    lines->is_sound = false;
    for (uint32_t first = 0; first < count; first += lines->count) {
        lines->layers = ((const LightRay *)items[first].item)->light->def.blocked_by;
        for (lines->count = 0; first + lines->count < count && lines->count < LINES_AT_ONCE; lines->count++) {
            const LightRay *ray = (const LightRay *)items[first + lines->count].item;
            if (!layers_are_alike(&lines->layers, &ray->light->def.blocked_by)) break;
            lines->from[lines->count] = &ray->light->def.position;
            lines->to[lines->count] = ray->point;
            lines->bodies[0][lines->count] = ray->light->body;
            lines->bodies[1][lines->count] = ray->target ? ray->target->body : NO_INDEX;
        }
        if (!shade_batch(query, items + first)) return false;
    }
    return true;
}

static bool game_blocks_ray(const LightingQuery *query, const LightRay *ray) {
    UserRaycast raycast = *query->raycast;
    raycast.observer = ray->light->def.follows;
    raycast.target = ray->target && !ray->target->removed ? agent_id(query->agents, ray->target) : no_id();
    return pc_user_raycast_blocks(&raycast, ray->light->def.position, *ray->point);
}

bool pc_lighting_finish(const LightingQuery *query) {
    LightingScratch *scratch = query->scratch;
    if (scratch->rays.count == 0) return true;
    if (!shade_rays(query)) return false;
    for (const LightRay *ray = scratch->rays.at; ray < scratch->rays.at + scratch->rays.count; ray++) {
        double *level = &scratch->levels.at[ray->level_index];
        if (query->raycast->cast && (ray->gain == 0 || *level == 1 || game_blocks_ray(query, ray))) continue;
        *level = minimum(*level + ray->gain, 1);
    }
    scratch->rays.count = 0;
    return true;
}
