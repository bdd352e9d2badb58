#include "scene/raycast.h"

#include "base/sort.h"
#include "shape/terrain/terrain.h"

#define FEWEST_IN_BATCH 6 /* lines; fewer do not repay its setting up */

static PC_NOINLINE void trace_every_obstacle(const Scene *scene, Trace *trace, const Filter *filter) {
    for (uint32_t rank = 0; rank < scene->obstacles.count && !trace->done; rank++) {
        if (scene->obstacles.at[rank]->enabled) obstacle_trace(scene->obstacles.at[rank], trace, filter);
    }
}

PC_INLINE void trace_tree(const AabbTree *tree, Trace *trace, const Filter *filter) {
    /* A lone obstacle is usually the terrain or mesh that the whole level is on, and its own test culls as well as the
     * tree's. */
    if (tree->count == 1) obstacle_trace(tree->nodes.at[tree->root].holds.obstacle, trace, filter);
    if (tree->count > 1) pc_tree_trace(tree, trace, filter);
}

PC_INLINE void trace_scene(const Scene *scene, Trace *trace, const Filter *filter) {
    for (const Grid *grid = scene->grids; grid < scene->grids + 2; grid++) {
        if (grid->count == 0) continue;
        if (!grid_can_trace(grid, trace->tolerance)) {
            trace_every_obstacle(scene, trace, filter);
            return;
        }
        pc_grid_trace(grid, trace, filter);
        if (trace->done) return;
    }
    trace_tree(&scene->tree, trace, filter);
}

static PC_NOINLINE const Obstacle *trace_for_any(const Scene *scene, const Vec3 *a, const Vec3 *b,
                                                 const Filter *filter) {
    Trace trace;
    trace_either_way(&trace, TRACE_ANY, a, b);
    trace_scene(scene, &trace, filter);
    return trace.found ? (const Obstacle *)trace.owner : NULL;
}

static const Obstacle *nearest_to_start(const Scene *scene, const Vec3 *from, const Vec3 *to, const Filter *filter,
                                        const Obstacle *left_out) {
    Trace trace;
    trace_segment(&trace, TRACE_NEAREST, from, to);
    trace.left_out = left_out;
    trace_scene(scene, &trace, filter);
    return trace.found ? (const Obstacle *)trace.nearest.owner : NULL;
}

/* Whether the line is blocked is always decided with its ends in order. */
static PC_NOINLINE const Obstacle *trace_for_nearest(const Scene *scene, const Vec3 *a, const Vec3 *b,
                                                     const Filter *filter) {
    if (ends_are_in_order(a, b) && scene->surface_count == 0) return nearest_to_start(scene, a, b, filter, NULL);
    const Obstacle *blocker = trace_for_any(scene, a, b, filter);
    if (!blocker) return NULL;
    /* Finding just where a line meets terrain or a mesh is slow, and needless if nothing else is in the way. */
    if (obstacle_shape(blocker)->type->faces && !nearest_to_start(scene, a, b, filter, blocker)) return blocker;
    const Obstacle *nearest = nearest_to_start(scene, a, b, filter, NULL);
    return nearest ? nearest : nearest_to_start(scene, b, a, filter, NULL);
}

PC_INLINE bool is_near_tree(const Scene *scene, const Vec3 *a, const Vec3 *b) {
    if (scene->tree.count == 0) return false;
    Box2 line = box2_grown(box2_spanning(v2(a->x, a->y), v2(b->x, b->y)), PC_SURFACE_EPSILON * 8 * PC_MAX_COORDINATE);
    return box2_touch(line, scene->tree.nodes.at[scene->tree.root].bounds);
}

static PC_NOINLINE bool tree_blocks(const Scene *scene, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    Trace trace;
    trace_either_way(&trace, TRACE_ANY, a, b);
    trace_tree(&scene->tree, &trace, filter);
    return trace.found;
}

/* A tree often holds just the terrain that the level stands on. */
PC_INLINE Occlusion glance_at_tree(const AabbTree *tree, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    const Obstacle *lone = tree->count == 1 ? tree->nodes.at[tree->root].holds.obstacle : NULL;
    if (!lone || obstacle_kind(lone) != SHAPE_TERRAIN || !filter_accepts(filter, lone)) return OCCLUSION_UNKNOWN;
    return pc_terrain_test_fast((const Terrain *)obstacle_shape(lone), a, b);
}

/* Whether the line is blocked, given a glance at the current grid that did not find it so. */
PC_INLINE bool follow_up(const Scene *scene, Occlusion glance, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    const Grid *old_grid = &scene->grids[!scene->current_grid];
    if (glance == OCCLUSION_CLEAR && old_grid->count > 0) glance = pc_grid_glance(old_grid, a, b, filter);
    if (glance == OCCLUSION_UNKNOWN) return trace_for_any(scene, a, b, filter) != NULL;
    if (glance == OCCLUSION_BLOCKED || scene->tree.count == 0) return glance == OCCLUSION_BLOCKED;
    glance = glance_at_tree(&scene->tree, a, b, filter);
    if (glance != OCCLUSION_UNKNOWN) return glance == OCCLUSION_BLOCKED;
    return is_near_tree(scene, a, b) && tree_blocks(scene, a, b, filter);
}

