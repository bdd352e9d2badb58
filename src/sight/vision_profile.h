/* A vision profile: where an observer can see, and what it looks for. A new field of vision starts here. */
#ifndef PERCEPTION_SIGHT_VISION_PROFILE_H
#define PERCEPTION_SIGHT_VISION_PROFILE_H

#include "base/cone.h"
#include "scene/filter.h"

/* A cone of sight. */
typedef struct Zone {
    double range, fov;
    double gain, far_gain; /* the gain at the eye, and the share of that left at `range` */
    double dark_gain;      /* the share of the gain that is left with no light */
    double vertical_fov;   /* negative for none; with one, `fov` is measured on the ground */
    Layers targets;        /* the layers of agents that it looks for */

    /* Worked out by pc_vision_prepare. */
    double range_squared;
    Cone cone, vertical;
} Zone;

#define MAIN_ZONE 0
#define MAX_CULL_CONES 3
#define CULL_DIRECTIONS 16

/* A cone that the broad phase culls with. */
typedef struct CullCone {
    float range;
    float cosine, sine; /* of half its angle */
} CullCone;

/* The host owns the arrays that it points to. */
typedef struct Vision {
    Zone *zones; /* the main cone, then the others */
    uint32_t zone_count;
    double lose_range;
    Layers targets; /* those that any of its zones looks for */
    Layers blocked_by;
    bool allies, has_rule;
    bool ignore_height; /* ranges and gains go by the distance on the ground */
    bool team_sees_all; /* its team sees what it would with no max_targets, interval or budget */
    double interval;
    double min_strength;
    double lose_strength; /* replaces min_strength for a target that is already seen */
    uint32_t max_targets; /* PC_NONE for no limit */

    /* Worked out by pc_vision_prepare. Each of the bounds holds every point that can be seen. */
    double lose_range_squared;
    bool has_vertical_fov;
    bool has_zone_targets;               /* some zone looks for fewer layers than `targets` */
    double reach;                        /* the longest range; may be infinite */
    CullCone cull_cones[MAX_CULL_CONES]; /* together they hold every zone, out to its range */
    uint32_t cull_cone_count;
    CullCone lose_cone;              /* the main cone, out to lose_range; its range is 0 if that is no further */
    double ball_offset, ball_radius; /* a bounding ball, centred `ball_offset` ahead of the eye */
    /* How far sight extends in a direction. Entry i is for the directions whose cosine with
     * `forward` is at most 2 * (i + 1) / CULL_DIRECTIONS - 1. */
    float extents[CULL_DIRECTIONS + 1];
} Vision;

static inline bool has_lose_range(const Vision *vision) { return vision->lose_range > vision->zones[MAIN_ZONE].range; }

/* The square of the distance that its ranges are compared with. */
static inline double squared_range_to(const Vision *vision, Vec3 offset) {
    return vision->ignore_height ? v2_dot(v3_xy(offset), v3_xy(offset)) : v3_dot(offset, offset);
}

/* A zone with the default gains, and no vertical_fov. */
Zone pc_default_zone(double range, double fov);

/* A vision with every default, and no zones yet. */
Vision pc_default_vision(void);

/* Call once the fields are set, and before any agent uses the vision. */
void pc_vision_prepare(Vision *vision);

#endif
