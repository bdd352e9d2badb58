/* An agent: anything that perceives or can be perceived. */
#ifndef PERCEPTION_SENSE_AGENT_H
#define PERCEPTION_SENSE_AGENT_H

#include "base/axes.h"
#include "sense/awareness.h"
#include "sense/noise.h"
#include "sense/vision.h"

#define NO_TEAM 0

/* Followed in memory by the offsets, as they lie at heading 0. */
typedef struct SightPoints {
    uint32_t count;
    double furthest; /* from `position` */
} SightPoints;

static inline Vec3 *sight_offsets(const SightPoints *points) { return (Vec3 *)(points + 1); }

/* Its maker owns its memory and all that it points to, and keeps them in place until the world releases it. After
 * writing a field, tell the world: see sense/world.h. */
typedef struct Agent {
    Vec3 position;
    Vec3 forward; /* a unit vector */
    double heading, eye_height, radius, visibility;
    const SightPoints *sight_points; /* NULL for its eye alone */
    Obstacle *body;
    const Vision *vision;
    const Hearing *hearing;
    const Awareness *awareness;
    uint64_t number; /* counts from 1 in order of age, and unlike the rank never changes */
    uint32_t layer, team;
    uint32_t handle; /* its maker's name for it */
    uint32_t rank;   /* in the roster, or PC_NONE once it has left */
    uint32_t first_memory;
    uint32_t pins;   /* memories and noises that name it */
    uint8_t listens; /* a bit for each kind of event that it has handlers for */
    bool enabled, removed;
} Agent;

static inline Vec3 agent_eye(const Agent *agent) {
    return v3(agent->position.x, agent->position.y, agent->position.z + agent->eye_height);
}

static inline void agent_face(Agent *agent, Axes axes, double heading) {
    agent->heading = heading;
    agent->forward = v2_at_height(axes_direction(axes, heading), 0);
}

/* Looking straight up or down leaves the heading as it was. */
static inline void agent_look_along(Agent *agent, Axes axes, Vec3 direction) {
    agent->forward = v3_normalized(direction);
    if (direction.x != 0 || direction.y != 0) agent->heading = axes_heading(axes, v3_xy(direction));
}

static inline bool agent_is_active(const Agent *agent) { return agent->enabled && !agent->removed; }

/* No point at which it can be seen is further than this from its eye. */
static inline double agent_extent(const Agent *agent) {
    return maximum(agent->radius, agent->sight_points ? agent->sight_points->furthest + fabs(agent->eye_height) : 0);
}

#endif
