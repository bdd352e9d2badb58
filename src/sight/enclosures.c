#include "sight/enclosures.h"

/* How deep an eye must be, and how long its lines may be, both as multiples of enclosure_scale. The depth is then far
 * more than the tolerance of any of those lines. */
#define ENCLOSURE_DEPTH (1.0 / (1 << 20))
#define LONGEST_ENCLOSED_LINE 4096

void pc_enclosures_free(Enclosures *enclosures, Allocator *allocator) {
    ARRAY_FREE(allocator, enclosures->by_row);
    ARRAY_FREE(allocator, enclosures->nearby);
}

static double enclosure_scale(const Obstacle *solid, Vec3 eye) {
    return maximum(box2_max_abs(obstacle_shape(solid)->bounds), v3_max_abs(eye));
}

/* A convex solid that holds six points around the eye holds all between them. A body does not hide its own agent. */
static bool encloses_eye(const Obstacle *obstacle, Vec3 eye) {
    const ShapeKind kind = obstacle_kind(obstacle);
    const bool is_convex = kind == SHAPE_BOX || kind_is_round(kind);
    if (!is_convex || is_see_through(obstacle) || obstacle->owner != NO_INDEX) return false;
    const double depth = ENCLOSURE_DEPTH * enclosure_scale(obstacle, eye);
    const Vec3 steps[] = {{depth, 0, 0}, {0, depth, 0}, {0, 0, depth}};
    for (size_t i = 0; i < PC_COUNT(steps); i++) {
        if (shape_locate(obstacle_shape(obstacle), v3_add(eye, steps[i])) != LOCATION_INSIDE ||
            shape_locate(obstacle_shape(obstacle), v3_sub(eye, steps[i])) != LOCATION_INSIDE)
            return false;
    }
    return true;
}

static PC_NOINLINE uint32_t find_enclosure(const SightQuery *query, Enclosures *enclosures, Vec3 eye) {
    if (!pc_list_obstacles(query->scene, query->scene_scratch, box2_around(v3_xy(eye), 0), &enclosures->nearby))
        return NO_INDEX;
    for (uint32_t i = 0; i < enclosures->nearby.count; i++) {
        const Obstacle *obstacle = listed_obstacle(&enclosures->nearby, i);
        if (encloses_eye(obstacle, eye)) return obstacle->id.index;
    }
    return NO_INDEX;
}

/* Whether the eye of the agent in a row is inside something that blocks the observer. It is always false with the
 * game's raycast, which would still be asked about a line to a side point that sticks out. */
static bool is_enclosed(const SightQuery *query, Enclosures *enclosures, const Agent *observer, uint32_t row) {
    const AgentTable *agents = query->agents;
    const Agent *agent = &agents->rows.at[row];
    IndexArray *by_row = &enclosures->by_row;
    if (!PC_FAST_PATHS || query->callbacks->raycast.cast) return false;
    if (by_row->count == 0) {
        if (!ARRAY_RESERVE(query->scene_scratch->allocator, *by_row, agents->rows.count)) return false;
        by_row->count = agents->rows.count;
        memset(by_row->at, 0xff, by_row->count * sizeof *by_row->at);
    }
    if (by_row->at[row] == PC_NONE) by_row->at[row] = find_enclosure(query, enclosures, agent->eye);
    if (by_row->at[row] == NO_INDEX) return false;
    const Obstacle *solid = obstacle_at(&query->scene->pool, by_row->at[row]);
    return observer->vision->reach + agent->radius <= LONGEST_ENCLOSED_LINE * enclosure_scale(solid, agent->eye) &&
           layers_have(&observer->vision->blocked_by, solid->layer) &&
           !ignore_list_has(ignored_by(agents, observer), solid->id);
}

bool pc_is_blinded_by_solid(const SightQuery *query, Enclosures *enclosures, uint32_t observer) {
    return is_enclosed(query, enclosures, &query->agents->rows.at[observer], observer);
}

/* Side points are hidden with the eye, since each needs a clear line to it. The target's own sight points need none,
 * and may stick out of the solid. */
bool pc_is_hidden_in_solid(const SightQuery *query, Enclosures *enclosures, uint32_t observer, uint32_t target) {
    const Agent *rows = query->agents->rows.at;
    return !rows[target].sight_points && is_enclosed(query, enclosures, &rows[observer], target);
}
