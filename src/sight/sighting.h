/* What a look at one target finds, and the game's functions that a look may call. */
#ifndef PERCEPTION_SIGHT_SIGHTING_H
#define PERCEPTION_SIGHT_SIGHTING_H

#include <float.h>

#include "scene/hit.h"

typedef struct Sighting {
    double strength;
    double exposure;  /* the share of sight points that count */
    double light;     /* on the target, from 0 to 1 */
    uint32_t zone;    /* the best one that a counting point is in */
    ObstacleId cover; /* the first see-through obstacle that dims it, if any */
} Sighting;

/* Only this last factor can make a strength overflow. It is kept finite, since infinity times a `dt` of 0 is NaN. */
static inline double strength_after_rule(double strength, double factor) { return minimum(strength * factor, DBL_MAX); }

/* What a vision's rule is told. */
typedef struct RuleArguments {
    AgentId observer, target;
    double distance, angle; /* from eye to eye */
    Sighting sighting;
} RuleArguments;

struct Arrival;
struct Noise;

typedef struct Callbacks {
    UserRaycast raycast;
    /* Calls the rule of the observer's vision, and returns its factor, which is not negative. It is passed
     * `raycast.user`, and is called on the same terms as the raycast. */
    double (*rule)(void *user, const RuleArguments *arguments);
    /* The same for the rule of a hearing: see HearingRule. */
    double (*hearing_rule)(void *user, AgentId listener, const struct Noise *noise, const struct Arrival *arrival);
} Callbacks;

#endif
