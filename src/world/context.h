/* The scratch memory of queries and updates. Nothing in it affects a result, and a query writes to nothing else. It is
 * kept from call to call, so that a running game soon stops allocating. */
#ifndef PERCEPTION_WORLD_CONTEXT_H
#define PERCEPTION_WORLD_CONTEXT_H

#include "awareness/profile.h"
#include "fog/fog_pass.h"
#include "hearing/hearing.h"
#include "placement/scratch.h"
#include "sight/danger.h"
#include "sight/sight_pass.h"
#include "view/envelope/envelope.h"
#include "view/plane_ray.h"
#include "view/polygon.h"
#include "view/scan_scratch.h"
#include "world/diagnosis.h"
#include "world/world.h"

/* The most that any agent's profiles ask for. It is kept for as long as agents and profiles stay the same. */
typedef struct ProfileMaxima {
    uint64_t agents_version, profiles_version;
    bool has_hearing;
    LayerBits sound_layers; /* that matter to any hearing with `around` */
    double sensitivity;
    uint32_t states; /* 0 if no agent has awareness */
} ProfileMaxima;

/* It points into itself, so it must stay where it was initialised. */
typedef struct Context {
    Allocator allocator;
    SceneScratch scene;
    SortItemArray sorted;

    /* For updates. */
    SightScratch sight;
    HearingScratch hearing;
    IndexArray lost, gained;             /* places among the old contacts, and among the new */
    ContactArray team_lost, team_gained; /* of the team sightings; only `target` and `team` are set */
    ProfileMaxima maxima;

    /* For queries. */
    DangerScratch danger;
    Envelope envelope;
    Polygon2 polygon;
    PlaneScratch plane;
    ScanScratch scan;
    PlacementScratch placement;
    FogScratch fog;
    NearbyAgents nearby;
    ARRAY(uint8_t) layer_flags;
    IndexArray slots_by_row, saved_names; /* for saved games */

    /* Lists that go to the host, or come from it. */
    IdArray ids;
    ARRAY(MemoryCopy) memories;
    ARRAY(Diagnosis) diagnoses;
    ARRAY(double) poses;
    IndexArray layers;
} Context;

void pc_context_init(Context *context, Allocator allocator);

/* Frees all that the context holds, but not the Context itself. */
void pc_context_destroy(Context *context);

static inline SightQuery sight_query(const World *world, Context *context, const Callbacks *callbacks) {
    SightQuery query = {&world->scene,
                        &world->agents,
                        &world->lights,
                        {&world->contacts, NULL},
                        callbacks,
                        &context->scene,
                        &context->sight.narrow_phase,
                        NULL,
                        world->lights.ambient < 1};
    return query;
}

static inline HearingQuery hearing_query(const World *world, Context *context, const Callbacks *callbacks) {
    HearingQuery query = {&world->scene,   &world->agents,    &world->proximity,       context->maxima.sensitivity,
                          &context->scene, &context->hearing, callbacks->hearing_rule, callbacks->raycast.user};
    return query;
}

#endif
