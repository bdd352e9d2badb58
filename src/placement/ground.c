#include "placement/ground.h"

#include "scene/traverse.h"

typedef struct Lister {
    Allocator *allocator;
    ObstacleList *list;
    Box2 area;
    bool out_of_memory;
} Lister;

/* The area, widened by all the tolerance of something within `bounds`. */
static Box2 within_tolerance(Box2 area, Box2 bounds) {
    return box2_grown(area, 2 * PC_SURFACE_EPSILON *
                                maximum(box2_max_abs(area), minimum(box2_max_abs(bounds), 4 * PC_MAX_COORDINATE)));
}

/* The search is widened for the scene's extent, which depends on when it was queried and so must not show. */
static void list_obstacle(void *context, const Obstacle *obstacle) {
    Lister *lister = (Lister *)context;
    Box2 bounds = obstacle_shape(obstacle)->bounds;
    if (!box2_touch(lister->area, bounds) && !box2_touch(within_tolerance(lister->area, bounds), bounds)) return;
    lister->out_of_memory |=
        !ARRAY_PUSH(lister->allocator, *lister->list, sort_item(0, obstacle->serial, (void *)obstacle));
}

bool pc_list_obstacles(Scene *scene, Box2 area, ObstacleList *list) {
    Lister lister = {scene->allocator, list, area, false};
    Search search = {box2_centre(area), within_tolerance(area, scene->extent), NULL};
    Visitor visitor = {&search, &lister, list_obstacle, NULL, NULL};
    Filter everything = {{NULL, 0, false}, NULL, 0, ANY_OPACITY};
    list->count = 0;
    pc_scene_visit(scene, &everything, &visitor);
    sort_items(list->at, list->count);
    return !lister.out_of_memory;
}

bool pc_ground_at(const ObstacleList *list, const Filter *filter, Vec2 at, Ground *ground) {
    ground->obstacle = NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        const Obstacle *obstacle = listed_obstacle(list, i);
        Surface surface;
        if (!filter_accepts(filter, obstacle) || !shape_top_at(obstacle_shape(obstacle), at, &surface)) continue;
        if (ground->obstacle && surface.height <= ground->surface.height) continue;
        ground->surface = surface;
        ground->obstacle = obstacle;
    }
    return ground->obstacle != NULL;
}
