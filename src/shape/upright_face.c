#include "shape/upright_face.h"

#include "base/predicates.h"
#include "shape/near_miss.h"

/* Traces a line that lies in the face's plane, as a segment against a rectangle. Lengths are measured along `axis`. */
static double trace_in_face_plane(Trace *trace, const Slab *z_slab, Vec2 p, Vec2 q, Vec2 axis, double tolerance,
                                  uint32_t part) {
    Slab along_slab;
    if (!slab_clip(&along_slab, v2_dot(v2_sub(v3_xy(trace->from), p), axis), v2_dot(v2_sub(v3_xy(trace->to), p), axis),
                   v2_dot(v3_xy(trace->step), axis), 0, v2_dot(v2_sub(q, p), axis), tolerance * v2_length(axis))) {
        return HUGE_VAL;
    }
    double enter = maximum(along_slab.inside.enter, z_slab->inside.enter),
           leave = minimum(along_slab.inside.leave, z_slab->inside.leave);
    if (enter > leave) return HUGE_VAL;
    bool from_cap = z_slab->inside.enter > along_slab.inside.enter;
    trace_report(trace, enter, leave, v3(0, 0, from_cap), v3(0, 0, from_cap ? slab_entrance(z_slab) : 0), part);
    return enter;
}

/* Traces the face on an edge of zero length, which is a vertical pole. */
static double trace_pole(Trace *trace, const Slab *z_slab, Vec2 pole, double tolerance, uint32_t part) {
    Vec2 from = v3_xy(trace->from), axis = v3_xy(trace->step);
    if (axis.x == 0 && axis.y == 0) {
        return v2_equal(from, pole) ? trace_in_face_plane(trace, z_slab, pole, pole, v2(1, 0), tolerance, part)
                                    : HUGE_VAL;
    }
    if (orientation(from, v3_xy(trace->to), pole) != 0) return HUGE_VAL;
    return trace_in_face_plane(trace, z_slab, pole, pole, axis, tolerance, part);
}

/* Whether an end of the line, already known to be in the face's plane, is within its rectangle. */
static bool end_is_on_face(Vec2 end, double z, const Slab *z_slab, Vec2 p, Vec2 edge, double tolerance) {
    double along = v2_dot(v2_sub(end, p), edge), margin = tolerance * v2_length(edge);
    return along >= -margin && along <= v2_dot(edge, edge) + margin && z >= z_slab->low && z <= z_slab->high;
}

/* Compares the line's height with `z` where it crosses the face's plane, at t = -offset / approach: 1 if above, -1 if
 * below, 0 if equal. */
static int compare_height(const Slab *z_slab, double z, double offset, double approach) {
    const double left[] = {z_slab->start - z, -offset}, right[] = {approach, z_slab->step};
    return pc_sign_of_products(left, right, 2) * sign_of(approach);
}

/* The exact test, in which only the ends of the line are given the tolerance. */
static double trace_face_exactly(Trace *trace, const Slab *z_slab, Vec2 p, Vec2 q, double tolerance, uint32_t part) {
    Vec2 from = v3_xy(trace->from), to = v3_xy(trace->to), edge = v2_sub(q, p);
    double length_squared = v2_dot(edge, edge);
    if (length_squared == 0) return trace_pole(trace, z_slab, p, tolerance, part);

    /* Signed distances from the face's plane, times the edge's length. The tolerance is measured across the face, not
     * along the line; otherwise the point that a grazing ray hits could count as behind the face. */
    double offset = v2_cross(edge, v2_sub(from, p)), approach = v2_cross(edge, v3_xy(trace->step));
    double end_offset = offset + approach, on_plane = tolerance * tolerance * length_squared;
    bool starts_on = offset * offset <= on_plane, ends_on = end_offset * end_offset <= on_plane;

    if (!starts_on && !ends_on) {
        if ((offset > 0) == (end_offset > 0)) return HUGE_VAL;
    } else if (starts_on && ends_on) {
        return trace_in_face_plane(trace, z_slab, p, q, edge, tolerance, part);
    } else if (end_is_on_face(starts_on ? from : to, starts_on ? z_slab->start : z_slab->end, z_slab, p, edge,
                              tolerance) ||
               orientation(p, q, from) * orientation(p, q, to) >= 0) {
        return HUGE_VAL;
    }
    /* Exact, so two faces that share a corner agree on which side of the line it lies. */
    if (orientation(from, to, p) * orientation(from, to, q) > 0) return HUGE_VAL;
    if (z_slab->step != 0 && z_slab->high < HUGE_VAL &&
        (compare_height(z_slab, z_slab->high, offset, approach) > 0 ||
         compare_height(z_slab, z_slab->low, offset, approach) < 0)) {
        return HUGE_VAL;
    }
    double t = clamped(-offset / approach, 0, 1);
    trace_report(trace, t, t, v3(-edge.y, edge.x, 0), v2_at_height(p, 0), part);
    return t;
}

