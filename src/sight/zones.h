/* Which zone of its observer's vision each point is in, and the gain there. Every kind of look decides that here. */
#ifndef PERCEPTION_SIGHT_ZONES_H
#define PERCEPTION_SIGHT_ZONES_H

#include "sight/contacts.h"
#include "sight/vision_profile.h"
#include "simd/double.h"

#define NO_GAIN (-1.0)

/* The arrays are padded with MAX_DOUBLES more items. Those of `observers` and `points` must be valid. */
typedef struct ZoneQuery {
    const Agent *const *observers;
    const Vec3 *const *points;
    const double *lights; /* on each point; NULL for full light */

    /* If `targets` is not NULL, a zone holds only those that it looks for, and the main cone reaches as far as
     * lose_range for those that are already seen. */
    const Agent *const *targets;
    const AgentTable *agents;
    const AlreadySeen *seen;

    /* The results: the highest gain of a zone that holds the point, or NO_GAIN; and the first zone with that gain. */
    double *gains, *zones;
} ZoneQuery;

/* The observers of the points from `first` to before `end` have one vision. Results past `end` may be overwritten. */
void pc_find_zones(const ZoneQuery *query, uint32_t first, uint32_t end);

#endif
