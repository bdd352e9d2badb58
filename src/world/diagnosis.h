/* A likely mistake in how a world is set up. */
#ifndef PERCEPTION_WORLD_DIAGNOSIS_H
#define PERCEPTION_WORLD_DIAGNOSIS_H

#include "base/id.h"
#include "base/text.h"

typedef enum Problem {
    PROBLEM_UNUSED_TARGET_LAYER, /* a profile names a layer that nothing has */
    PROBLEM_UNUSED_BLOCKING_LAYER,
    PROBLEM_UNUSED_MUFFLE_LAYER,
    PROBLEM_UNUSED_AROUND_LAYER,
    PROBLEM_UNUSED_SOURCE_LAYER,
    PROBLEM_EYE_INSIDE, /* an obstacle */
    PROBLEM_EYE_ON_FLOOR,
    PROBLEM_UNUSED_FOG_TEAM, /* a fog that no agent can clear */
    PROBLEM_FOG_WITHOUT_TEAM,
    PROBLEM_UNUSED_SHADOW_LAYER,
    PROBLEM_LIGHT_INSIDE,
    PROBLEM_LIGHT_IN_DAYLIGHT /* given for the oldest light only */
} Problem;

typedef struct Diagnosis {
    Problem problem;
    AgentId agent;       /* none for a problem with a fog or a light */
    ObstacleId obstacle; /* none for a problem with a layer */
    uint32_t layer;      /* 0 for a problem with an obstacle */
    uint32_t team;       /* of a fog */
    Id light;            /* or none */
} Diagnosis;

/* Writes a sentence. `subject` is what the host calls the agent, light or fog, and `culprit` the obstacle, layer or
 * team. */
void pc_write_diagnosis(const Diagnosis *diagnosis, const char *subject, const char *culprit, const TextSink *sink);

#endif
