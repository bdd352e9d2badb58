/* Cylinders and spheres share one line test: a cylinder is a sphere with z dropped, clipped to its bottom and top. */
#include "shape/circle_sphere.h"

#include "base/predicates.h"
#include "shape/near_miss.h"

static double radius_of(const Shape *shape) { return ((const Round *)shape)->radius; }

static void transform_round(Shape *shape, Vec2 rotation) {
    (void)rotation;
    shape->bounds = box2_around(v3_xy(shape->position), radius_of(shape));
}

/* The exact sign of |v|^2 - |w * radius|^2. */
static int compare_lengths(Vec3 v, Vec3 w, double radius) {
    w = v3_scale(w, radius);
    const double left[] = {v.x, v.y, v.z, -w.x, -w.y, -w.z}, right[] = {v.x, v.y, v.z, w.x, w.y, w.z};
    return pc_sign_of_products(left, right, 6);
}

static bool round_is_unrounded(Vec3 start, Vec3 step, double radius) {
    return pc_is_unrounded(start, step, &radius, 1);
}

/* Whether an infinite line touches a ball around the origin. `cross` is the cross product of `start` and `step`. */
static bool touches_ball(Vec3 start, Vec3 step, Vec3 cross, double radius, double tolerance) {
    double aside = v3_dot(cross, cross), length_squared = v3_dot(step, step);
    double outer = radius + tolerance, inner = maximum(radius - tolerance, 0);
    if (aside > outer * outer * length_squared) return false;
    return aside < inner * inner * length_squared || !round_is_unrounded(start, step, radius) ||
           compare_lengths(cross, step, radius) <= 0;
}

/* Finds the range of t in which a line is within `radius` of the origin. False if there is none between its ends. */
static bool find_chord(Vec3 start, Vec3 end, Vec3 step, double radius, Nearness nearness, Interval *chord) {
    double tolerance = nearness.at_ends;
    Location start_location = location_at(v3_length(start) - radius, tolerance);
    Location end_location = location_at(v3_length(end) - radius, tolerance);
    double length_squared = v3_dot(step, step), margin = tolerance * sqrt(length_squared);
    chord->enter = 0;
    chord->leave = 1;
    if (length_squared <= tolerance * tolerance) return start_location != LOCATION_OUTSIDE;

    Vec3 cross = v3_cross(start, step);
    double inward = -v3_dot(start, step);
    if (start_location != LOCATION_INSIDE && end_location != LOCATION_INSIDE) {
        /* The point nearest the centre must lie between the ends, and be near enough. */
        if (inward <= margin || v3_dot(end, step) <= margin) return false;
        if (start_location == end_location && start_location == LOCATION_OUTSIDE &&
            !touches_ball(start, step, cross, radius, nearness.along))
            return false;
    }
    double half_chord = sqrt(maximum(radius * radius * length_squared - v3_dot(cross, cross), 0));
    if (start_location == LOCATION_OUTSIDE) chord->enter = clamped((inward - half_chord) / length_squared, 0, 1);
    if (end_location == LOCATION_OUTSIDE) chord->leave = clamped((inward + half_chord) / length_squared, 0, 1);
    return true;
}

/* Reports a hit on the curved surface. `outward` runs from the centre (or axis) to where the line enters. */
static void report_curved_hit(const Shape *shape, Trace *trace, Interval interval, Vec3 outward) {
    double radius = radius_of(shape);
    bool from_inside = interval.enter == 0 && v3_length(outward) < radius - shape_tolerance(shape, trace->from);
    Vec3 normal = from_inside || trace->mode != TRACE_NEAREST ? v3(0, 0, 0) : v3_normalized(outward);
    trace_report(trace, interval.enter, interval.leave, normal, v3_mul_add(shape->position, normal, radius), 0);
}

static void trace_sphere(const Shape *shape, Trace *trace) {
    Vec3 start = v3_sub(trace->from, shape->position), end = v3_sub(trace->to, shape->position);
    Interval chord;
    if (find_chord(start, end, trace->step, radius_of(shape), trace_nearness(trace, box2_max_abs(shape->bounds)),
                   &chord)) {
        report_curved_hit(shape, trace, chord, v3_mul_add(start, trace->step, chord.enter));
    }
}

static Vec3 flattened(Vec3 v) { return v3(v.x, v.y, 0); }

/* Whether the line passes through the closed disc at height `cap_z`, between its ends. The crossing point is scaled by
 * the step in z, to avoid a division. */
static bool pierces_cap(Vec3 start, Vec3 step, const Slab *z_slab, double cap_z, double radius) {
    if (cap_z <= minimum(z_slab->start, z_slab->end) || cap_z >= maximum(z_slab->start, z_slab->end)) return false;
    Vec3 scaled_point = v3_add(v3_scale(start, z_slab->step), v3_scale(step, cap_z - z_slab->start));
    return compare_lengths(scaled_point, v3(z_slab->step, 0, 0), radius) <= 0;
}

/* Traces a line whose chord passes over or under a cylinder, in case it comes within the tolerance of a rim. `start`
 * and `step` are flattened, and relative to the axis. */
