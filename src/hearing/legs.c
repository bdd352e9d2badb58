#include "hearing/legs.h"

#include "scene/crossings.h"
#include "scene/raycast.h"
#include "shape/upright_face.h"

#define WORK_PER_STRETCH 32

/* Whether a join's crossing at `t` is part of a stretch that has been counted: one of its layer, or another join. */
static bool join_is_counted(const Sound *sound, const Trace *trace, const SoundEdge *join, double t) {
    double slack = 4 * trace_tolerance(trace, join->scale) / v3_max_abs(trace->step);
    const IntersectionArray *touches = &sound->scene_scratch->intersections;
    for (uint32_t i = 0; i < touches->count; i++) {
        const Obstacle *obstacle = (const Obstacle *)touches->at[i].owner;
        if (obstacle->layer == join->obstacle->layer &&
            (fabs(t - touches->at[i].enter) <= slack ||
             shape_locate(obstacle_shape(obstacle), trace_point(trace, t)) != LOCATION_OUTSIDE))
            return true;
    }
    for (uint32_t i = 0; i < sound->scratch->join_crossings.count; i++) {
        if (fabs(t - sound->scratch->join_crossings.at[i]) <= slack) return true;
    }
    return false;
}

/* The scene's scratch holds the intersections of the same line with the layers that weaken it. */
static bool muffle_by_joins(Sound *sound, const Vec3 *a, const Vec3 *b, double *share) {
    SoundScratch *scratch = sound->scratch;
    Trace trace;
    Slab any_height;
    trace_symmetric(&trace, TRACE_ANY, a, b);
    if (trace.is_point || !slab_clip(&any_height, trace.from.z, trace.to.z, trace.step.z, -HUGE_VAL, HUGE_VAL, 0))
        return true;
    Box2 area = box2_grown(box2_spanning(v3_xy(*a), v3_xy(*b)), 4 * trace.tolerance);
    scratch->join_crossings.count = 0;
    sound->work += scratch->joins.count;
    for (uint32_t i = 0; *share > 0 && i < scratch->joins.count; i++) {
        const SoundEdge *join = scratch->joins.at[i];
        if (join->share == 1 || !box2_overlaps(area, join->bounds)) continue;
        double t = pc_trace_face(&trace, &any_height, join->p, join->q, 0);
        if (t == HUGE_VAL || (join->share > 0 && join_is_counted(sound, &trace, join, t))) continue;
        *share *= join->share;
        sound->joined = join->obstacle;
        if (!ARRAY_PUSH(sound_allocator(sound), scratch->join_crossings, t)) return false;
    }
    return true;
}

bool pc_leg_share(Sound *sound, const Vec3 *a, const Vec3 *b, double *share) {
    const Hearing *hearing = sound->hearing;
    SceneScratch *scratch = sound->scene_scratch;
    Filter filter = sound_filter(sound, hearing->stopping);
    sound->work += WORK_PER_LEG;
    *share = hearing->stopping.count > 0 && pc_scene_blocked(sound->scene, a, b, &filter) ? 0 : 1;
    if (*share == 0) return true;
    scratch->intersections.count = 0;
    if (hearing->weakening.count > 0) {
        filter.layers = hearing->weakening;
        if (!pc_scene_find_layer_stretches(sound->scene, scratch, a, b, &filter)) return false;
        /* They come oldest first, so the product always rounds alike. */
        for (uint32_t i = 0; i < scratch->crossings.count; i++)
            *share *= muffle_of(hearing, scratch->crossings.at[i].obstacle->layer);
        sound->work += (uint64_t)scratch->crossings.count * WORK_PER_STRETCH;
    }
    return !sound->has_joins || muffle_by_joins(sound, a, b, share);
}

bool pc_clear_leg_share(Sound *sound, const Vec3 *a, const Vec3 *b, double *share) {
    *share = 1;
    sound->scene_scratch->intersections.count = 0;
    return !sound->has_joins || muffle_by_joins(sound, a, b, share);
}

LineBatch *pc_begin_legs(SoundScratch *scratch, Allocator *allocator, const Hearing *hearing) {
    if (!scratch->lines) scratch->lines = (LineBatch *)allocate(allocator, sizeof(LineBatch));
    if (!scratch->lines) return NULL;
    scratch->lines->count = 0;
    scratch->lines->layers = muffling_layers(hearing);
    scratch->lines->has_bodies = false;
    scratch->lines->is_sound = true;
    return scratch->lines;
}
