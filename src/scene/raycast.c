#include "scene/raycast.h"

#include "scene/grid_trace.h"
#include "scene/tree_trace.h"

static PC_NOINLINE void trace_every_obstacle(const Scene *scene, Trace *trace, const Filter *filter) {
    for (uint32_t position = 0; position < scene->pool.count && !trace->done; position++) {
        const Obstacle *obstacle = pool_obstacle(&scene->pool, position);
        if (obstacle->enabled) obstacle_trace(obstacle, trace, filter);
    }
}

/* Around the part of the line that is still of interest. A ray's end is rounded at its own size. */
PC_INLINE Box2 trace_area(const Trace *trace) {
    Vec2 end = v3_xy(trace_point(trace, trace->limit));
    return box2_union(box2_around(v3_xy(trace->from), 0), box2_around(end, PC_SURFACE_EPSILON * v2_max_abs(end)));
}

void pc_scene_trace(const Scene *scene, Trace *trace, const Filter *filter) {
    PC_ASSERT(scene_is_flushed(scene));
    for (uint32_t i = 0; i < scene->grid_count; i++) {
        const Grid *grid = scene->grids[i];
        if (!scene_grid_is_near(scene, grid, trace_area(trace), trace->tolerance)) continue;
        if (!grid_can_trace(grid, trace->tolerance)) {
            trace_every_obstacle(scene, trace, filter);
            return;
        }
        pc_grid_trace(grid, trace, filter);
        if (trace->done) return;
    }
    if (scene->tree.count > 0) pc_tree_trace(&scene->tree, scene->tree.root, trace, filter);
}

static PC_NOINLINE const Obstacle *trace_for_any(const Scene *scene, const Vec3 *a, const Vec3 *b,
                                                 const Filter *filter) {
    Trace trace;
    trace_symmetric(&trace, TRACE_ANY, a, b);
    pc_scene_trace(scene, &trace, filter);
    return trace.found ? (const Obstacle *)trace.owner : NULL;
}

/* Of the obstacles that block the line from a to b, the nearest to `a`. With `is_reversed`, the nearest to `b`. */
static const Obstacle *nearest_to_end(const Scene *scene, const Vec3 *a, const Vec3 *b, bool is_reversed,
                                      const Filter *filter, const Obstacle *skipped) {
    Trace trace;
    trace_segment(&trace, TRACE_NEAREST, is_reversed ? b : a, is_reversed ? a : b);
    trace.is_reversed = is_reversed;
    trace.skipped = skipped;
    pc_scene_trace(scene, &trace, filter);
    return trace.found ? (const Obstacle *)trace.nearest.owner : NULL;
}

/* Rounding must not make this disagree with pc_scene_blocked, so whether the line is blocked at all is always decided
 * with its ends in the fixed order. */
static PC_NOINLINE const Obstacle *trace_for_nearest(const Scene *scene, const Vec3 *a, const Vec3 *b,
                                                     const Filter *filter) {
    if (ends_are_in_order(a, b) && scene->surface_count == 0) return nearest_to_end(scene, a, b, false, filter, NULL);
    const Obstacle *blocker = trace_for_any(scene, a, b, filter);
    if (!blocker) return NULL;
    /* Finding just where a line meets terrain or a mesh is slow, and needless if nothing else is in the way. */
    if (obstacle_shape(blocker)->type->faces && !nearest_to_end(scene, a, b, false, filter, blocker)) return blocker;
    const Obstacle *nearest = nearest_to_end(scene, a, b, false, filter, NULL);
    return nearest ? nearest : nearest_to_end(scene, a, b, true, filter, NULL);
}

bool pc_scene_blocked(const Scene *scene, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    PC_ASSERT(scene_is_flushed(scene));
    for (uint32_t i = 0; i < scene->grid_count; i++) {
        const Grid *grid = scene->grids[i];
        if (!scene_grid_is_near(scene, grid, box2_spanning(v3_xy(*a), v3_xy(*b)), line_tolerance(a, b))) continue;
        Occlusion occlusion = PC_FAST_PATHS ? pc_grid_test_line(grid, a, b, filter) : OCCLUSION_UNKNOWN;
        if (occlusion == OCCLUSION_BLOCKED) return true;
        if (occlusion == OCCLUSION_UNKNOWN) return trace_for_any(scene, a, b, filter) != NULL;
    }
    return scene->tree.count > 0 && pc_tree_blocks(&scene->tree, scene->tree.root, a, b, filter);
}

const Obstacle *pc_scene_blocker(const Scene *scene, const Vec3 *a, const Vec3 *b, const Filter *filter) {
    PC_ASSERT(scene_is_flushed(scene));
    const Obstacle *blocker = NULL;
    if (PC_FAST_PATHS && scene->is_mostly_walls &&
        (scene->tree.count == 0 || !pc_tree_is_near(&scene->tree, box3_spanning(a, b))) &&
        pc_grid_test_nearest(scene->grids[0], a, b, filter, &blocker) != OCCLUSION_UNKNOWN) {
        return blocker;
    }
    return trace_for_nearest(scene, a, b, filter);
}

bool pc_scene_raycast(const Scene *scene, Vec3 origin, Vec3 direction, double range, const Filter *filter, Hit *hit) {
    Trace trace;
    pc_trace_ray(&trace, origin, direction, range);
    pc_scene_trace(scene, &trace, filter);
    if (!trace.found) return false;

    const Intersection *nearest = &trace.nearest;
    hit->obstacle = ((const Obstacle *)nearest->owner)->id;
    hit->distance = minimum(nearest->enter * v3_length(trace.step), range);
    hit->point = trace_point(&trace, nearest->enter);
    hit->normal = normal_facing(nearest->normal, direction);
    /* A far origin rounds the point by more than a line from nearby would allow for, so put it back on the surface. */
    if (!v3_is_zero(nearest->normal) && nearest->enter > 0) {
        hit->point = v3_mul_add(hit->point, hit->normal, v3_dot(hit->normal, v3_sub(nearest->anchor, hit->point)));
    }
    return true;
}
