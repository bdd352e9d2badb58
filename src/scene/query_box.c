#include "scene/query_box.h"

#include "scene/traverse.h"

typedef struct BoxQuery {
    Allocator *allocator;
    ObstacleList *list;
    Box2 area;
    bool out_of_memory;
} BoxQuery;

/* The area, widened by twice the tolerance of anything within `bounds`. */
static Box2 within_tolerance(Box2 area, Box2 bounds) {
    return box2_grown(area, 2 * PC_SURFACE_EPSILON *
                                maximum(box2_max_abs(area), minimum(box2_max_abs(bounds), 4 * PC_MAX_COORDINATE)));
}

/* The search is widened by the tolerance of the whole scene's extent. That depends on when the scene was flushed, which
 * must not show in the list, so each obstacle is tested again with its own tolerance. */
static void list_obstacle(void *user, const Obstacle *obstacle) {
    BoxQuery *query = (BoxQuery *)user;
    Box2 bounds = obstacle_shape(obstacle)->bounds;
    if (!box2_overlaps(query->area, bounds) && !box2_overlaps(within_tolerance(query->area, bounds), bounds)) return;
    query->out_of_memory |=
        !ARRAY_PUSH(query->allocator, *query->list, sort_item(0, obstacle->serial, (void *)obstacle));
}

#define AGE_BUCKETS 512

/* Sorts a long list roughly, so that the real sort has little to move. False when memory runs out. */
static bool sort_roughly_by_age(Allocator *allocator, ObstacleList *list) {
    const uint32_t count = list->count;
    uint32_t starts[AGE_BUCKETS + 1] = {0};
    uint64_t oldest = UINT64_MAX, newest = 0;
    unsigned shift = 0;
    if (!ARRAY_RESERVE_MORE(allocator, *list, count)) return false;
    SortItem *copy = list->at + count;
    memcpy(copy, list->at, count * sizeof *copy);
    for (uint32_t i = 0; i < count; i++) {
        oldest = copy[i].serial < oldest ? copy[i].serial : oldest;
        newest = copy[i].serial > newest ? copy[i].serial : newest;
    }
    while ((newest - oldest) >> shift >= AGE_BUCKETS) shift++;
    for (uint32_t i = 0; i < count; i++) starts[1 + ((copy[i].serial - oldest) >> shift)]++;
    for (uint32_t i = 1; i < AGE_BUCKETS; i++) starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < count; i++) list->at[starts[(copy[i].serial - oldest) >> shift]++] = copy[i];
    return true;
}

bool pc_list_obstacles(const Scene *scene, SceneScratch *scratch, Box2 area, ObstacleList *list) {
    BoxQuery query = {scratch->allocator, list, area, false};
    Search search = {box2_centre(area), within_tolerance(area, scene->extent), NULL};
    Visitor visitor = {&search, &query, list_obstacle, NULL, NULL};
    Filter everything = {{NULL, 0, false}, NULL, 0, ANY_OPACITY, NULL};
    list->count = 0;
    if (!pc_scene_visit(scene, scratch, &everything, &visitor)) return false;
    if (PC_FAST_PATHS && list->count > 64 && !sort_roughly_by_age(scratch->allocator, list)) return false;
    sort_items(list->at, list->count);
    return !query.out_of_memory;
}
