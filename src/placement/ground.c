#include "placement/ground.h"

#include "shape/mesh/mesh.h"

static bool top_within_storey(const Shape *shape, Vec2 at, double limit, Surface *surface) {
    if (shape->type->kind == SHAPE_MESH && limit < HUGE_VAL)
        return pc_mesh_top_up_to(shape, at, shape_storey_limit(shape, limit), surface);
    return !solid_is_above_storey(shape, limit) && shape_top_at(shape, at, surface);
}

const Obstacle *pc_storey_ground_at(const ObstacleList *list, const Filter *filter, Vec2 at, double limit,
                                    Ground *ground) {
    const Obstacle *found = NULL;
    ground->obstacle = no_id();
    for (uint32_t i = 0; i < list->count; i++) {
        const Obstacle *obstacle = listed_obstacle(list, i);
        Surface surface;
        if (!filter_accepts(filter, obstacle) || !top_within_storey(obstacle_shape(obstacle), at, limit, &surface))
            continue;
        if (found && surface.height <= ground->surface.height) continue;
        ground->surface = surface;
        ground->obstacle = obstacle->id;
        found = obstacle;
    }
    return found;
}

double pc_ground_height_at(const ObstacleList *list, const Filter *filter, Vec2 at, double max_height) {
    double height = -HUGE_VAL;
    for (uint32_t i = 0; i < list->count; i++) {
        const Obstacle *obstacle = listed_obstacle(list, i);
        const Shape *shape = obstacle_shape(obstacle);
        Surface surface;
        if (!filter_accepts(filter, obstacle) || !shape_top_at(shape, at, &surface)) continue;
        if (surface.height > max_height &&
            (obstacle_kind(obstacle) != SHAPE_MESH || !pc_mesh_top_up_to(shape, at, max_height, &surface)))
            continue;
        if (surface.height > height) height = surface.height;
    }
    return height;
}
