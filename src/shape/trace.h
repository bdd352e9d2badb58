/* A line being traced through shapes, and the intersections found so far. A point on the line is given by its parameter
 * t, which is 0 at `from` and 1 at `to`. */
#ifndef PERCEPTION_SHAPE_TRACE_H
#define PERCEPTION_SHAPE_TRACE_H

#include "base/array.h"
#include "base/vec.h"

typedef enum TraceMode {
    TRACE_ANY,     /* stop at the first intersection found */
    TRACE_NEAREST, /* keep the intersection nearest to `from` */
    TRACE_ALL      /* list every intersection */
} TraceMode;

/* The result of a conservative test in floats. CLEAR and BLOCKED are what a full trace would say; UNKNOWN means that
 * one is needed. */
typedef enum Occlusion { OCCLUSION_CLEAR, OCCLUSION_UNKNOWN, OCCLUSION_BLOCKED } Occlusion;

/* Where a line touches a shape. */
typedef struct Intersection {
    double enter, leave; /* values of t; equal where it crosses a thin surface */
    Vec3 normal;         /* of any length, and may face either way; zero if no face is hit head on */
    Vec3 anchor;         /* a point of the plane that `normal` belongs to */
    uint32_t part;       /* which face of the shape, to break ties */
    const void *owner;   /* copied from the trace, as is `serial` */
    uint64_t serial;
} Intersection;

typedef ARRAY(Intersection) IntersectionArray;

/* The input and output of one line query. The caller passes it to each shape in turn until it is `done`. */
typedef struct Trace {
    Vec3 from, to, step; /* step is to - from */
    double tolerance;    /* how near a surface an end must be to be on it; a shape's own coordinates may add to it */
    double limit;        /* intersections with a greater t are ignored */
    TraceMode mode;
    bool is_point;        /* the ends coincide */
    bool is_reversed;     /* the line that was asked about starts at `to` */
    int8_t blocking_side; /* of the wall being traced, as in shape/one_way.h; 0 for both. Set by the caller */
    bool found;
    bool done; /* no more shapes need be traced */

    const void *skipped; /* an obstacle to skip */
    const void *owner;   /* the obstacle being traced; set by the caller */
    uint64_t serial;     /* that obstacle's creation order, which breaks ties */

    Intersection nearest;   /* the result of TRACE_NEAREST, if `found` */
    IntersectionArray *all; /* the result of TRACE_ALL, which is `done` only if memory runs out */
    Allocator *allocator;   /* grows `all` */
} Trace;

/* How near a surface an end of the line from a to b must be to be on it. */
static inline double line_tolerance(const Vec3 *a, const Vec3 *b) {
    return PC_SURFACE_EPSILON * maximum(v3_max_abs(*a), v3_max_abs(*b));
}

/* Starts a trace of the open segment between two points: an end that rests on a surface does not intersect it. */
static inline void trace_segment(Trace *trace, TraceMode mode, const Vec3 *from, const Vec3 *to) {
    trace->from = *from;
    trace->to = *to;
    trace->step = v3_sub(*to, *from);
    trace->tolerance = line_tolerance(from, to);
    trace->limit = 1;
    trace->mode = mode;
    trace->skipped = NULL;
    trace->is_point = v3_max_abs(trace->step) <= trace->tolerance;
    trace->blocking_side = 0;
    trace->is_reversed = trace->found = trace->done = false;
}

/* A fixed order for the ends of a line. Tracing in this order makes a to b round exactly as b to a does. */
PC_INLINE bool ends_are_in_order(const Vec3 *a, const Vec3 *b) {
    return !(a->x != b->x ? b->x < a->x : a->y != b->y ? b->y < a->y : b->z < a->z);
}

/* Starts a trace whose result does not depend on which end is given first, except at one-way walls. */
PC_INLINE void trace_symmetric(Trace *trace, TraceMode mode, const Vec3 *a, const Vec3 *b) {
    const Vec3 *ends[] = {b, a};
    bool in_order = ends_are_in_order(a, b);
    trace_segment(trace, mode, ends[in_order], ends[!in_order]);
    trace->is_reversed = !in_order;
}

