#include "shape/mesh/triangle.h"

#include "base/predicates.h"

/* Projects to 2D by dropping the normal's major axis, so that the triangle keeps some area and winds from +x toward
 * +y. */
static Vec2 projected(Vec3 v, Vec3 normal) {
    double largest = v3_max_abs(normal);
    if (fabs(normal.z) == largest) return normal.z > 0 ? v2(v.x, v.y) : v2(v.y, v.x);
    if (fabs(normal.y) == largest) return normal.y > 0 ? v2(v.z, v.x) : v2(v.x, v.z);
    return normal.x > 0 ? v2(v.y, v.z) : v2(v.z, v.y);
}

bool pc_triangle_contains(const Vec3 corners[3], Vec3 point, double tolerance) {
    Vec3 normal = triangle_normal(corners);
    if (v3_is_zero(normal)) return false;
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        Vec2 p = projected(corners[i], normal), q = projected(corners[(i + 1) % 3], normal),
             at = projected(point, normal);
        if (segment_distance_squared(p, q, at) <= tolerance * tolerance) return true;
        inside &= v2_cross(v2_sub(q, p), v2_sub(at, p)) > 0;
    }
    return inside;
}

/* Whether a line in the triangle's plane passes both ends of the edge from p to q. */
static bool runs_along_edge(const LocalLine *line, Vec3 p, Vec3 q, Vec3 normal) {
    Vec2 step = projected(line->step, normal);
    double aside = maximum(fabs(v2_cross(step, projected(v3_sub(p, line->from), normal))),
                           fabs(v2_cross(step, projected(v3_sub(q, line->from), normal))));
    return aside < line->tolerance_along * v2_length(step) && v3_max_abs(v3_sub(q, p)) > MIN_SLIDE * line->tolerance;
}

/* Clips a line that runs along an edge to the part between its ends. */
static bool clip_to_edge(const LocalLine *line, Vec3 p, Vec3 q, Interval *interval) {
    Vec3 edge = v3_sub(q, p);
    Slab along;
    if (!slab_clip(&along, v3_dot(edge, v3_sub(line->from, p)), v3_dot(edge, v3_sub(line->to, p)),
                   v3_dot(edge, line->step), 0, v3_dot(edge, edge), line->tolerance * v3_length(edge))) {
        return false;
    }
    *interval = along.inside;
    return true;
}

/* Clips a line that lies in the triangle's plane against its three edges. */
static bool clip_coplanar_line(const LocalLine *line, const Vec3 corners[3], Vec3 normal, Interval *interval) {
    for (int i = 0; i < 3; i++) {
        if (runs_along_edge(line, corners[i], corners[(i + 1) % 3], normal))
            return clip_to_edge(line, corners[i], corners[(i + 1) % 3], interval);
    }
    interval->enter = 0;
    interval->leave = 1;
    for (int i = 0; i < 3; i++) {
        Vec2 edge = projected(v3_sub(corners[(i + 1) % 3], corners[i]), normal);
        Slab inward;
        if (!slab_clip(&inward, v2_cross(edge, projected(v3_sub(line->from, corners[i]), normal)),
                       v2_cross(edge, projected(v3_sub(line->to, corners[i]), normal)),
                       v2_cross(edge, projected(line->step, normal)), 0, HUGE_VAL, line->tolerance * v2_length(edge))) {
            return false;
        }
        interval->enter = maximum(interval->enter, inward.inside.enter);
        interval->leave = minimum(interval->leave, inward.inside.leave);
    }
    return interval->enter <= interval->leave;
}

/* Whether the infinite line passes through the triangle: it does unless it passes two edges on opposite sides. The
 * signs are exact, so the triangles around an edge or a vertex agree, and no line slips between them. */
static bool passes_through(const LocalLine *line, const Vec3 corners[3]) {
    const Vec3 to[] = {v3_sub(corners[0], line->from), v3_sub(corners[1], line->from), v3_sub(corners[2], line->from)};
    double size = maximum(maximum(v3_max_abs(to[0]), v3_max_abs(to[1])), v3_max_abs(to[2]));
    double error_bound = 1e-14 * size * size * v3_max_abs(line->step);
    int lowest = 0, highest = 0;
    for (int i = 0; i < 3; i++) {
        int next = i < 2 ? i + 1 : 0;
        double volume = v3_dot(line->step, v3_cross(to[i], to[next]));
        int side = PC_FAST_PATHS && fabs(volume) > error_bound
                       ? sign_of(volume)
                       : pc_volume_sign(line->from, line->to, corners[i], corners[next]);
        lowest = least_of(side, lowest);
        highest = greatest_of(side, highest);
    }
    return highest - lowest < 2;
}

static bool triangle_is_unrounded(const LocalLine *line, const Vec3 corners[3]) {
    const Vec3 a = corners[0], b = corners[1], c = corners[2];
    const double coordinates[] = {a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z};
    return pc_is_unrounded(line->from, line->step, coordinates, 9);
}

/* The range of t that the corners span. */
static Interval span_of_corners(const LocalLine *line, const Vec3 corners[3]) {
    double first = HUGE_VAL, last = -HUGE_VAL, length_squared = v3_dot(line->step, line->step);
    for (int i = 0; i < 3; i++) {
        double along = v3_dot(v3_sub(corners[i], line->from), line->step);
        first = minimum(first, along);
        last = maximum(last, along);
    }
    Interval span = {first / length_squared, last / length_squared};
    return span;
}

