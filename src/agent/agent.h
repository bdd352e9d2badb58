/* An agent: anything that perceives or can be perceived. */
#ifndef PERCEPTION_AGENT_AGENT_H
#define PERCEPTION_AGENT_AGENT_H

#include "agent/agent_def.h"
#include "base/allocator.h"
#include "base/axes.h"

/* Followed in memory by the offsets as they lie at heading 0, and then by the points where they are now. */
typedef struct SightPoints {
    uint32_t count;
    uint32_t holders; /* its agent, and the snapshots that share it */
    double furthest;  /* from the agent's position */
} SightPoints;

static inline size_t sight_points_bytes(uint32_t count) {
    return sizeof(SightPoints) + 2 * (size_t)count * sizeof(Vec3);
}
static inline Vec3 *sight_offsets(const SightPoints *points) { return (Vec3 *)(points + 1); }
static inline Vec3 *sight_positions(const SightPoints *points) { return sight_offsets(points) + points->count; }

/* A copy of `count` offsets, or NULL when memory runs out. */
SightPoints *pc_sight_points_new(Allocator *allocator, const Vec3 *offsets, uint32_t count);

/* The last holder frees them. `points` may be NULL. */
void pc_sight_points_drop(Allocator *allocator, SightPoints *points);

/* Adds a holder, and returns `points`, which may be NULL. */
static inline SightPoints *sight_points_hold(SightPoints *points) {
    if (points) points->holders++;
    return points;
}

/* The `extent` of an agent whose visibility is 0. It is too negative for any cull to pass. */
#define EXTENT_INVISIBLE (-1e30f)

#define AGENT_LAYER_MASK 0xffffffu
#if PC_MAX_NAMES > AGENT_LAYER_MASK
#error "a layer must fit in its bits of an Agent"
#endif

/* Fields that are also in AgentDef mean the same here. Those that every look reads come first, to share a cache line.
 * It is packed tightly, since an agent and all that goes with it must fit in 512 bytes. */
typedef struct Agent {
    Vec3 eye;
    const struct Vision *vision;
    Vec3 forward; /* a unit vector */
    uint32_t team;
    float extent; /* no sight point is further than this from the eye; 0 only if the eye is the one sight point */

    double base; /* the one coordinate in which its position differs from its eye: z, or y in a side view */
    double heading, pitch, eye_height, radius;
    SightPoints *sight_points; /* the table owns them; NULL for its eye alone */
    uint32_t body;             /* an obstacle's index, or NO_INDEX */
    unsigned layer : 24;
    unsigned enabled : 1, removed : 1;
    unsigned is_released : 1; /* it has been removed, and the host has been told that the world no longer names it */
    unsigned is_marked : 1;   /* the host still holds it, although it has been removed */
    unsigned in_side_view : 1, is_y_down : 1; /* as its world is */
    unsigned has_pitch : 1;                   /* `pitch` is not 0; a bulk move tests this along with the other flags */
    unsigned ignores_one : 1;                 /* its `ignore` was given as an obstacle, and not as a list */

    double visibility;
    const struct Hearing *hearing;
    const struct Awareness *awareness;
    double period_start; /* it is due to look an interval after this time; -HUGE_VAL until its first look */
    uint64_t number;     /* counts from 1 in order of age, and unlike its row never changes */
    uint32_t last_look;  /* the low bits of the number of an update: see sight/schedule.c */
    uint32_t index;      /* of its id; NO_INDEX in a row that is a hole */
    uint32_t first_memory;
    uint32_t ref_count; /* memories and noises that name it */
} Agent;

/* An agent's order is a key for sorting by age, and is never 0. There is a gap after each, for agents that a loaded
 * game remembers but no longer has: order_after_gone gives each of those the next key, for as long as the gap lasts. */
#define ORDER_GAP ((uint64_t)1 << 22)

static inline uint64_t agent_order(const Agent *agent) { return agent->number * ORDER_GAP; }
static inline uint64_t order_after_gone(uint64_t order) { return order + (order % ORDER_GAP < ORDER_GAP - 1); }

static inline bool agent_is_active(const Agent *agent) { return agent->enabled && !agent->removed; }
static inline bool agent_is_observer(const Agent *agent) { return agent->vision && agent_is_active(agent); }

/* The host may now free its profiles. */
static inline void agent_mark_removed(Agent *agent) {
    agent->removed = true;
    agent->vision = NULL;
    agent->hearing = NULL;
    agent->awareness = NULL;
}

/* Makes a removed agent one that nothing in the world names. */
static inline void agent_release(Agent *agent) {
    agent->is_released = true;
    agent->ref_count = agent->first_memory = 0;
}

static inline Vec3 agent_position(const Agent *agent) {
    const Vec3 *eye = &agent->eye;
    return agent->in_side_view ? v3(eye->x, agent->base, eye->z) : v3(eye->x, eye->y, agent->base);
}

static inline double eye_distance_squared(const Agent *observer, const Agent *target) {
    const Vec3 offset = v3_sub(target->eye, observer->eye);
    return v3_dot(offset, offset);
}

/* Where its eye would be at this position and eye height. */
static inline Vec3 agent_eye_at(const Agent *agent, Vec3 position, double height) {
    if (!agent->in_side_view) return v3(position.x, position.y, position.z + height);
    return v3(position.x, agent->is_y_down ? position.y - height : position.y + height, position.z);
}

static inline void agent_move_to(Agent *agent, Vec3 position) {
    agent->eye = agent_eye_at(agent, position, agent->eye_height);
    agent->base = agent->in_side_view ? position.y : position.z;
}

/* It leaves `forward` as it is. */
static inline void agent_set_pitch(Agent *agent, double pitch) {
    agent->pitch = pitch;
    agent->has_pitch = pitch != 0;
}

/* Tilts a level unit direction up by the agent's pitch. */
Vec3 pc_agent_pitched(const Agent *agent, Vec2 direction);

/* `direction` is that of the heading, on the ground. */
static inline void agent_face_along(Agent *agent, double heading, Vec2 direction) {
    agent->heading = heading;
    agent->forward = agent->has_pitch ? pc_agent_pitched(agent, direction) : v2_at_height(direction, 0);
}

static inline void agent_face(Agent *agent, Axes axes, double heading) {
    agent_face_along(agent, heading, axes_direction(axes, heading));
}

/* Looking straight up or down leaves the heading as it was. */
static inline void agent_look_along(Agent *agent, Axes axes, Vec3 direction) {
    agent->forward = v3_normalized(direction);
    if (direction.x != 0 || direction.y != 0) agent->heading = axes_heading(axes, v3_xy(direction));
}

/* Works out where its sight points are, from its position and heading. */
void pc_agent_place_sight_points(const Agent *agent, Axes axes);

/* The heading that its views are centred on. In a side view pitch lies in their plane, and so turns them. */
static inline double agent_view_heading(const Agent *agent) {
    const Vec2 ahead = v3_xy(agent->forward);
    bool is_turned = agent->in_side_view && agent->has_pitch && (ahead.x != 0 || ahead.y != 0);
    return is_turned ? axes_heading(AXES_SCREEN, ahead) : agent->heading; /* "z-up" has the same headings */
}

#endif
