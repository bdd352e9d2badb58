/* The points at which a target can be seen: its own sight points or its eye, and then the two that a radius adds. */
#ifndef PERCEPTION_SIGHT_SIGHT_POINTS_H
#define PERCEPTION_SIGHT_SIGHT_POINTS_H

#include "agent/agent.h"

static inline uint32_t own_point_count(const Agent *target) {
    return target->sight_points ? target->sight_points->count : 1;
}

static inline const Vec3 *own_points(const Agent *target) {
    return target->sight_points ? sight_positions(target->sight_points) : &target->eye;
}

static inline uint32_t sight_point_count(const Agent *target) {
    return own_point_count(target) + (target->radius > 0 ? 2 : 0);
}

/* The points one radius to each side of a target's eye, as it is seen from `from`. */
void pc_find_side_points(const Agent *target, const Vec3 *from, Axes axes, Vec3 sides[2]);

/* The same for many targets. Each of `indexes` is an index into the next three arrays, and its two points go there and
 * after it. */
typedef struct SidePointQuery {
    const uint16_t *indexes;
    size_t count;
    const Agent *const *targets;
    const Vec3 *const *from;
    Vec3 *points;
    Axes axes;
} SidePointQuery;

void pc_find_many_side_points(const SidePointQuery *query);

#endif
