/* The fields of an agent that a game sets and reads. */
#ifndef PERCEPTION_AGENT_AGENT_DEF_H
#define PERCEPTION_AGENT_AGENT_DEF_H

#include "base/id.h"
#include "base/vec.h"

#define NO_TEAM 0

/* The host owns the profiles, and keeps each in place for as long as an agent that has not been removed uses it. */
typedef struct AgentDef {
    Vec3 position;
    double heading, pitch;
    Vec3 forward; /* of any length. When adding an agent, zero means along `heading` and `pitch` */
    double eye_height, radius, visibility;
    const Vec3 *sight_points;   /* offsets from `position` at heading 0. The world keeps a copy */
    uint32_t sight_point_count; /* 0 for its eye alone */
    uint32_t layer, team;
    ObstacleId body;
    const ObstacleId *ignored; /* may include obstacles that are gone. The world keeps a copy */
    uint32_t ignored_count;
    bool ignores_one; /* only for the host to read back: the game gave an obstacle, and not a list */
    const struct Vision *vision;
    const struct Hearing *hearing;
    const struct Awareness *awareness;
    bool enabled;
} AgentDef;

typedef enum AgentField {
    AGENT_POSITION,
    AGENT_HEADING, /* setting it, or the pitch, points `forward` along the two */
    AGENT_PITCH,
    AGENT_FORWARD, /* setting it turns `heading` */
    AGENT_EYE_HEIGHT,
    AGENT_SIGHT_POINTS,
    AGENT_RADIUS,
    AGENT_LAYER,
    AGENT_TEAM,
    AGENT_VISIBILITY,
    AGENT_VISION,
    AGENT_HEARING,
    AGENT_AWARENESS,
    AGENT_ENABLED,
    AGENT_IGNORE,
    AGENT_BODY
} AgentField;

/* A flat list of poses has x, y, z and heading for each agent, in the game's axes. */
enum { POSE_HEADING = 3, POSE_SIZE = 4 };

typedef struct AgentPose {
    Vec3 position;
    double heading;
} AgentPose;

#endif
