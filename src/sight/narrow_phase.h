/* The narrow phase: the one place that decides whether a target is seen, and how strongly. Updates, `explain`, `danger`
 * and `can_see` all look through it. It changes nothing but its scratch memory. */
#ifndef PERCEPTION_SIGHT_NARROW_PHASE_H
#define PERCEPTION_SIGHT_NARROW_PHASE_H

#include "base/sort.h"
#include "scene/line_tests.h"
#include "sight/sighting.h"
#include "sight/target_light.h"
#include "sight/zones.h"

/* A candidate of which at least one sight point counts. */
typedef struct Look {
    const Agent *observer, *target;
    double strength;  /* before the rule is applied */
    double best_gain; /* of the points that count, in their light, before cover dims them */
    uint32_t counted; /* how many points count */
    uint32_t zone;    /* of the point with the best gain */
    uint32_t cover;   /* the index of the first obstacle that dims it */
} Look;

/* A sight point that counts. */
typedef struct CountedPoint {
    Vec3 point;
    double gain; /* before cover dims it */
    uint32_t zone;
} CountedPoint;

/* All zeros is valid. */
typedef struct NarrowPhase {
    struct RayBatch *batch;     /* NULL until it is needed */
    ARRAY(Look) looks;          /* the results of the last call */
    ARRAY(CountedPoint) points; /* filled only by pc_look_closely */
    ARRAY(SortItem) covers;     /* scratch for sight/explain.c */
    TargetLight light;
} NarrowPhase;

/* What looking reads, and its scratch memory. The scene has been flushed, and the lights prepared. */
typedef struct SightQuery {
    const Scene *scene;
    const AgentTable *agents;
    const LightPool *lights;
    AlreadySeen seen;
    const Callbacks *callbacks;
    SceneScratch *scene_scratch;
    NarrowPhase *narrow_phase;
    uint8_t *clearances; /* by row, and all 0 at first: what is known of the room around each target. May be NULL */
    bool has_darkness;   /* if not, everything is taken to be in full light */
} SightQuery;

static inline LightingQuery lighting_query(const SightQuery *query) {
    LightingQuery lighting = {query->lights,        query->scene,
                              query->agents,        &query->callbacks->raycast,
                              query->scene_scratch, &query->narrow_phase->light.lighting};
    return lighting;
}

void pc_narrow_phase_free(NarrowPhase *phase, Allocator *allocator);

/* Fills narrow_phase->looks, in the order of the pairs of rows given. The caller has left out targets whose visibility
 * is 0. Without `wants_details`, a look has no best gain, zone or cover. False when memory runs out. */
bool pc_look_at(const SightQuery *query, const uint32_t *observers, const uint32_t *targets, uint32_t count,
                bool wants_details);

/* As pc_look_at with details for one pair, and also fills narrow_phase->points. */
bool pc_look_closely(const SightQuery *query, const Agent *observer, const Agent *target);

/* Whether any sight point of a target counts, leaving lose_range aside. With no `target`, whether `point` would. False
 * when memory runs out. */
bool pc_can_see(const SightQuery *query, const Agent *observer, const Agent *target, const Vec3 *point, bool *can_see);

/* These two are for a look with details. The second gives the factor of the observer's rule, or 1 if it has none. */
Sighting pc_sighting_of(const SightQuery *query, const Look *look);
double pc_rule_factor(const SightQuery *query, const Look *look);

/* What stops an observer's sight. Its own body and the target's never do, and `bodies` is room for their ids. `target`
 * may be NULL. */
Filter pc_sight_filter(const Scene *scene, const AgentTable *agents, const Agent *observer, const Agent *target,
                       ObstacleId bodies[2]);

#endif
