/* Whether points are seen strongly enough to clear a fog that has a min_strength. */
#ifndef PERCEPTION_FOG_STRENGTH_H
#define PERCEPTION_FOG_STRENGTH_H

#include "fog/fog_pass.h"

#define MOST_FOG_POINTS 64

static inline bool fog_has_min_strength(const Fog *fog) { return fog->def.min_strength != NO_MIN_STRENGTH; }

/* Gives the gain at each of up to MOST_FOG_POINTS points, or NO_GAIN where it is in none of the observer's zones. With
 * no `lights`, they are in full light. Both arrays are padded with MAX_DOUBLES more items. */
void pc_fog_gains(const Agent *observer, const Vec3 *points, uint32_t count, const double *lights, double *gains);

/* Takes up to MOST_FOG_POINTS points that the observer can see, and returns a bit for each one whose gain, in its light
 * and through see-through cover, is above the fog's min_strength. */
uint64_t pc_fog_strong_points(FogPass *pass, const Agent *observer, const Vec3 *points, uint32_t count);

#endif
