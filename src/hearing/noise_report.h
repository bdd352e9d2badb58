/* Why a listener does or does not hear a noise, and that as a sentence. */
#ifndef PERCEPTION_HEARING_NOISE_REPORT_H
#define PERCEPTION_HEARING_NOISE_REPORT_H

#include "base/text.h"
#include "hearing/profile.h"

/* In the order that they are tested. Those before NOISE_OUT_OF_RANGE filter it out. */
typedef enum NoiseReason {
    NOISE_NO_HEARING,
    NOISE_LISTENER_DISABLED,
    NOISE_ITS_OWN,
    NOISE_FROM_ALLY,
    NOISE_WRONG_LAYER,
    NOISE_OUT_OF_RANGE,
    NOISE_MUFFLED,
    NOISE_RULE,
    NOISE_HEARD
} NoiseReason;

typedef struct NoiseReport {
    NoiseReason reason;
    Arrival arrival;     /* along the straight line, if the noise does not reach the listener */
    double reach, share; /* the greatest cost that is heard, and what the path's obstacles leave of it */
    double rule_factor;
    ObstacleId obstacle; /* for NOISE_MUFFLED */
    const Vec3 *path;    /* from the noise to the ear; it lies in the context */
    uint32_t path_count;
} NoiseReport;

/* `obstacle` is what the host calls the report's, or NULL if it has none. */
void pc_write_noise_report(const NoiseReport *report, const char *listener, const char *obstacle, const TextSink *sink);

#endif
