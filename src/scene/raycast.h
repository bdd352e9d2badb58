/* Lines through a whole scene, which must be settled. */
#ifndef PERCEPTION_SCENE_RAYCAST_H
#define PERCEPTION_SCENE_RAYCAST_H

#include "scene/scene.h"

typedef struct Hit {
    Vec3 point, normal; /* the normal is a unit vector that faces the ray */
    double distance;
    const Obstacle *obstacle; /* NULL for a hit of the game's own */
} Hit;

/* The unit normal on the side that a ray comes from. Where `normal` is zero, straight back along the ray. */
static inline Vec3 normal_facing(Vec3 normal, Vec3 direction) {
    normal = v3_normalized(v3_is_zero(normal) ? direction : normal);
    return v3_mul_add(v3(0, 0, 0), normal, v3_dot(normal, direction) > 0 ? -1 : 1); /* adding to zero leaves no -0 */
}

/* Whether any point between a and b touches an obstacle. The same both ways. */
bool pc_scene_blocked(const Scene *scene, const Vec3 *a, const Vec3 *b, const Filter *filter);

/* pc_scene_blocked for each of at most LINES_AT_ONCE lines; true is anything but 0. */
void pc_scene_block_lines(const Scene *scene, const SightLine *lines, uint32_t count, const Filter *filter,
                          uint8_t *blocked);

/* The obstacle nearest to `a` that blocks the line, or NULL if pc_scene_blocked is false. */
const Obstacle *pc_scene_blocker(const Scene *scene, const Vec3 *a, const Vec3 *b, const Filter *filter);

/* The nearest hit within `range`, ties going to the oldest obstacle. `direction` is not zero. */
bool pc_scene_raycast(const Scene *scene, Vec3 origin, Vec3 direction, double range, const Filter *filter, Hit *hit);

/* Fills scene->crossings, oldest obstacle first. False when memory runs out. */
bool pc_scene_find_crossings(Scene *scene, const Vec3 *a, const Vec3 *b, const Filter *filter);

#endif
