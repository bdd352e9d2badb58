/* Hearing profiles, the noises that they hear, and how a noise arrives. */
#ifndef PERCEPTION_HEARING_PROFILE_H
#define PERCEPTION_HEARING_PROFILE_H

#include "base/vec.h"
#include "scene/obstacle.h"

typedef struct Muffle {
    uint32_t layer;
    double share; /* of its range that a noise keeps through each stretch of that layer */
} Muffle;

/* The host owns the arrays. */
typedef struct Hearing {
    double sensitivity, far_gain, min_gap;
    const Muffle *muffles;
    uint32_t muffle_count;
    Layers around, targets;
    bool allies, has_rule;

    /* Set by pc_hearing_prepare: the layers whose muffle is 0, and those whose muffle is between 0 and 1. The ids of
     * the second follow those of the first. */
    Layers stopping, weakening;
    double largest_share; /* of the weakening layers, or 0 */
    LayerBits layer_bits; /* of every layer that it notices */
} Hearing;

/* What listeners can tell of the agent that made a noise. All zeros is no source. */
typedef struct NoiseSource {
    uint64_t order; /* see agent_order */
    uint32_t team, layer;
} NoiseSource;

typedef struct Noise {
    Vec3 position;
    double range, level;
    AgentId source;          /* may be none */
    uint32_t data;           /* a number for the host's own use, or PC_NONE */
    NoiseSource gone_source; /* of a loaded noise whose source the game no longer has */
} Noise;

/* How a noise reaches one listener. */
typedef struct Arrival {
    double distance; /* in a straight line */
    double path_length, strength;
    Vec3 heard_from; /* the path's last corner, or the noise's position */
} Arrival;

/* Calls the rule of the listener's hearing, and returns its factor, which is not negative. It is called on the same
 * terms as the game's raycast. */
typedef double HearingRule(void *user, AgentId listener, const Noise *noise, const Arrival *arrival);

Hearing pc_default_hearing(void);

/* Call once the fields are set. `ids` is room for as many layers as `muffles` and `around` hold together. */
void pc_hearing_prepare(Hearing *hearing, uint32_t *ids);

/* Whether sound takes the same paths to both. May be false for the same layers in another order. */
bool pc_hearings_share_paths(const Hearing *a, const Hearing *b);

static inline double muffle_of(const Hearing *hearing, uint32_t layer) {
    for (uint32_t i = 0; i < hearing->muffle_count; i++) {
        if (hearing->muffles[i].layer == layer) return hearing->muffles[i].share;
    }
    return layers_have(&hearing->around, layer) ? 0 : 1;
}

/* The layers that stop or weaken a sound. */
static inline Layers muffling_layers(const Hearing *hearing) {
    Layers layers = hearing->stopping;
    layers.count += hearing->weakening.count;
    return layers;
}

/* Whether obstacles of a layer can change the path or the cost of a sound. */
static inline bool hearing_notices(const Hearing *hearing, uint32_t layer) {
    return muffle_of(hearing, layer) < 1 || layers_have(&hearing->around, layer);
}

/* The greatest cost at which a noise is heard. The range is capped, so that an infinite one times 0 is 0. */
static inline double noise_reach(const Noise *noise, double sensitivity) {
    return minimum(noise->range, 1e150) * sensitivity;
}

/* It has no range yet. */
static inline Noise default_noise(void) {
    Noise noise = {{0, 0, 0}, 0, 0.5, {NO_INDEX, 0}, PC_NONE, {0, 0, 0}};
    return noise;
}

#endif
