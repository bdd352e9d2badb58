/* Whether a building may stand somewhere. The scene must be settled. */
#ifndef PERCEPTION_QUERY_PLACE_H
#define PERCEPTION_QUERY_PLACE_H

#include "query/site.h"
#include "scene/host.h"

#define PROBE_COUNT 8

typedef struct Plan {
    Footprint footprint;
    double level;  /* of `position`: the height of a flat world, and what the game's raycast is asked round */
    double height; /* HUGE_VAL for no top */
    double margin, reach;
    double max_slope, max_step; /* HUGE_VAL for no limit */
    Filter ground, blocking;    /* both of COVER_ANY */
    bool by_probes;
} Plan;

/* In the order that they are reported. */
typedef enum Refusal { REFUSAL_NONE, REFUSAL_NO_GROUND, REFUSAL_COLLISION, REFUSAL_SLOPE, REFUSAL_STEP } Refusal;

typedef struct Probe {
    Vec2 at;
    bool hit;
    Ground ground;
} Probe;

typedef struct Verdict {
    Refusal refusal;
    Spot spot; /* of the refusal */
    double slope, step, height;
    Probe probes[PROBE_COUNT]; /* if the plan asked for them */
} Verdict;

/* Judges the ground and the obstacles; agents are the caller's to add. False when memory runs out. */
bool pc_judge_plan(Scene *scene, const HostRays *host, SiteScratch *scratch, const Plan *plan, Verdict *verdict);

#endif
