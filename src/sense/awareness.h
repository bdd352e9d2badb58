/* An awareness profile: how suspicion rises and falls, and what its stages are called. */
#ifndef PERCEPTION_SENSE_AWARENESS_H
#define PERCEPTION_SENSE_AWARENESS_H

#include "base/config.h"

#define PC_MAX_STATES 32

typedef struct AlertState {
    double threshold;
    uint32_t name; /* its maker's number for it */
} AlertState;

/* Times are in seconds. Its maker owns the array. */
typedef struct Awareness {
    double fill_time, hold_time, drain_time, forget_time;
    const AlertState *states; /* by rising threshold, from "unaware" at 0 */
    uint32_t state_count;
} Awareness;

#endif