bool pc_scene_blocked(const Scene *scene, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    const Grid *grid = &scene->grids[scene->current_grid];
    Occlusion glance = grid->count > 0 ? pc_grid_glance(grid, a, b, filter) : OCCLUSION_CLEAR;
    return glance == OCCLUSION_BLOCKED || follow_up(scene, glance, a, b, filter);
}

void pc_scene_block_lines(const Scene *scene, const SightLine *lines, uint32_t count, const Filter *filter,
                          uint8_t *blocked) {
    const Grid *grid = &scene->grids[scene->current_grid];
    if (grid->count == 0 || count < FEWEST_IN_BATCH) {
        for (uint32_t i = 0; i < count; i++) blocked[i] = pc_scene_blocked(scene, lines[i].a, lines[i].b, filter);
        return;
    }
    uint32_t unsettled[LINES_AT_ONCE / 32];
    pc_grid_glance_at_lines(grid, lines, count, filter, blocked, unsettled);
    bool holds_all = scene->tree.count + scene->grids[!scene->current_grid].count == 0;
    for (uint32_t first = 0; first < count; first += 32) {
        for (uint32_t left = holds_all ? unsettled[first / 32] : UINT32_MAX; left; left &= left - 1) {
            uint32_t i = first + lowest_bit(left);
            if (i >= count || blocked[i]) continue;
            blocked[i] = unsettled[i / 32] >> i % 32 & 1
                             ? pc_scene_blocked(scene, lines[i].a, lines[i].b, filter)
                             : follow_up(scene, OCCLUSION_CLEAR, lines[i].a, lines[i].b, filter);
        }
    }
}

const Obstacle *pc_scene_blocker(const Scene *scene, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    const Obstacle *blocker = NULL;
    if (scene->is_mostly_walls && !is_near_tree(scene, a, b) &&
        pc_grid_glance_at_nearest(&scene->grids[scene->current_grid], a, b, filter, &blocker) != OCCLUSION_UNKNOWN) {
        return blocker;
    }
    return trace_for_nearest(scene, a, b, filter);
}

bool pc_scene_raycast(const Scene *scene, Vec3 origin, Vec3 direction, double range, const Filter *filter, Hit *hit) {
    Trace trace;
    pc_trace_ray(&trace, origin, direction, range);
    trace_scene(scene, &trace, filter);
    if (!trace.found) return false;

    const Intersection *touch = &trace.nearest;
    hit->obstacle = (const Obstacle *)touch->owner;
    hit->distance = minimum(touch->enter * v3_length(trace.step), range);
    hit->point = trace_point(&trace, touch->enter);
    hit->normal = normal_facing(touch->normal, direction);
    /* A far origin rounds the point by more than a line from nearby would forgive, so put it back on the surface. */
    if (!v3_is_zero(touch->normal) && touch->enter > 0) {
        hit->point = v3_mul_add(hit->point, hit->normal, v3_dot(hit->normal, v3_sub(touch->anchor, hit->point)));
    }
    return true;
}

static bool touch_is_earlier(const Intersection *a, const Intersection *b) {
    return a->serial < b->serial || (a->serial == b->serial && a->enter < b->enter);
}

DEFINE_SORT(sort_touches, Intersection, touch_is_earlier)

/* Whether the line stays in or on an obstacle between two places where it touches it. */
static bool stays_within(const Trace *trace, const Obstacle *obstacle, double leave, double enter) {
    const Shape *shape = obstacle_shape(obstacle);
    if ((enter - leave) * v3_max_abs(trace->step) <= trace_tolerance(trace, box2_max_abs(shape->bounds))) return true;
    return shape_locate(shape, trace_point(trace, (leave + enter) / 2)) != LOCATION_OUTSIDE;
}

bool pc_scene_find_crossings(Scene *scene, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    Trace trace;
    trace_either_way(&trace, TRACE_ALL, a, b);
    trace.all = &scene->touches;
    trace.allocator = scene->allocator;
    scene->touches.count = scene->crossings.count = 0;
    trace_scene(scene, &trace, filter);
    if (trace.done || !ARRAY_RESERVE(scene->allocator, scene->crossings, scene->touches.count)) return false;

    sort_touches(scene->touches.at, scene->touches.count);
    double leave = 0;
    for (uint32_t i = 0; i < scene->touches.count; i++) {
        const Intersection *touch = &scene->touches.at[i];
        Crossing crossing = {(const Obstacle *)touch->owner, 1};
        if (i == 0 || touch[-1].owner != touch->owner) {
            ARRAY_PUT(scene->crossings, crossing);
            leave = 0;
        } else if (!stays_within(&trace, crossing.obstacle, leave, touch->enter)) {
            scene->crossings.at[scene->crossings.count - 1].stretches++;
        }
        leave = maximum(leave, touch->leave);
    }
    return true;
}
