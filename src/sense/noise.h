/* Noises, and hearing profiles. */
#ifndef PERCEPTION_SENSE_NOISE_H
#define PERCEPTION_SENSE_NOISE_H

#include "base/array.h"
#include "base/vec.h"

typedef struct Muffle {
    uint32_t layer;
    double share; /* of its range that a noise keeps through each stretch */
} Muffle;

/* Its maker owns the array. */
typedef struct Hearing {
    double sensitivity;
    const Muffle *muffles;
    uint32_t muffle_count;
} Hearing;

typedef struct Noise {
    Vec3 position;
    double range, level;
    struct Agent *source; /* may be NULL */
    uint32_t data;        /* its maker's, or PC_NONE */
} Noise;

typedef struct Earful {
    uint32_t noise;
    struct Agent *listener;
    double distance;
} Earful;

typedef struct Noises {
    ARRAY(Noise) all; /* the first `heard` are kept only until their events have been sent */
    uint32_t heard;
    ARRAY(Earful) earfuls; /* of the update under way: by listener, then noise */
} Noises;

#endif
