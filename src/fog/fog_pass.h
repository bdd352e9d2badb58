/* What the parts of a fog's update share. */
#ifndef PERCEPTION_FOG_FOG_PASS_H
#define PERCEPTION_FOG_FOG_PASS_H

#include "fog/fog_cache.h"
#include "placement/ground.h"
#include "sight/narrow_phase.h"

/* The first and last column of some cells. There are none if `first` is the greater. */
typedef struct ColumnSpan {
    int first, last;
} ColumnSpan;

/* Working memory. All zeros is valid. */
typedef struct FogScratch {
    ObstacleList obstacles;
    IndexArray observers, nearby;   /* rows of agents: all that clear the fog, and those near one chunk */
    ARRAY(double) heights;          /* of one chunk */
    ARRAY(const Obstacle *) solids; /* likewise */
    ARRAY(uint64_t) bits;           /* for fog/shadows.c */
    ARRAY(ColumnSpan) spans;        /* likewise */
    ARRAY(float) horizons;          /* for fog/sweep.c */
    ARRAY(uint8_t) marks;           /* likewise */
} FogScratch;

/* What one update of a fog reads and writes. The fog's cache has been prepared. */
typedef struct FogPass {
    Fog *fog;
    FogCache *cache;
    Allocator *cache_allocator;
    const SightQuery *sight;
    FogScratch *scratch;
    Filter ground;
    double storey; /* the limit on the height of ground: see placement/ground.h */
    bool out_of_memory;
} FogPass;

static inline Allocator *fog_scratch_allocator(const FogPass *pass) { return pass->sight->scene_scratch->allocator; }

/* Notes a failure to get memory. Returns its argument. */
static inline bool fog_had_memory(FogPass *pass, bool had_memory) {
    pass->out_of_memory |= !had_memory;
    return had_memory;
}

/* No point that the observer can see is further than this from its eye on the ground, even after rounding. */
static inline double fog_reach(const Agent *observer) {
    return with_tolerance(with_tolerance(observer->vision->reach)) +
           PC_SURFACE_EPSILON * v2_max_abs(v3_xy(observer->eye));
}

/* Whether a zone holds every direction. */
static inline bool zone_is_all_around(const Zone *zone) { return zone->fov == 360 && zone->vertical_fov < 0; }

/* Fills scratch->obstacles. */
static inline const ObstacleList *fog_obstacles(FogPass *pass, Box2 area) {
    const SightQuery *sight = pass->sight;
    fog_had_memory(pass, pc_list_obstacles(sight->scene, sight->scene_scratch, area, &pass->scratch->obstacles));
    return &pass->scratch->obstacles;
}

/* The height of the ground at a point, among obstacles that may be there. */
static inline double fog_ground_among(const FogPass *pass, const ObstacleList *obstacles, Vec2 at, Ground *ground) {
    return pc_storey_ground_at(obstacles, &pass->ground, at, pass->storey, ground) ? ground->surface.height
                                                                                   : pass->fog->def.level;
}

#endif
