#include "shape/trace.h"

#define RAY_EXPONENT 46 /* a ray ends at least 2^45 away, past anything built from legal coordinates */

/* A ray that is within rounding of level or upright is made exactly so, as a line between two points would be. What is
 * dropped moves no point of the ray by as much as the tolerance. */
static double without_rounding(double step) { return fabs(step) < 1 ? 0 : step; }

void pc_trace_ray(Trace *trace, Vec3 origin, Vec3 direction, double range) {
    PC_ASSERT(!v3_is_zero(direction));
    PC_ASSERT(range >= 0);
    trace->from = origin;
    Vec3 step = v3_rescaled(direction, RAY_EXPONENT);
    trace->step = v3(without_rounding(step.x), without_rounding(step.y), without_rounding(step.z));
    trace->to = v3_add(origin, trace->step);
    trace->tolerance = PC_SURFACE_EPSILON * v3_max_abs(origin);
    trace->limit = minimum(with_tolerance(range) / v3_length(trace->step), 1);
    trace->mode = TRACE_NEAREST;
    trace->skipped = NULL;
    trace->blocking_side = 0;
    trace->is_point = trace->is_reversed = trace->found = trace->done = false;
}

/* A total order, so that the result does not depend on the order in which shapes are visited. At a corner, a face that
 * the line hits comes before one that it slides along. */
static bool intersection_precedes(const Intersection *a, const Intersection *b) {
    if (a->enter != b->enter) return a->enter < b->enter;
    if (a->serial != b->serial) return a->serial < b->serial;
    if (v3_is_zero(a->normal) != v3_is_zero(b->normal)) return v3_is_zero(b->normal);
    return a->part < b->part;
}

void pc_trace_record(Trace *trace, double enter, double leave, Vec3 normal, Vec3 anchor, uint32_t part) {
    PC_ASSERT(trace->mode != TRACE_ANY);
    PC_ASSERT(enter <= trace->limit);
    /* Adding zero turns -0 into +0. */
    Intersection hit = {enter + 0, leave, normal, anchor, part, trace->owner, trace->serial};
    if (trace->mode == TRACE_ALL) {
        if (!ARRAY_PUSH(trace->allocator, *trace->all, hit)) trace->done = true;
    } else if (!trace->found || intersection_precedes(&hit, &trace->nearest)) {
        trace->nearest = hit;
        trace->limit = enter;
    }
    trace->found = true;
}
