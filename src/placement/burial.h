/* Which spheres lie under others across a patch of ground. Without this, a heap of them would cut a footprint along
 * every one's slices. */
#ifndef PERCEPTION_PLACEMENT_BURIAL_H
#define PERCEPTION_PLACEMENT_BURIAL_H

#include "placement/footprint.h"
#include "placement/ground.h"
#include "shape/circle_sphere.h"

/* All over `area`, the ground is at least this high. */
typedef struct Burial {
    Box2 area;
    double height;
    int spheres; /* that were looked at */
} Burial;

static inline double sphere_height(const Shape *sphere, double distance_squared) {
    double radius = ((const Round *)sphere)->radius, spare = radius * radius - distance_squared;
    return spare > 0 ? sphere->position.z + sqrt(spare) : -HUGE_VAL;
}

static inline Burial burial_of(const ObstacleList *grounds, const Footprint *footprint, const Patch *patch,
                               double tolerance) {
    Burial burial = {box2_empty(), -HUGE_VAL, 0};
    for (int i = 0; i < patch->count; i++)
        burial.area = box2_with(burial.area, out_of_footprint(footprint, v3_xy(patch->corners[i])));
    burial.area = box2_grown(burial.area, tolerance);
    for (uint32_t i = 0; i < grounds->count; i++) {
        const Shape *shape = obstacle_shape(listed_obstacle(grounds, i));
        if (shape->type->kind != SHAPE_SPHERE) continue;
        burial.spheres++;
        Vec2 low = v2_sub(v3_xy(shape->position), burial.area.low),
             high = v2_sub(burial.area.high, v3_xy(shape->position));
        Vec2 furthest = v2(maximum(low.x, high.x), maximum(low.y, high.y));
        burial.height = maximum(burial.height, sphere_height(shape, v2_dot(furthest, furthest)));
    }
    return burial;
}

static inline bool is_buried(const Burial *burial, const Shape *shape) {
    return burial->height > -HUGE_VAL && shape->type->kind == SHAPE_SPHERE &&
           sphere_height(shape, box2_distance_squared(burial->area, v3_xy(shape->position))) < burial->height;
}

#endif