/* A line is clear of a triangle if it stays away from its plane, or has an end that rests on it. Any other miss may be
 * a near one. */
typedef enum TriangleTest { TRIANGLE_CLEAR, TRIANGLE_MISSED, TRIANGLE_HIT } TriangleTest;

/* The exact test, in which only the ends of the line are given the tolerance. */
static TriangleTest intersect_triangle_exactly(const LocalLine *line, const Vec3 corners[3], Interval *interval,
                                               Vec3 *normal) {
    Vec3 face_normal = triangle_normal(corners);
    double area_squared = v3_dot(face_normal, face_normal), on_plane = line->tolerance * line->tolerance * area_squared;
    double offset = v3_dot(face_normal, v3_sub(line->from, corners[0])), approach = v3_dot(face_normal, line->step);
    double end_offset = offset + approach;
    bool starts_on = offset * offset <= on_plane, ends_on = end_offset * end_offset <= on_plane,
         is_coplanar = starts_on && ends_on;
    if (area_squared == 0) return TRIANGLE_CLEAR;

    if (!starts_on && !ends_on && (offset > 0) == (end_offset > 0)) return TRIANGLE_CLEAR;

    /* A line that is in the plane all across the triangle slides along it, even if it ends far from the plane. */
    Interval span = span_of_corners(line, corners);
    double drift = maximum(fabs(offset + span.enter * approach), fabs(offset + span.leave * approach));
    is_coplanar |= drift * drift <= line->tolerance_along * line->tolerance_along * area_squared &&
                   (span.leave - span.enter) * v3_max_abs(line->step) > MIN_SLIDE * line->tolerance &&
                   !triangle_is_unrounded(line, corners);
    if (!is_coplanar && (starts_on || ends_on)) {
        int start_side = pc_volume_sign(corners[0], corners[1], corners[2], line->from);
        int end_side = pc_volume_sign(corners[0], corners[1], corners[2], line->to);
        is_coplanar = start_side == 0 && end_side == 0;
        if (!is_coplanar && pc_triangle_contains(corners, starts_on ? line->from : line->to, line->tolerance))
            return TRIANGLE_CLEAR;
        if (!is_coplanar && start_side * end_side >= 0) return TRIANGLE_MISSED;
    }
    *normal = is_coplanar ? v3(0, 0, 0) : face_normal;
    if (is_coplanar) return clip_coplanar_line(line, corners, face_normal, interval) ? TRIANGLE_HIT : TRIANGLE_MISSED;
    if (!passes_through(line, corners)) return TRIANGLE_MISSED;

    /* For a line nearly in the plane the quotient is mostly rounding error, so clamp it to the range of t that the
     * corners span. */
    double t = approach != 0 ? -offset / approach : 0;
    interval->enter = interval->leave = clamped(clamped(t, span.enter, span.leave), 0, 1);
    return TRIANGLE_HIT;
}

/* The band that a triangle fills along a unit direction. */
static Band triangle_band(const LocalLine *line, const Vec3 corners[3], Vec3 direction) {
    double second = v3_dot(direction, v3_sub(corners[1], corners[0])),
           third = v3_dot(direction, v3_sub(corners[2], corners[0]));
    Band band = {v3_dot(direction, v3_sub(line->from, corners[0])), v3_dot(direction, line->step),
                 minimum(minimum(second, third), 0), maximum(maximum(second, third), 0)};
    return band;
}

/* Tests a line that the exact test has missed against the triangle grown by the tolerance. The bands are its plane, one
 * for each edge, and one for each axis, without which a sharp corner would grow far beyond its tip. */
static bool intersect_near_triangle(const LocalLine *line, const Vec3 corners[3], Interval *interval, Vec3 *normal) {
    Vec3 face_normal = triangle_normal(corners);
    if (v3_dot(face_normal, face_normal) == 0) return false;
    Vec3 unit_normal = v3_normalized(face_normal);
    Band bands[7];
    NearMiss miss;
    bands[0] = triangle_band(line, corners, unit_normal);
    for (int i = 0; i < 3; i++) {
        Vec3 across = v3_cross(unit_normal, v3_sub(corners[(i + 1) % 3], corners[i]));
        if (v3_is_zero(across)) return false;
        bands[1 + i] = triangle_band(line, corners, v3_normalized(across));
        bands[4 + i] = triangle_band(line, corners, v3(i == 0, i == 1, i == 2));
    }
    Nearness nearness = {line->tolerance, line->tolerance_along};
    if (!pc_find_near_miss(bands, 7, nearness, &miss) || triangle_is_unrounded(line, corners)) return false;
    interval->enter = interval->leave = miss.t;
    *normal = miss.entered & 1 ? face_normal : v3(0, 0, 0);
    return true;
}

bool pc_intersect_triangle(const LocalLine *line, const Vec3 corners[3], Interval *interval, Vec3 *normal) {
    TriangleTest test = intersect_triangle_exactly(line, corners, interval, normal);
    return test == TRIANGLE_HIT ||
           (test == TRIANGLE_MISSED && intersect_near_triangle(line, corners, interval, normal));
}
