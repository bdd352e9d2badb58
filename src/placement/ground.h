/* The ground: the highest surface at a point. A storey limit is a height above which solids and meshes are not ground,
 * or HUGE_VAL. Terrain is ground at any height. */
#ifndef PERCEPTION_PLACEMENT_GROUND_H
#define PERCEPTION_PLACEMENT_GROUND_H

#include "placement/placement_def.h"
#include "scene/query_box.h"
#include "shape/circle_sphere.h"

/* The storey limit for ground at most `max_rise` above `level`. `max_rise` may be HUGE_VAL. */
static inline double storey_limit(double level, double max_rise) { return level + with_tolerance(max_rise); }

/* The greatest height at which a shape is within a storey limit, with room for its rounding. */
static inline double shape_storey_limit(const Shape *shape, double limit) {
    return limit + shape_tolerance(shape, v3(0, 0, limit));
}

/* Whether a shape is a solid whose top is above a storey limit, so that none of it is ground. */
static inline bool solid_is_above_storey(const Shape *shape, double limit) {
    if (limit == HUGE_VAL || shape->type->faces) return false;
    double rise = shape->type->kind == SHAPE_SPHERE ? ((const Round *)shape)->radius : shape->height;
    return shape->position.z + rise > shape_storey_limit(shape, limit);
}

/* The highest surface within a storey limit, among the listed obstacles that the filter takes; the oldest's of equals.
 * Returns its obstacle, or NULL. */
const Obstacle *pc_storey_ground_at(const ObstacleList *list, const Filter *filter, Vec2 at, double limit,
                                    Ground *ground);

/* The same with no limit. */
static inline const Obstacle *pc_ground_at(const ObstacleList *list, const Filter *filter, Vec2 at, Ground *ground) {
    return pc_storey_ground_at(list, filter, at, HUGE_VAL, ground);
}

/* The height of the highest such surface that is not above `max_height`, or -HUGE_VAL. A mesh may have several. */
double pc_ground_height_at(const ObstacleList *list, const Filter *filter, Vec2 at, double max_height);

#endif
