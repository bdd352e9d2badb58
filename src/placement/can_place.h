/* Whether a building may stand somewhere. The scene must be settled. */
#ifndef PERCEPTION_PLACEMENT_CAN_PLACE_H
#define PERCEPTION_PLACEMENT_CAN_PLACE_H

#include "placement/ground_stats.h"
#include "scene/user_raycast.h"

#define PROBE_COUNT 8

typedef struct PlacementDef {
    Footprint footprint;
    double level;  /* of `position`: the height of a flat world, and what the game's raycast is asked round */
    double height; /* HUGE_VAL for no top */
    double margin, reach;
    double max_slope, max_step; /* HUGE_VAL for no limit */
    Filter ground, blocking;    /* both of ANY_OPACITY */
    bool by_probes;
} PlacementDef;

/* In the order that they are reported. */
typedef enum PlacementFailure {
    PLACEMENT_OK,
    PLACEMENT_NO_GROUND,
    PLACEMENT_COLLISION,
    PLACEMENT_SLOPE,
    PLACEMENT_STEP
} PlacementFailure;

typedef struct Probe {
    Vec2 at;
    bool hit;
    Ground ground;
} Probe;

typedef struct PlacementResult {
    PlacementFailure refusal;
    GroundPoint spot; /* of the refusal */
    double slope, step, height;
    Probe probes[PROBE_COUNT]; /* if the plan asked for them */
} PlacementResult;

/* Judges the ground and the obstacles; agents are the caller's to add. False when memory runs out. */
bool pc_can_place(Scene *scene, const UserRaycast *host, PlacementScratch *scratch, const PlacementDef *plan,
                  PlacementResult *verdict);

#endif
