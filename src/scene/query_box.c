#include "scene/query_box.h"

#include "scene/traverse.h"

typedef struct BoxQuery {
    Allocator *allocator;
    ObstacleList *list;
    Box2 area;
    bool out_of_memory;
} BoxQuery;

/* The area, widened by all the tolerance of something within `bounds`. */
static Box2 within_tolerance(Box2 area, Box2 bounds) {
    return box2_grown(area, 2 * PC_SURFACE_EPSILON *
                                maximum(box2_max_abs(area), minimum(box2_max_abs(bounds), 4 * PC_MAX_COORDINATE)));
}

/* The search is widened for the scene's extent, which depends on when it was queried and so must not show. */
static void list_obstacle(void *user, const Obstacle *obstacle) {
    BoxQuery *query = (BoxQuery *)user;
    Box2 bounds = obstacle_shape(obstacle)->bounds;
    if (!box2_overlaps(query->area, bounds) && !box2_overlaps(within_tolerance(query->area, bounds), bounds)) return;
    query->out_of_memory |=
        !ARRAY_PUSH(query->allocator, *query->list, sort_item(0, obstacle->serial, (void *)obstacle));
}

bool pc_list_obstacles(const Scene *scene, SceneScratch *scratch, Box2 area, ObstacleList *list) {
    BoxQuery query = {scratch->allocator, list, area, false};
    Search search = {box2_centre(area), within_tolerance(area, scene->extent), NULL};
    Visitor visitor = {&search, &query, list_obstacle, NULL, NULL};
    Filter everything = {{NULL, 0, false}, NULL, 0, ANY_OPACITY, NULL};
    list->count = 0;
    if (!pc_scene_visit(scene, scratch, &everything, &visitor)) return false;
    sort_items(list->at, list->count);
    return !query.out_of_memory;
}
