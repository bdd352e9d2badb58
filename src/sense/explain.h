/* Why an observer does or does not see a target. The scene must be settled. */
#ifndef PERCEPTION_SENSE_EXPLAIN_H
#define PERCEPTION_SENSE_EXPLAIN_H

#include "sense/look.h"

/* The first that applies. Those before FINDING_INVISIBLE are all "filtered". */
typedef enum Finding {
    FINDING_NO_VISION,
    FINDING_OBSERVER_OFF,
    FINDING_TARGET_OFF,
    FINDING_ITSELF,
    FINDING_ALLY,
    FINDING_WRONG_LAYER,
    FINDING_INVISIBLE,
    FINDING_OUT_OF_RANGE,
    FINDING_OUTSIDE_FOV,
    FINDING_BLOCKED,
    FINDING_RULE,
    FINDING_TOO_FAINT,
    FINDING_VISIBLE
} Finding;

typedef struct Explanation {
    Finding finding;
    double distance, angle; /* from eye to eye */
    double strength;
    double gain; /* the mean over the points that count, cover included */
    double exposure, rule_factor;
    uint32_t zone;            /* that the target is in, or PC_NONE */
    uint32_t nearest_zone;    /* when it is in none: the longest if out of range, else the widest that reaches */
    double reach;             /* of that zone */
    const Obstacle *obstacle; /* that blocks, or the oldest that dims */
} Explanation;

/* False when memory runs out. */
bool pc_explain(World *world, const Host *host, const Agent *observer, const Agent *target, Explanation *explanation);

#endif
