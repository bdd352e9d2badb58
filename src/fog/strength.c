#include "fog/strength.h"

#include "scene/crossings.h"

#define PADDED_FOG_POINTS (MOST_FOG_POINTS + MAX_DOUBLES)

void pc_fog_gains(const Agent *observer, const Vec3 *points, uint32_t count, const double *lights, double *gains) {
    PC_ASSERT(count > 0 && count <= MOST_FOG_POINTS);
    const Agent *observers[PADDED_FOG_POINTS];
    const Vec3 *pointers[PADDED_FOG_POINTS];
    double zones[PADDED_FOG_POINTS];
    for (uint32_t i = 0; i < count + MAX_DOUBLES; i++) {
        observers[i] = observer;
        pointers[i] = &points[i < count ? i : 0];
    }
    const ZoneQuery query = {observers, pointers, lights, NULL, NULL, NULL, gains, zones};
    pc_find_zones(&query, 0, count);
}

/* False when memory runs out. */
static bool find_light_on_points(const SightQuery *sight, const Vec3 *points, uint32_t count, double *lights) {
    const LightingQuery lighting = lighting_query(sight);
    target_light_forget(&sight->narrow_phase->light);
    for (uint32_t i = 0; i < count; i++) {
        if (!pc_lighting_queue(&lighting, &points[i], NULL)) return false;
    }
    if (!pc_lighting_finish(&lighting)) return false;
    memcpy(lights, lighting.scratch->levels.at, count * sizeof *lights);
    return true;
}

uint64_t pc_fog_strong_points(FogPass *pass, const Agent *observer, const Vec3 *points, uint32_t count) {
    PC_ASSERT(fog_has_min_strength(pass->fog));
    const SightQuery *sight = pass->sight;
    double lights[PADDED_FOG_POINTS] = {0}, gains[PADDED_FOG_POINTS];
    if (sight->has_darkness && !fog_had_memory(pass, find_light_on_points(sight, points, count, lights))) return 0;
    pc_fog_gains(observer, points, count, sight->has_darkness ? lights : NULL, gains);

    ObstacleId bodies[2];
    Filter cover = pc_sight_filter(sight->scene, sight->agents, observer, NULL, bodies);
    cover.opacity = SEE_THROUGH_ONLY;
    const bool has_cover = scene_has_cover(sight->scene);
    uint64_t strong = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (has_cover && gains[i] > pass->fog->def.min_strength) {
            if (!fog_had_memory(pass, pc_scene_find_crossings(sight->scene, sight->scene_scratch, &observer->eye,
                                                              &points[i], &cover)))
                return 0;
            gains[i] = dimmed_by_crossings(sight->scene_scratch, gains[i]);
        }
        strong |= (uint64_t)(gains[i] > pass->fog->def.min_strength) << i;
    }
    return strong;
}
