/* Who hears each noise, and how obstacles muffle it on the way. */
#ifndef PERCEPTION_HEARING_HEARING_H
#define PERCEPTION_HEARING_HEARING_H

#include "agent/proximity_grid.h"
#include "hearing/noise_report.h"
#include "hearing/sound.h"

typedef ARRAY(Noise) NoiseArray;

typedef struct HeardNoise {
    uint32_t listener; /* a row */
    uint32_t noise;    /* its place in the array of noises */
    Arrival arrival;
    uint32_t first_corner, corner_count; /* of its path, among the scratch's `corners` */
} HeardNoise;

/* Working memory, and the result. All zeros is valid. */
typedef struct HearingScratch {
    NearbyAgents nearby;
    ARRAY(Ear) ears; /* within range of one noise */
    SoundScratch sound;
    ARRAY(Vec3) path; /* of the last report */
    bool keeps_corners;
    ARRAY(Vec3) corners; /* of each heard noise's path, from the ear back */
    ARRAY(HeardNoise) unsorted;
    IndexArray starts;
    ARRAY(HeardNoise) heard; /* by listener, then noise */
} HearingScratch;

/* What hearing reads, and its scratch memory. The scene has been flushed, and the proximity grid is built. */
typedef struct HearingQuery {
    const Scene *scene;
    const AgentTable *agents;
    const ProximityGrid *proximity;
    double highest_sensitivity; /* of any agent */
    SceneScratch *scene_scratch;
    HearingScratch *scratch;
    HearingRule *rule;
    void *user; /* for the rule */
} HearingQuery;

void pc_hearing_scratch_free(HearingScratch *scratch, Allocator *allocator);

NoiseSource pc_noise_source(const AgentTable *agents, const Noise *noise);

/* Fills scratch->heard for the noises from `first` on. False when memory runs out. */
bool pc_hear_noises(const HearingQuery *query, const NoiseArray *noises, uint32_t first);

/* Needs no proximity grid. False when memory runs out. */
bool pc_explain_noise(const HearingQuery *query, const Agent *listener, const Noise *noise, NoiseReport *report);

#endif
