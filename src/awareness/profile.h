/* An awareness profile: how suspicion rises and falls, and what its states are called. Also a memory as the host reads
 * it. */
#ifndef PERCEPTION_AWARENESS_PROFILE_H
#define PERCEPTION_AWARENESS_PROFILE_H

#include "base/id.h"
#include "base/vec.h"

typedef struct AlertState {
    double threshold;
    uint32_t name; /* the number of a name: see world/library.h */
} AlertState;

/* Times are in seconds. The host owns the array. */
typedef struct Awareness {
    double fill_time, hold_time, drain_time, forget_time;
    const AlertState *states; /* by rising threshold, from "unaware" at 0 */
    uint32_t state_count;
    double teleport_speed; /* infinite for no limit */
    double merge_range;    /* negative for none */
} Awareness;

/* It has no states yet. */
static inline Awareness default_awareness(void) {
    Awareness awareness = {1.5, 2, 5, 20, NULL, 0, HUGE_VAL, -1};
    return awareness;
}

/* PC_NONE if it has no state of this name. */
static inline uint32_t state_named(const Awareness *awareness, uint32_t name) {
    for (uint32_t i = 0; i < awareness->state_count; i++) {
        if (awareness->states[i].name == name) return i;
    }
    return PC_NONE;
}

typedef enum Sense { SENSE_SIGHT, SENSE_HEARING, SENSE_ALERT } Sense;

/* A copy of what an agent remembers of one target. */
typedef struct MemoryCopy {
    AgentId target; /* none for a noise with no source */
    double level, age;
    uint32_t state; /* its name */
    Sense sense;
    Vec3 position, velocity;
} MemoryCopy;

#endif
