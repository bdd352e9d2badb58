/* A vision profile, in the form that looking reads. */
#ifndef PERCEPTION_SENSE_VISION_H
#define PERCEPTION_SENSE_VISION_H

#include "base/cone.h"
#include "scene/obstacle.h"

typedef struct Zone {
    double range, fov;
    double gain, far_gain; /* the gain at the eye, and the share of that left at `range` */
    double vertical_fov;   /* negative for none; with one, `fov` is measured on the ground */

    /* Worked out by pc_vision_prepare. */
    double range_squared;
    Cone cone, vertical;
} Zone;

#define MAIN_ZONE 0

/* Its maker owns the arrays that it points to. */
typedef struct Vision {
    Zone *zones; /* the main cone, then the others */
    uint32_t zone_count;
    double lose_range;
    Layers targets, blocked_by;
    bool allies, has_rule;
    double interval;
    double min_strength;
    uint32_t max_targets; /* PC_NONE for no limit */

    /* Worked out by pc_vision_prepare. All that can be seen is within `all_round`, or within `reach` and `widest`. */
    double lose_range_squared, reach, all_round;
    Cone widest;
    double ball_offset, ball_radius; /* it is also in a ball this far ahead of the eye; perhaps an endless one */
    bool is_bare;                    /* one cone and no rule: whatever is in it has strength 1 and is seen */
} Vision;

static inline Zone zone_of(double range, double fov) {
    Zone zone = {range, fov, 1, 1, -1, 0, {0, 0}, {0, 0}};
    return zone;
}

void pc_vision_prepare(Vision *vision);

/* Whether `offset` lies within the zone's angles. `forward` is a unit vector. */
PC_INLINE bool zone_faces(const Zone *zone, Vec3 forward, Vec3 offset) {
    if (zone->vertical_fov < 0) return cone_holds(zone->cone, forward, offset);
    Vec2 ahead = v3_xy(forward), toward = v3_xy(offset);
    return cone_holds(zone->cone, v2_at_height(ahead, 0), v2_at_height(toward, 0)) &&
           cone_holds(zone->vertical, v3(v2_length(ahead), forward.z, 0), v3(v2_length(toward), offset.z, 0));
}

/* `tracked` is whether the target was seen at the last look, which lets the main cone keep it out to lose_range. */
static inline bool zone_reaches(const Vision *vision, uint32_t zone, double distance_squared, bool tracked) {
    return distance_squared <=
           (tracked && zone == MAIN_ZONE ? vision->lose_range_squared : vision->zones[zone].range_squared);
}

static inline double zone_gain(const Zone *zone, double distance_squared) {
    if (zone->far_gain == 1 || distance_squared == 0) return zone->gain;
    double distance = sqrt(distance_squared);
    return zone->gain *
           (distance >= zone->range ? zone->far_gain : 1 + (zone->far_gain - 1) * (distance / zone->range));
}

/* The zone with the highest gain that holds `offset`, the earliest of equals, or PC_NONE. */
PC_INLINE uint32_t vision_best_zone(const Vision *vision, Vec3 forward, Vec3 offset, bool tracked, double *gain) {
    double distance_squared = v3_dot(offset, offset);
    uint32_t best = PC_NONE;
    *gain = -1;
    for (uint32_t i = 0; i < vision->zone_count; i++) {
        if (!zone_reaches(vision, i, distance_squared, tracked) || !zone_faces(&vision->zones[i], forward, offset))
            continue;
        double here = zone_gain(&vision->zones[i], distance_squared);
        if (here > *gain) {
            *gain = here;
            best = i;
        }
    }
    return best;
}

#endif
