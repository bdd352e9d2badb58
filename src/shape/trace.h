/* A line being traced through shapes, and what it has met so far. */
#ifndef PERCEPTION_SHAPE_TRACE_H
#define PERCEPTION_SHAPE_TRACE_H

#include "base/array.h"
#include "base/vec.h"

typedef enum TraceMode {
    TRACE_ANY,     /* stop at the first contact found */
    TRACE_NEAREST, /* keep the contact nearest to `from` */
    TRACE_ALL      /* list every contact */
} TraceMode;

/* What floats alone can prove about a line. */
typedef enum Occlusion { OCCLUSION_CLEAR, OCCLUSION_UNKNOWN, OCCLUSION_BLOCKED } Occlusion;

/* Where a line touches a shape. Places on the line are shares of it: 0 at `from`, 1 at `to`. */
typedef struct Intersection {
    double enter, leave;
    Vec3 normal;       /* of any length and either sense; zero where the line meets no face head on */
    Vec3 anchor;       /* a point of the plane that `normal` belongs to */
    uint32_t part;     /* which face of the shape, to settle ties */
    const void *owner; /* filled in from the trace, as is `age` */
    uint64_t serial;
} Intersection;

typedef ARRAY(Intersection) IntersectionArray;

typedef struct Trace {
    Vec3 from, to, step; /* step is to - from */
    double tolerance;    /* how near a surface an end must be to be on it; a shape's own coordinates may add to it */
    double limit;        /* contacts past this place do not matter */
    TraceMode mode;
    bool is_point; /* the ends coincide */
    bool found;
    bool done; /* nothing more is wanted */

    const void *left_out; /* an owner whose shape is not to be traced */
    const void *owner;    /* of the shape being traced, set by the caller */
    uint64_t serial;

    Intersection nearest;   /* TRACE_NEAREST */
    IntersectionArray *all; /* TRACE_ALL, which is `done` only if memory runs out */
    Allocator *allocator;
} Trace;

/* The line between two points, less the points themselves. */
static inline void trace_segment(Trace *trace, TraceMode mode, const Vec3 *from, const Vec3 *to) {
    trace->from = *from;
    trace->to = *to;
    trace->step = v3_sub(*to, *from);
    trace->tolerance = PC_SURFACE_EPSILON * maximum(v3_max_abs(*from), v3_max_abs(*to));
    trace->limit = 1;
    trace->mode = mode;
    trace->left_out = NULL;
    trace->is_point = v3_max_abs(trace->step) <= trace->tolerance;
    trace->found = trace->done = false;
}

/* With its ends in a fixed order a line rounds alike in both directions. */
PC_INLINE bool ends_are_in_order(const Vec3 *a, const Vec3 *b) {
    return !(a->x != b->x ? b->x < a->x : a->y != b->y ? b->y < a->y : b->z < a->z);
}

PC_INLINE void trace_either_way(Trace *trace, TraceMode mode, const Vec3 *a, const Vec3 *b) {
    const Vec3 *ends[] = {b, a};
    bool in_order = ends_are_in_order(a, b);
    trace_segment(trace, mode, ends[in_order], ends[!in_order]);
}

/* A ray is a segment that ends outside any world and is cut short by `limit`. `direction` is not zero. */
void pc_trace_ray(Trace *trace, Vec3 origin, Vec3 direction, double range);

void pc_trace_record(Trace *trace, double enter, double leave, Vec3 normal, Vec3 anchor, uint32_t part);

/* Shapes call this for each contact, and stop once the trace is `done`. */
static inline void trace_touch(Trace *trace, double enter, double leave, Vec3 normal, Vec3 anchor, uint32_t part) {
    if (trace->mode == TRACE_ANY) {
        trace->found = trace->done = true;
    } else if (enter <= trace->limit) {
        pc_trace_record(trace, enter, leave, normal, anchor, part);
    }
}

static inline Vec3 trace_point(const Trace *trace, double place) { return v3_mul_add(trace->from, trace->step, place); }

/* The tolerance against a surface whose largest coordinate is `largest`. */
static inline double trace_tolerance(const Trace *trace, double largest) {
    return maximum(trace->tolerance, PC_SURFACE_EPSILON * largest);
}

/* A range of places on a line. */
typedef struct Interval {
    double enter, leave;
} Interval;

/* Narrows `stretch` to where start + place * step lies from `low` to `high`. False if nothing is left. */
static inline bool interval_clip(Interval *stretch, double start, double step, double low, double high) {
    if (step == 0) return start >= low && start <= high;
    double a = (low - start) / step, b = (high - start) / step;
    stretch->enter = maximum(stretch->enter, minimum(a, b));
    stretch->leave = minimum(stretch->leave, maximum(a, b));
    return stretch->enter <= stretch->leave;
}

/* The part of the line before `limit` that passes over `box`, give or take the tolerance. For culling only. */
static inline bool trace_over_box_until(const Trace *trace, Box2 box, double limit, Interval *stretch) {
    box = box2_grown(box, 4 * trace_tolerance(trace, box2_max_abs(box)));
    stretch->enter = 0;
    stretch->leave = limit;
    return interval_clip(stretch, trace->from.x, trace->step.x, box.low.x, box.high.x) &&
           interval_clip(stretch, trace->from.y, trace->step.y, box.low.y, box.high.y);
}

static inline bool trace_over_box(const Trace *trace, Box2 box, Interval *stretch) {
    return trace_over_box_until(trace, box, trace->limit, stretch);
}

/* A line's course along one axis, through the slab between two values on it. */
typedef struct Slab {
    double low, high;
    double start, end, step; /* an end within the tolerance of a side has been moved onto it */
    Interval inside;
} Slab;

static inline double snapped(double value, double low, double high, double tolerance) {
    if (fabs(value - low) <= tolerance) return low;
    return fabs(value - high) <= tolerance ? high : value;
}

/* False if no point between the ends lies in the closed slab, whose sides may be infinite. With whole numbers each
 * place is one correctly rounded division, so places compare exactly. */
static inline bool slab_cross(Slab *slab, double start, double end, double step, double low, double high,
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

/* The side by which the line comes in. */
static inline double slab_entrance(const Slab *slab) { return slab->step > 0 ? slab->low : slab->high; }

/* Whether the line comes in through a side, rather than starting inside. */
static inline bool slab_is_entered(const Slab *slab) {
    return slab->step > 0 ? slab->start <= slab->low : slab->step < 0 && slab->start >= slab->high;
}

#endif