/* Starts a TRACE_NEAREST along a ray, as a segment that ends outside any world and is cut to `range` by `limit`. */
void pc_trace_ray(Trace *trace, Vec3 origin, Vec3 direction, double range);

/* The out-of-line part of trace_report. */
void pc_trace_record(Trace *trace, double enter, double leave, Vec3 normal, Vec3 anchor, uint32_t part);

/* Shapes call this for each intersection, and stop once the trace is `done`. */
static inline void trace_report(Trace *trace, double enter, double leave, Vec3 normal, Vec3 anchor, uint32_t part) {
    if (trace->mode == TRACE_ANY) {
        trace->found = trace->done = true;
    } else if (enter <= trace->limit) {
        pc_trace_record(trace, enter, leave, normal, anchor, part);
    }
}

static inline Vec3 trace_point(const Trace *trace, double t) { return v3_mul_add(trace->from, trace->step, t); }

/* The tolerance against a surface whose largest coordinate is `largest`. */
static inline double trace_tolerance(const Trace *trace, double largest) {
    return maximum(trace->tolerance, PC_SURFACE_EPSILON * largest);
}

/* A closed range of t. */
typedef struct Interval {
    double enter, leave;
} Interval;

/* Narrows `interval` to where start + t * step is between `low` and `high`. False if nothing is left. */
static inline bool interval_clip(Interval *interval, double start, double step, double low, double high) {
    if (step == 0) return start >= low && start <= high;
    double a = (low - start) / step, b = (high - start) / step;
    interval->enter = maximum(interval->enter, minimum(a, b));
    interval->leave = minimum(interval->leave, maximum(a, b));
    return interval->enter <= interval->leave;
}

/* Finds the range of t, up to `limit`, in which the line is over `box`. The box is padded by the tolerance, so this is
 * good for culling only. */
static inline bool trace_over_box_until(const Trace *trace, Box2 box, double limit, Interval *interval) {
    box = box2_grown(box, 4 * trace_tolerance(trace, box2_max_abs(box)));
    interval->enter = 0;
    interval->leave = limit;
    return interval_clip(interval, trace->from.x, trace->step.x, box.low.x, box.high.x) &&
           interval_clip(interval, trace->from.y, trace->step.y, box.low.y, box.high.y);
}

static inline bool trace_over_box(const Trace *trace, Box2 box, Interval *interval) {
    return trace_over_box_until(trace, box, trace->limit, interval);
}

/* A line's motion along one axis, clipped to the slab between two values on that axis. */
typedef struct Slab {
    double low, high;
    double start, end, step; /* an end within the tolerance of a side is snapped onto it */
    Interval inside;         /* where the line is in the slab */
} Slab;

static inline double snapped(double value, double low, double high, double tolerance) {
    if (fabs(value - low) <= tolerance) return low;
    return fabs(value - high) <= tolerance ? high : value;
}

/* Fills in a slab, whose sides may be infinite. False if no point strictly between the ends lies in or on it. With
 * integer coordinates each t is one correctly rounded division, so values of t compare exactly. */
static inline bool slab_clip(Slab *slab, double start, double end, double step, double low, double high,
                             double tolerance) {
    slab->low = low;
    slab->high = high;
    slab->start = snapped(start, low, high, tolerance);
    slab->end = snapped(end, low, high, tolerance);
    slab->step = slab->start == start && slab->end == end ? step : slab->end - slab->start;
    slab->inside.enter = 0;
    slab->inside.leave = 1;
    if (slab->start == slab->end) {
        slab->step = 0;
    } else if (maximum(slab->start, slab->end) <= low || minimum(slab->start, slab->end) >= high) {
        return false;
    }
    return interval_clip(&slab->inside, slab->start, slab->step, low, high);
}

/* The coordinate of the side through which the line enters. */
static inline double slab_entrance(const Slab *slab) { return slab->step > 0 ? slab->low : slab->high; }

/* Whether the line comes in through a side, rather than starting inside. */
static inline bool slab_is_entered(const Slab *slab) {
    return slab->step > 0 ? slab->start <= slab->low : slab->step < 0 && slab->start >= slab->high;
}

#endif
