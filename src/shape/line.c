#include "shape/line.h"

#define RAY_EXPONENT 46 /* a ray ends at least 2^45 away, past anything built from legal coordinates */

void pc_trace_ray(Trace *trace, Vec3 origin, Vec3 direction, double range) {
    trace->from = origin;
    trace->step = v3_rescaled(direction, RAY_EXPONENT);
    trace->to = v3_add(origin, trace->step);
    trace->slack = PC_SURFACE_SLACK * v3_largest(origin);
    trace->limit = lesser(forgiving(range) / v3_length(trace->step), 1);
    trace->mode = TRACE_NEAREST;
    trace->left_out = NULL;
    trace->is_point = trace->found = trace->done = false;
}

/* A total order, so that the order in which shapes are visited never shows. Where a line meets a corner, a face that it
 * hits goes before one that it slides along. */
static bool touch_precedes(const Touch *a, const Touch *b) {
    if (a->enter != b->enter) return a->enter < b->enter;
    if (a->age != b->age) return a->age < b->age;
    if (v3_is_zero(a->normal) != v3_is_zero(b->normal)) return v3_is_zero(b->normal);
    return a->part < b->part;
}

void pc_trace_record(Trace *trace, double enter, double leave, Vec3 normal, Vec3 anchor, uint32_t part) {
    Touch touch = {enter + 0, leave, normal, anchor, part, trace->owner, trace->age};
    if (trace->mode == TRACE_ALL) {
        if (!ARRAY_PUSH(trace->allocator, *trace->all, touch)) trace->done = true;
    } else if (!trace->found || touch_precedes(&touch, &trace->nearest)) {
        trace->nearest = touch;
        trace->limit = enter;
    }
    trace->found = true;
}
