#include "shape/upright_face.h"

#include "base/predicates.h"

/* The line lies in the face's plane, so this is a segment against a rectangle. Lengths are measured along `axis`. */
static double slide_along_face(Trace *trace, const Slab *rise, Vec2 p, Vec2 q, Vec2 axis, double tolerance,
                               uint32_t part) {
    Slab run;
    if (!slab_cross(&run, v2_dot(v2_sub(v3_xy(trace->from), p), axis), v2_dot(v2_sub(v3_xy(trace->to), p), axis),
                    v2_dot(v3_xy(trace->step), axis), 0, v2_dot(v2_sub(q, p), axis), tolerance * v2_length(axis))) {
        return HUGE_VAL;
    }
    double enter = maximum(run.inside.enter, rise->inside.enter), leave = minimum(run.inside.leave, rise->inside.leave);
    if (enter > leave) return HUGE_VAL;
    bool from_cap = rise->inside.enter > run.inside.enter;
    trace_touch(trace, enter, leave, v3(0, 0, from_cap), v3(0, 0, from_cap ? slab_entrance(rise) : 0), part);
    return enter;
}

/* An edge of no length is a pole. */
static double trace_pole(Trace *trace, const Slab *rise, Vec2 pole, double tolerance, uint32_t part) {
    Vec2 from = v3_xy(trace->from), axis = v3_xy(trace->step);
    if (axis.x == 0 && axis.y == 0) {
        return v2_equal(from, pole) ? slide_along_face(trace, rise, pole, pole, v2(1, 0), tolerance, part) : HUGE_VAL;
    }
    if (orientation(from, v3_xy(trace->to), pole) != 0) return HUGE_VAL;
    return slide_along_face(trace, rise, pole, pole, axis, tolerance, part);
}

/* For an end that is already known to be on the face's plane. */
static bool end_is_on_face(Vec2 end, double z, const Slab *rise, Vec2 p, Vec2 edge, double tolerance) {
    double along = v2_dot(v2_sub(end, p), edge), margin = tolerance * v2_length(edge);
    return along >= -margin && along <= v2_dot(edge, edge) + margin && z >= rise->low && z <= rise->high;
}

/* 1 if the line is above `level` at the place -offset / approach, -1 if below, 0 if at it. */
static int height_against(const Slab *rise, double level, double offset, double approach) {
    const double left[] = {rise->start - level, -offset}, right[] = {approach, rise->step};
    return pc_sign_of_products(left, right, 2) * sign_of(approach);
}

double pc_trace_face(Trace *trace, const Slab *rise, Vec2 p, Vec2 q, uint32_t part) {
    Vec2 from = v3_xy(trace->from), to = v3_xy(trace->to), edge = v2_sub(q, p);
    double tolerance = trace_tolerance(trace, maximum(v2_max_abs(p), v2_max_abs(q)));
    double length_squared = v2_dot(edge, edge);
    if (length_squared == 0) return trace_pole(trace, rise, p, tolerance, part);

    /* Distances from the face's plane, times the edge's length. Slack is measured across the face, not along the line,
     * or a point that a grazing ray hit would count as behind it. */
    double offset = v2_cross(edge, v2_sub(from, p)), approach = v2_cross(edge, v3_xy(trace->step));
    double end_offset = offset + approach, on_plane = tolerance * tolerance * length_squared;
    bool starts_on = offset * offset <= on_plane, ends_on = end_offset * end_offset <= on_plane;

    if (!starts_on && !ends_on) {
        if ((offset > 0) == (end_offset > 0)) return HUGE_VAL;
    } else if (starts_on && ends_on) {
        return slide_along_face(trace, rise, p, q, edge, tolerance, part);
    } else if (end_is_on_face(starts_on ? from : to, starts_on ? rise->start : rise->end, rise, p, edge, tolerance) ||
               orientation(p, q, from) * orientation(p, q, to) >= 0) {
        return HUGE_VAL;
    }
    /* Exact, so two faces that share a corner agree on which side of the line it lies. */
    if (orientation(from, to, p) * orientation(from, to, q) > 0) return HUGE_VAL;
    if (rise->step != 0 && rise->high < HUGE_VAL &&
        (height_against(rise, rise->high, offset, approach) > 0 ||
         height_against(rise, rise->low, offset, approach) < 0)) {
        return HUGE_VAL;
    }
    double place = clamped(-offset / approach, 0, 1);
    trace_touch(trace, place, place, v3(-edge.y, edge.x, 0), v2_at_height(p, 0), part);
    return place;
}
