#include "placement/ground.h"

const Obstacle *pc_ground_at(const ObstacleList *list, const Filter *filter, Vec2 at, Ground *ground) {
    const Obstacle *found = NULL;
    ground->obstacle = no_id();
    for (uint32_t i = 0; i < list->count; i++) {
        const Obstacle *obstacle = listed_obstacle(list, i);
        Surface surface;
        if (!filter_accepts(filter, obstacle) || !shape_top_at(obstacle_shape(obstacle), at, &surface)) continue;
        if (found && surface.height <= ground->surface.height) continue;
        ground->surface = surface;
        ground->obstacle = obstacle->id;
        found = obstacle;
    }
    return found;
}
