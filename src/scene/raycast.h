/* Single lines through a whole scene, which must have been flushed. */
#ifndef PERCEPTION_SCENE_RAYCAST_H
#define PERCEPTION_SCENE_RAYCAST_H

#include "scene/hit.h"
#include "scene/scene.h"

/* Passes a trace to each obstacle that it may touch, until it is done. */
void pc_scene_trace(const Scene *scene, Trace *trace, const Filter *filter);

/* Whether any point between a and b touches an obstacle. It is the same both ways, except at one-way walls. */
bool pc_scene_blocked(const Scene *scene, const Vec3 *a, const Vec3 *b, const Filter *filter);

/* The obstacle nearest to `a` that blocks the line, or NULL if pc_scene_blocked is false. */
const Obstacle *pc_scene_blocker(const Scene *scene, const Vec3 *a, const Vec3 *b, const Filter *filter);

/* The nearest hit within `range`, ties going to the oldest obstacle. */
bool pc_scene_raycast(const Scene *scene, Vec3 origin, Vec3 direction, double range, const Filter *filter, Hit *hit);

#endif
