#include "scene/crossings.h"

#include "base/sort.h"
#include "scene/raycast.h"
#include "shape/thickness.h"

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

/* Also empties the crossings, and makes room for one per intersection. False when memory runs out. */
static bool list_intersections(Trace *trace, const Scene *scene, SceneScratch *scratch, const Vec3 *a, const Vec3 *b,
                               const Filter *filter) {
    begin_listing(trace, scratch, a, b);
    pc_scene_trace(scene, trace, filter);
    scratch->crossings.count = 0;
    return !trace->done && ARRAY_RESERVE(scratch->allocator, scratch->crossings, trace->all->count);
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
    Crossing crossing = {(const Obstacle *)all[*next].owner, 1, 0};
    double leave = maximum(0, all[*next].leave);
    while (++*next < trace->all->count && all[*next].owner == crossing.obstacle) {
        crossing.stretches += !stays_within(trace, crossing.obstacle, leave, all[*next].enter);
        leave = maximum(leave, all[*next].leave);
    }
    return crossing;
}

/* As take_crossing, for a see-through obstacle. One that dims by depth is not crossed by a line that only touches it.
 */
static Crossing take_cover(const Trace *trace, uint32_t *next) {
    const Intersection *all = trace->all->at, *first = &all[*next];
    Crossing crossing = {(const Obstacle *)first->owner, 0, 0};
    if (crossing.obstacle->opacity_depth == 0) return take_crossing(trace, next);
    while (*next < trace->all->count && all[*next].owner == crossing.obstacle) ++*next;
    crossing.length =
        pc_length_inside(obstacle_shape(crossing.obstacle), trace, first, (uint32_t)(all + *next - first));
    crossing.stretches = crossing.length > 0;
    return crossing;
}

bool pc_scene_find_crossings(const Scene *scene, SceneScratch *scratch, const Vec3 *a, const Vec3 *b,
                             const Filter *filter) {
    Trace trace;
    if (!list_intersections(&trace, scene, scratch, a, b, filter)) return false;
    sort_intersections(trace.all->at, trace.all->count);
    for (uint32_t next = 0; next < trace.all->count;) {
        Crossing crossing =
            filter->opacity == SEE_THROUGH_ONLY ? take_cover(&trace, &next) : take_crossing(&trace, &next);
        if (crossing.stretches > 0) ARRAY_PUT(scratch->crossings, crossing);
    }
    return true;
}

bool pc_count_stretches(SceneScratch *scratch, const Vec3 *a, const Vec3 *b, Crossing *crossing) {
    PC_ASSERT(is_see_through(crossing->obstacle));
    const Filter cover = {{NULL, 0, false}, NULL, 0, SEE_THROUGH_ONLY, NULL};
    Trace trace;
    begin_listing(&trace, scratch, a, b);
    obstacle_trace(crossing->obstacle, &trace, &cover);
    if (trace.done) return false;
    sort_intersections(trace.all->at, trace.all->count);
    uint32_t next = 0;
    crossing->stretches = 0;
    if (trace.all->count > 0) *crossing = take_cover(&trace, &next);
    return true;
}

static uint32_t layer_touched(const Intersection *touch) { return ((const Obstacle *)touch->owner)->layer; }
static const Shape *shape_touched(const Intersection *touch) { return obstacle_shape((const Obstacle *)touch->owner); }

static bool is_earlier_in_layer(const Intersection *a, const Intersection *b) {
    if (layer_touched(a) != layer_touched(b)) return layer_touched(a) < layer_touched(b);
    return a->enter != b->enter ? a->enter < b->enter : a->serial < b->serial;
}

DEFINE_SORT(sort_by_layer, Intersection, is_earlier_in_layer)

static bool crossing_is_older(const Crossing *a, const Crossing *b) {
    return a->obstacle->serial < b->obstacle->serial;
}

DEFINE_SORT(sort_crossings, Crossing, crossing_is_older)

/* Whether a solid holds the line all through a gap between intersections. A shape reports every entry but not every
 * exit, so the far end of the gap is tested as well as its middle. */
static bool fills_gap(const Trace *trace, const Shape *shape, double from, double to) {
    return shape_locate(shape, trace_point(trace, (from + to) / 2)) != LOCATION_OUTSIDE &&
           shape_locate(shape, trace_point(trace, to)) != LOCATION_OUTSIDE;
}

/* Takes one stretch from intersections that are sorted by layer, starting at `first`. Returns the index after it. */
static uint32_t end_of_stretch(const Trace *trace, uint32_t first) {
    const Intersection *all = trace->all->at;
    double leave = maximum(0, all[first].leave), largest = box2_max_abs(shape_touched(&all[first])->bounds);
    uint32_t next = first + 1, open = first; /* the line has left the obstacles of those before `open` */
    for (; next < trace->all->count && layer_touched(&all[next]) == layer_touched(&all[first]); next++) {
        largest = maximum(largest, box2_max_abs(shape_touched(&all[next])->bounds));
        double tolerance = trace_tolerance(trace, largest), length = v3_max_abs(trace->step);
        if ((all[next].enter - leave) * length > tolerance) {
            double gap_end = all[next].enter - tolerance / length;
            while (open < next && !fills_gap(trace, shape_touched(&all[open]), leave, gap_end)) open++;
            if (open == next) break;
        }
        leave = maximum(leave, all[next].leave);
    }
    return next;
}

bool pc_scene_find_layer_stretches(const Scene *scene, SceneScratch *scratch, const Vec3 *a, const Vec3 *b,
                                   const Filter *filter) {
    Trace trace;
    if (!list_intersections(&trace, scene, scratch, a, b, filter)) return false;
    sort_by_layer(trace.all->at, trace.all->count);
    for (uint32_t first = 0; first < trace.all->count; first = end_of_stretch(&trace, first)) {
        Crossing crossing = {(const Obstacle *)trace.all->at[first].owner, 1, 0};
        ARRAY_PUT(scratch->crossings, crossing);
    }
    sort_crossings(scratch->crossings.at, scratch->crossings.count);
    return true;
}