/* Traces a line that the exact test has missed against the face grown by the tolerance. */
static double trace_near_face(Trace *trace, const Slab *z_slab, Vec2 p, Vec2 q, Nearness nearness, uint32_t part) {
    enum { ACROSS, ALONG, UP };
    Vec2 edge = v2_sub(q, p), start = v2_sub(v3_xy(trace->from), p), step = v3_xy(trace->step);
    double length = v2_length(edge);
    Vec2 axis = length > 0 ? v2_scale(edge, 1 / length) : v2(1, 0);
    const Band bands[] = {{v2_cross(axis, start), v2_cross(axis, step), 0, 0},
                          {v2_dot(axis, start), v2_dot(axis, step), 0, length},
                          slab_band(z_slab)};
    const double coordinates[] = {p.x, p.y, q.x, q.y, z_slab->low, z_slab->high};
    NearMiss miss;
    if (!pc_find_near_miss(bands, 3, nearness, &miss) || pc_is_unrounded(trace->from, trace->step, coordinates, 6))
        return HUGE_VAL;
    if (length > 0 && (miss.entered & 1u << ACROSS)) {
        trace_report(trace, miss.t, miss.t, v3(-edge.y, edge.x, 0), v2_at_height(p, 0), part);
    } else {
        bool from_cap = miss.last_entered == UP;
        trace_report(trace, miss.t, miss.t, v3(0, 0, from_cap), v3(0, 0, from_cap ? slab_entrance(z_slab) : 0), part);
    }
    return miss.t;
}

/* Traces a line that passes within a few tolerances of the face's rim, or has an end in its plane. */
static PC_NOINLINE double trace_face_closely(Trace *trace, const Slab *z_slab, Vec2 p, Vec2 q, uint32_t part) {
    Vec2 from = v3_xy(trace->from), step = v3_xy(trace->step), edge = v2_sub(q, p);
    Nearness nearness = trace_nearness(trace, maximum(v2_max_abs(p), v2_max_abs(q)));
    double tolerance = nearness.at_ends;
    /* A line that passes both corners slides along the face, even if it is so long that it ends far from the plane. */
    double aside = maximum(fabs(v2_cross(step, v2_sub(p, from))), fabs(v2_cross(step, v2_sub(q, from))));
    double offset = v2_cross(edge, v2_sub(from, p)), end_offset = offset + v2_cross(edge, step);
    double on_plane = tolerance * v2_length(edge);
    bool slides = aside < nearness.along * v2_length(step) && v2_max_abs(edge) > MIN_SLIDE * tolerance &&
                  minimum(offset, end_offset) <= on_plane && maximum(offset, end_offset) >= -on_plane;
    double t = slides ? trace_in_face_plane(trace, z_slab, p, q, edge, tolerance, part)
                      : trace_face_exactly(trace, z_slab, p, q, tolerance, part);
    return t < HUGE_VAL ? t : trace_near_face(trace, z_slab, p, q, nearness, part);
}

double pc_trace_face(Trace *trace, const Slab *z_slab, Vec2 p, Vec2 q, uint32_t part) {
    PC_ASSERT(!trace->is_point);
    PC_ASSERT(z_slab->low <= z_slab->high);
    Vec2 start = v2_sub(v3_xy(trace->from), p), step = v3_xy(trace->step), edge = v2_sub(q, p);
    double tolerance = trace_tolerance(trace, maximum(v2_max_abs(p), v2_max_abs(q)));
    if (!PC_FAST_PATHS) return trace_face_closely(trace, z_slab, p, q, part);

    /* Most lines miss or cross the face by a wide margin. Each margin is a distance of at least two tolerances, scaled
     * as the cross product that it is compared with. */
    double offset = v2_cross(edge, start), approach = v2_cross(edge, step), end_offset = offset + approach;
    double plane_margin = 4 * tolerance * v2_max_abs(edge);
    if (minimum(offset, end_offset) > plane_margin || maximum(offset, end_offset) < -plane_margin) return HUGE_VAL;

    double p_side = v2_cross(start, step), q_side = p_side - approach, side_margin = 4 * tolerance * v2_max_abs(step);
    if (minimum(p_side, q_side) > side_margin || maximum(p_side, q_side) < -side_margin) return HUGE_VAL;
    if (minimum(fabs(offset), fabs(end_offset)) <= plane_margin || minimum(fabs(p_side), fabs(q_side)) <= side_margin ||
        v2_max_abs(edge) <= MIN_SLIDE * tolerance) {
        return trace_face_closely(trace, z_slab, p, q, part);
    }

    double t = clamped(-offset / approach, 0, 1);
    if (z_slab->step != 0 && z_slab->high < HUGE_VAL) {
        double z = z_slab->start + t * z_slab->step, beyond = maximum(z - z_slab->high, z_slab->low - z);
        double z_margin = 4 * tolerance + PC_SURFACE_EPSILON * fabs(z) + plane_margin * fabs(z_slab->step / approach);
        if (beyond > z_margin) return HUGE_VAL;
        if (beyond >= -z_margin) return trace_face_closely(trace, z_slab, p, q, part);
    }
    trace_report(trace, t, t, v3(-edge.y, edge.x, 0), v2_at_height(p, 0), part);
    return t;
}
