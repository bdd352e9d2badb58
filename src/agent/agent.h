/* An agent: anything that perceives or can be perceived. */
#ifndef PERCEPTION_AGENT_AGENT_H
#define PERCEPTION_AGENT_AGENT_H

#include "agent/agent_def.h"
#include "base/axes.h"

/* Followed in memory by the offsets as they lie at heading 0, and then by the points where they are now. */
typedef struct SightPoints {
    uint32_t count;
    double furthest; /* from the agent's position */
} SightPoints;

static inline size_t sight_points_bytes(uint32_t count) {
    return sizeof(SightPoints) + 2 * (size_t)count * sizeof(Vec3);
}
static inline Vec3 *sight_offsets(const SightPoints *points) { return (Vec3 *)(points + 1); }
static inline Vec3 *sight_positions(const SightPoints *points) { return sight_offsets(points) + points->count; }

/* The `extent` of an agent whose visibility is 0. It is too negative for any cull to pass. */
#define EXTENT_INVISIBLE (-1e30f)

/* Fields that are also in AgentDef mean the same here. Those that every look reads come first, to share a cache line.
 */
typedef struct Agent {
    Vec3 eye;
    const struct Vision *vision;
    Vec3 forward; /* a unit vector */
    uint32_t team;
    float extent; /* no sight point is further than this from the eye; 0 only if the eye is the one sight point */

    double base_z; /* of its position, which is straight below the eye */
    double heading, eye_height, radius;
    SightPoints *sight_points; /* the table owns them; NULL for its eye alone */
    uint32_t body;             /* an obstacle's index, or NO_INDEX */
    uint32_t index;            /* of its id; NO_INDEX in a row that is a hole */

    double visibility;
    const struct Hearing *hearing;
    const struct Awareness *awareness;
    double period_start; /* it is due to look an interval after this time; -HUGE_VAL until its first look */
    uint64_t last_look;  /* the number of an update: see sight/schedule.c */
    uint64_t number;     /* counts from 1 in order of age, and unlike its row never changes */
    uint32_t layer;
    uint32_t first_memory;
    uint32_t ref_count; /* memories and noises that name it */
    bool enabled, removed;
    bool is_released; /* it has been removed, and the host has been told that the world no longer names it */
    bool is_marked;   /* the host still holds it, although it has been removed */
} Agent;

static inline bool agent_is_active(const Agent *agent) { return agent->enabled && !agent->removed; }
static inline bool agent_is_observer(const Agent *agent) { return agent->vision && agent_is_active(agent); }

static inline Vec3 agent_position(const Agent *agent) { return v3(agent->eye.x, agent->eye.y, agent->base_z); }

static inline void agent_move_to(Agent *agent, Vec3 position) {
    agent->eye = v3(position.x, position.y, position.z + agent->eye_height);
    agent->base_z = position.z;
}

/* `direction` is that of the heading, on the ground. */
static inline void agent_face_along(Agent *agent, double heading, Vec2 direction) {
    agent->heading = heading;
    agent->forward = v2_at_height(direction, 0);
}

static inline void agent_face(Agent *agent, Axes axes, double heading) {
    agent_face_along(agent, heading, axes_direction(axes, heading));
}

/* Looking straight up or down leaves the heading as it was. */
static inline void agent_look_along(Agent *agent, Axes axes, Vec3 direction) {
    agent->forward = v3_normalized(direction);
    if (direction.x != 0 || direction.y != 0) agent->heading = axes_heading(axes, v3_xy(direction));
}

#endif
