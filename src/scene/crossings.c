#include "scene/crossings.h"

#include "base/sort.h"
#include "scene/raycast.h"

static bool intersection_is_earlier(const Intersection *a, const Intersection *b) {
    return a->serial < b->serial || (a->serial == b->serial && a->enter < b->enter);
}

DEFINE_SORT(sort_intersections, Intersection, intersection_is_earlier)

static void begin_listing(Trace *trace, SceneScratch *scratch, const Vec3 *a, const Vec3 *b) {
    trace_symmetric(trace, TRACE_ALL, a, b);
    trace->all = &scratch->intersections;
    trace->allocator = scratch->allocator;
    scratch->intersections.count = 0;
}

/* Whether the line stays in or on an obstacle between two places where it touches it. */
static bool stays_within(const Trace *trace, const Obstacle *obstacle, double leave, double enter) {
    const Shape *shape = obstacle_shape(obstacle);
    if ((enter - leave) * v3_max_abs(trace->step) <= trace_tolerance(trace, box2_max_abs(shape->bounds))) return true;
    return shape_locate(shape, trace_point(trace, (leave + enter) / 2)) != LOCATION_OUTSIDE;
}

/* Joins the sorted intersections with one obstacle into stretches, starting at `*next` and moving it past them. */
static Crossing take_crossing(const Trace *trace, uint32_t *next) {
    const Intersection *all = trace->all->at;
    Crossing crossing = {(const Obstacle *)all[*next].owner, 1};
    double leave = maximum(0, all[*next].leave);
    while (++*next < trace->all->count && all[*next].owner == crossing.obstacle) {
        crossing.stretches += !stays_within(trace, crossing.obstacle, leave, all[*next].enter);
        leave = maximum(leave, all[*next].leave);
    }
    return crossing;
}

bool pc_scene_find_crossings(const Scene *scene, SceneScratch *scratch, const Vec3 *a, const Vec3 *b,
                             const Filter *filter) {
    Trace trace;
    begin_listing(&trace, scratch, a, b);
    pc_scene_trace(scene, &trace, filter);
    scratch->crossings.count = 0;
    if (trace.done || !ARRAY_RESERVE(scratch->allocator, scratch->crossings, trace.all->count)) return false;
    sort_intersections(trace.all->at, trace.all->count);
    for (uint32_t next = 0; next < trace.all->count;) ARRAY_PUT(scratch->crossings, take_crossing(&trace, &next));
    return true;
}

bool pc_count_stretches(SceneScratch *scratch, const Vec3 *a, const Vec3 *b, Crossing *crossing) {
    const Filter everything = {{NULL, 0, false}, NULL, 0, ANY_OPACITY};
    Trace trace;
    begin_listing(&trace, scratch, a, b);
    obstacle_trace(crossing->obstacle, &trace, &everything);
    if (trace.done) return false;
    sort_intersections(trace.all->at, trace.all->count);
    uint32_t next = 0;
    crossing->stretches = trace.all->count > 0 ? take_crossing(&trace, &next).stretches : 0;
    return true;
}
