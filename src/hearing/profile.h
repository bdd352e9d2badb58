/* Hearing profiles, and the noises that they hear. */
#ifndef PERCEPTION_HEARING_PROFILE_H
#define PERCEPTION_HEARING_PROFILE_H

#include "base/id.h"
#include "base/vec.h"

typedef struct Muffle {
    uint32_t layer;
    double share; /* of its range that a noise keeps through each stretch of that layer */
} Muffle;

/* The host owns the array. */
typedef struct Hearing {
    double sensitivity;
    const Muffle *muffles;
    uint32_t muffle_count;
} Hearing;

typedef struct Noise {
    Vec3 position;
    double range, level;
    AgentId source; /* may be none */
    uint32_t data;  /* a number for the host's own use, or PC_NONE */
} Noise;

static inline Hearing default_hearing(void) {
    Hearing hearing = {1, NULL, 0};
    return hearing;
}

/* It has no range yet. */
static inline Noise default_noise(void) {
    Noise noise = {{0, 0, 0}, 0, 0.5, {NO_INDEX, 0}, PC_NONE};
    return noise;
}

#endif