static void trace_near_rim(const Shape *shape, Trace *trace, const Slab *z_slab, Vec3 start, Vec3 step, Interval chord,
                           Nearness nearness) {
    double tolerance = nearness.along, reach = radius_of(shape) + tolerance,
           end_reach = radius_of(shape) + nearness.at_ends;
    Interval at_height = {0, 1};
    if (!interval_clip(&at_height, z_slab->start, z_slab->step, z_slab->low - tolerance, z_slab->high + tolerance))
        return;
    Vec3 nearest =
        v3_mul_add(start, step, clamped(-v3_dot(start, step) / v3_dot(step, step), at_height.enter, at_height.leave));
    if (v3_dot(nearest, nearest) > reach * reach) return;

    bool rests_on_rim = (at_height.enter == 0 && v3_length(start) <= end_reach) ||
                        (at_height.leave == 1 && v3_length(v3_add(start, step)) <= end_reach);
    const double coordinates[] = {shape->position.x, shape->position.y, radius_of(shape), z_slab->low, z_slab->high};
    if (rests_on_rim || pc_is_unrounded(trace->from, trace->step, coordinates, 5)) return;
    double t = clamped(clamped(z_slab->inside.enter, chord.enter, chord.leave), at_height.enter, at_height.leave);
    if (z_slab->inside.enter > chord.enter) {
        trace_report(trace, t, t, v3(0, 0, 1), v3(0, 0, slab_entrance(z_slab)), 0);
    } else {
        Interval touch = {t, t};
        report_curved_hit(shape, trace, touch, v3_mul_add(start, step, t));
    }
}

static void trace_cylinder(const Shape *shape, Trace *trace) {
    Vec3 start = flattened(v3_sub(trace->from, shape->position)), end = flattened(v3_sub(trace->to, shape->position));
    Vec3 step = flattened(trace->step);
    double radius = radius_of(shape);
    Nearness nearness = trace_nearness(trace, box2_max_abs(shape->bounds));
    Slab z_slab;
    Interval chord;
    if (!shape_z_slab(shape, trace, &z_slab) || !find_chord(start, end, step, radius, nearness, &chord)) return;

    /* A chord that meets neither cap is wholly between them or wholly beyond one. */
    double middle = (chord.enter + chord.leave) / 2;
    if ((middle < z_slab.inside.enter || middle > z_slab.inside.leave) && (chord.enter > 0 || chord.leave < 1) &&
        !pierces_cap(start, step, &z_slab, z_slab.low, radius) &&
        !pierces_cap(start, step, &z_slab, z_slab.high, radius)) {
        trace_near_rim(shape, trace, &z_slab, start, step, chord, nearness);
        return;
    }
    chord.leave = minimum(chord.leave, z_slab.inside.leave);
    if (slab_is_entered(&z_slab) && z_slab.inside.enter >= chord.enter) {
        trace_report_from_cap(trace, &z_slab, maximum(chord.leave, z_slab.inside.enter), 0);
    } else {
        chord.enter = minimum(chord.enter, chord.leave);
        report_curved_hit(shape, trace, chord, v3_mul_add(start, step, chord.enter));
    }
}

static Location locate_in_sphere(const Shape *shape, Vec3 point) {
    return location_at(v3_length(v3_sub(point, shape->position)) - radius_of(shape), shape_tolerance(shape, point));
}

static Location locate_in_cylinder(const Shape *shape, Vec3 point) {
    double distance = v3_length(flattened(v3_sub(point, shape->position))) - radius_of(shape);
    return locate_upright(shape, point, location_at(distance, shape_tolerance(shape, point)));
}

static void section_cylinder(const Shape *shape, Section *section) {
    section->disc(section, v3_xy(shape->position), radius_of(shape));
}

static void section_sphere(const Shape *shape, Section *section) {
    double radius = radius_of(shape), dz = fabs(section->level - shape->position.z);
    if (dz > radius + shape_tolerance(shape, v2_at_height(section->search.from, section->level))) return;
    section->disc(section, v3_xy(shape->position), sqrt(maximum((radius - dz) * (radius + dz), 0)));
}

static bool sphere_top(const Shape *shape, Vec2 at, Surface *surface) {
    Vec2 offset = v2_sub(at, v3_xy(shape->position));
    double height_squared = radius_of(shape) * radius_of(shape) - v2_dot(offset, offset);
    if (height_squared <= 0) return false;
    surface->normal = v2_at_height(offset, sqrt(height_squared));
    surface->height = shape->position.z + surface->normal.z;
    return true;
}

static const ShapeType round_types[] = {
    {SHAPE_CIRCLE, transform_round, trace_cylinder, locate_in_cylinder, section_cylinder, upright_top, NULL},
    {SHAPE_SPHERE, transform_round, trace_sphere, locate_in_sphere, section_sphere, sphere_top, NULL},
};

void pc_round_init(Round *round_shape, ShapeKind kind, double radius) {
    PC_ASSERT(kind_is_round(kind));
    PC_ASSERT(radius >= 0);
    round_shape->shape.type = &round_types[kind - SHAPE_CIRCLE];
    round_shape->radius = radius;
}
