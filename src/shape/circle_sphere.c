#include "shape/circle_sphere.h"

#include "base/predicates.h"

static double radius_of(const Shape *shape) { return ((const Round *)shape)->radius; }

static void place_round(Shape *shape, Vec2 turn) {
    (void)turn;
    shape->bounds = box2_around(v3_xy(shape->position), radius_of(shape));
}

/* The sign of |v|^2 - |w|^2 * radius^2. */
static int compare_lengths(Vec3 v, Vec3 w, double radius) {
    w = v3_scale(w, radius);
    const double left[] = {v.x, v.y, v.z, -w.x, -w.y, -w.z}, right[] = {v.x, v.y, v.z, w.x, w.y, w.z};
    return pc_sign_of_products(left, right, 6);
}

/* The stretch of a line within `radius` of the origin. False if there is none between the ends. */
static bool find_chord(Vec3 start, Vec3 end, Vec3 step, double radius, double tolerance, Interval *chord) {
    Location start_is = location_at(v3_length(start) - radius, tolerance);
    Location end_is = location_at(v3_length(end) - radius, tolerance);
    double length_squared = v3_dot(step, step), margin = tolerance * sqrt(length_squared);
    chord->enter = 0;
    chord->leave = 1;
    if (length_squared <= tolerance * tolerance) return start_is != LOCATION_OUTSIDE;

    Vec3 moment = v3_cross(start, step);
    double inward = -v3_dot(start, step);
    if (start_is != LOCATION_INSIDE && end_is != LOCATION_INSIDE) {
        /* The point nearest the centre must lie between the ends, and be near enough. */
        if (inward <= margin || v3_dot(end, step) <= margin) return false;
        if (start_is == end_is && start_is == LOCATION_OUTSIDE && compare_lengths(moment, step, radius) > 0)
            return false;
    }
    double half = sqrt(maximum(radius * radius * length_squared - v3_dot(moment, moment), 0));
    if (start_is == LOCATION_OUTSIDE) chord->enter = clamped((inward - half) / length_squared, 0, 1);
    if (end_is == LOCATION_OUTSIDE) chord->leave = clamped((inward + half) / length_squared, 0, 1);
    return true;
}

/* `outward` runs from the centre (or axis) to where the line enters. */
static void touch_curve(const Shape *shape, Trace *trace, Interval stretch, Vec3 outward) {
    double radius = radius_of(shape);
    bool from_inside = stretch.enter == 0 && v3_length(outward) < radius - shape_tolerance(shape, trace->from);
    Vec3 normal = from_inside || trace->mode != TRACE_NEAREST ? v3(0, 0, 0) : v3_normalized(outward);
    trace_touch(trace, stretch.enter, stretch.leave, normal, v3_mul_add(shape->position, normal, radius), 0);
}

static void trace_sphere(const Shape *shape, Trace *trace) {
    Vec3 start = v3_sub(trace->from, shape->position), end = v3_sub(trace->to, shape->position);
    Interval chord;
    if (find_chord(start, end, trace->step, radius_of(shape), trace_tolerance(trace, box2_max_abs(shape->bounds)),
                   &chord)) {
        touch_curve(shape, trace, chord, v3_mul_add(start, trace->step, chord.enter));
    }
}

static Vec3 flattened(Vec3 v) { return v3(v.x, v.y, 0); }

/* Whether the line passes through the closed disc at `level`, between its ends. */
static bool pierces_cap(Vec3 start, Vec3 step, const Slab *rise, double level, double radius) {
    if (level <= minimum(rise->start, rise->end) || level >= maximum(rise->start, rise->end)) return false;
    Vec3 scaled_point = v3_add(v3_scale(start, rise->step), v3_scale(step, level - rise->start));
    return compare_lengths(scaled_point, v3(rise->step, 0, 0), radius) <= 0;
}

static void trace_cylinder(const Shape *shape, Trace *trace) {
    Vec3 start = flattened(v3_sub(trace->from, shape->position)), end = flattened(v3_sub(trace->to, shape->position));
    Vec3 step = flattened(trace->step);
    double radius = radius_of(shape), tolerance = trace_tolerance(trace, box2_max_abs(shape->bounds));
    Slab rise;
    Interval chord;
    if (!shape_rise(shape, trace, &rise) || !find_chord(start, end, step, radius, tolerance, &chord)) return;

    /* A chord that meets neither cap is wholly between them or wholly beyond one. */
    double middle = (chord.enter + chord.leave) / 2;
    if ((middle < rise.inside.enter || middle > rise.inside.leave) && (chord.enter > 0 || chord.leave < 1) &&
        !pierces_cap(start, step, &rise, rise.low, radius) && !pierces_cap(start, step, &rise, rise.high, radius)) {
        return;
    }
    chord.leave = minimum(chord.leave, rise.inside.leave);
    if (slab_is_entered(&rise) && rise.inside.enter >= chord.enter) {
        trace_touch_from_cap(trace, &rise, maximum(chord.leave, rise.inside.enter), 0);
    } else {
        chord.enter = minimum(chord.enter, chord.leave);
        touch_curve(shape, trace, chord, v3_mul_add(start, step, chord.enter));
    }
}

static Location locate_in_sphere(const Shape *shape, Vec3 point) {
    return location_at(v3_length(v3_sub(point, shape->position)) - radius_of(shape), shape_tolerance(shape, point));
}

static Location locate_in_cylinder(const Shape *shape, Vec3 point) {
    double beyond = v3_length(flattened(v3_sub(point, shape->position))) - radius_of(shape);
    return locate_upright(shape, point, location_at(beyond, shape_tolerance(shape, point)));
}

static void section_cylinder(const Shape *shape, Section *section) {
    section->disc(section, v3_xy(shape->position), radius_of(shape));
}

static void section_sphere(const Shape *shape, Section *section) {
    double radius = radius_of(shape), rise = fabs(section->level - shape->position.z);
    if (rise <= radius) section->disc(section, v3_xy(shape->position), sqrt((radius - rise) * (radius + rise)));
}

static bool sphere_top(const Shape *shape, Vec2 at, Surface *surface) {
    Vec2 offset = v2_sub(at, v3_xy(shape->position));
    double spare = radius_of(shape) * radius_of(shape) - v2_dot(offset, offset);
    if (spare <= 0) return false;
    surface->normal = v2_at_height(offset, sqrt(spare));
    surface->height = shape->position.z + surface->normal.z;
    return true;
}

static const ShapeType round_types[] = {
    {SHAPE_CIRCLE, place_round, trace_cylinder, locate_in_cylinder, section_cylinder, upright_top, NULL},
    {SHAPE_SPHERE, place_round, trace_sphere, locate_in_sphere, section_sphere, sphere_top, NULL},
};

void pc_round_init(Round *round_shape, ShapeKind kind, double radius) {
    round_shape->shape.type = &round_types[kind - SHAPE_CIRCLE];
    round_shape->radius = radius;
}
