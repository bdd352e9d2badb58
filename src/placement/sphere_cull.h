/* Finds spheres that are below other spheres across a whole patch, and so are not ground there. Without this, a heap of
 * spheres would split a footprint along the grid lines of every one. */
#ifndef PERCEPTION_PLACEMENT_SPHERE_CULL_H
#define PERCEPTION_PLACEMENT_SPHERE_CULL_H

#include "placement/footprint.h"
#include "placement/ground.h"
#include "shape/circle_sphere.h"

/* Everywhere in `area`, some sphere is at least as high as `height`. */
typedef struct SphereCull {
    Box2 area;
    double height;
    int sphere_count; /* how many were considered */
} SphereCull;

/* The height of a sphere's top at a horizontal distance from its centre, or -HUGE_VAL outside it. */
static inline double sphere_height(const Shape *sphere, double distance_squared) {
    PC_ASSERT(sphere->type->kind == SHAPE_SPHERE);
    double radius = ((const Round *)sphere)->radius, height_squared = radius * radius - distance_squared;
    return height_squared > 0 ? sphere->position.z + sqrt(height_squared) : -HUGE_VAL;
}

static inline SphereCull sphere_cull_for(const ObstacleList *grounds, const Footprint *footprint, const Patch *patch,
                                         double tolerance) {
    SphereCull cull = {box2_empty(), -HUGE_VAL, 0};
    for (int i = 0; i < patch->count; i++)
        cull.area = box2_with(cull.area, footprint_to_world(footprint, v3_xy(patch->corners[i])));
    cull.area = box2_grown(cull.area, tolerance);
    for (uint32_t i = 0; i < grounds->count; i++) {
        const Shape *shape = obstacle_shape(listed_obstacle(grounds, i));
        if (shape->type->kind != SHAPE_SPHERE) continue;
        cull.sphere_count++;
        Vec2 low = v2_sub(v3_xy(shape->position), cull.area.low), high = v2_sub(cull.area.high, v3_xy(shape->position));
        Vec2 furthest = v2(maximum(low.x, high.x), maximum(low.y, high.y));
        cull.height = maximum(cull.height, sphere_height(shape, v2_dot(furthest, furthest)));
    }
    return cull;
}

static inline bool sphere_is_hidden(const SphereCull *cull, const Shape *shape) {
    return cull->height > -HUGE_VAL && shape->type->kind == SHAPE_SPHERE &&
           sphere_height(shape, box2_distance_squared(cull->area, v3_xy(shape->position))) < cull->height;
}

#endif
