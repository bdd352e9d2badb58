#include "shape/mesh/triangle.h"

#include "base/predicates.h"

/* Drops the axis that the normal is most along, so that the triangle keeps its area and turns from +x toward +y. */
static Vec2 projected(Vec3 v, Vec3 normal) {
    double largest = v3_max_abs(normal);
    if (fabs(normal.z) == largest) return normal.z > 0 ? v2(v.x, v.y) : v2(v.y, v.x);
    if (fabs(normal.y) == largest) return normal.y > 0 ? v2(v.z, v.x) : v2(v.x, v.z);
    return normal.x > 0 ? v2(v.y, v.z) : v2(v.z, v.y);
}

bool pc_triangle_holds(const Vec3 corners[3], Vec3 point, double tolerance) {
    Vec3 normal = triangle_normal(corners);
    bool inside = !v3_is_zero(normal);
    for (int i = 0; i < 3 && !v3_is_zero(normal); i++) {
        Vec2 p = projected(corners[i], normal), q = projected(corners[(i + 1) % 3], normal),
             at = projected(point, normal);
        if (segment_distance_squared(p, q, at) <= tolerance * tolerance) return true;
        inside &= v2_cross(v2_sub(q, p), v2_sub(at, p)) > 0;
    }
    return inside;
}

static bool slide_over_triangle(const LocalLine *line, const Vec3 corners[3], Vec3 normal, Interval *stretch) {
    stretch->enter = 0;
    stretch->leave = 1;
    for (int i = 0; i < 3; i++) {
        Vec2 edge = projected(v3_sub(corners[(i + 1) % 3], corners[i]), normal);
        Slab inward;
        if (!slab_cross(&inward, v2_cross(edge, projected(v3_sub(line->from, corners[i]), normal)),
                        v2_cross(edge, projected(v3_sub(line->to, corners[i]), normal)),
                        v2_cross(edge, projected(line->step, normal)), 0, HUGE_VAL,
                        line->tolerance * v2_length(edge))) {
            return false;
        }
        stretch->enter = maximum(stretch->enter, inward.inside.enter);
        stretch->leave = minimum(stretch->leave, inward.inside.leave);
    }
    return stretch->enter <= stretch->leave;
}

/* The line goes through the triangle unless it passes two edges on opposite sides. The signs are exact, so the
 * triangles round an edge or a vertex agree, and no line slips between them. */
static bool passes_through(const LocalLine *line, const Vec3 corners[3]) {
    const Vec3 to[] = {v3_sub(corners[0], line->from), v3_sub(corners[1], line->from), v3_sub(corners[2], line->from)};
    double size = maximum(maximum(v3_max_abs(to[0]), v3_max_abs(to[1])), v3_max_abs(to[2]));
    double doubt = 1e-14 * size * size * v3_max_abs(line->step);
    int lowest = 0, highest = 0;
    for (int i = 0; i < 3; i++) {
        int next = i < 2 ? i + 1 : 0;
        double volume = v3_dot(line->step, v3_cross(to[i], to[next]));
        int side =
            fabs(volume) > doubt ? sign_of(volume) : pc_volume_sign(line->from, line->to, corners[i], corners[next]);
        lowest = side < lowest ? side : lowest;
        highest = side > highest ? side : highest;
    }
    return highest - lowest < 2;
}

bool pc_touch_triangle(const LocalLine *line, const Vec3 corners[3], Interval *stretch, Vec3 *normal) {
    Vec3 facing = triangle_normal(corners);
    double area_squared = v3_dot(facing, facing), on_plane = line->tolerance * line->tolerance * area_squared;
    double offset = v3_dot(facing, v3_sub(line->from, corners[0])), approach = v3_dot(facing, line->step);
    double end_offset = offset + approach;
    bool starts_on = offset * offset <= on_plane, ends_on = end_offset * end_offset <= on_plane,
         slides = starts_on && ends_on;
    if (area_squared == 0) return false;

    if (!starts_on && !ends_on) {
        if ((offset > 0) == (end_offset > 0)) return false;
    } else if (!slides) {
        int start_side = pc_volume_sign(corners[0], corners[1], corners[2], line->from);
        int end_side = pc_volume_sign(corners[0], corners[1], corners[2], line->to);
        slides = start_side == 0 && end_side == 0;
        if (!slides && (start_side * end_side >= 0 ||
                        pc_triangle_holds(corners, starts_on ? line->from : line->to, line->tolerance)))
            return false;
    }
    *normal = slides ? v3(0, 0, 0) : facing;
    if (slides) return slide_over_triangle(line, corners, facing, stretch);
    if (!passes_through(line, corners)) return false;

    /* For a line all but in the plane the quotient is noise, so keep it within the triangle's reach. */
    double first = HUGE_VAL, last = -HUGE_VAL, length_squared = v3_dot(line->step, line->step);
    for (int i = 0; i < 3; i++) {
        double along = v3_dot(v3_sub(corners[i], line->from), line->step);
        first = minimum(first, along);
        last = maximum(last, along);
    }
    double place = approach != 0 ? -offset / approach : 0;
    stretch->enter = stretch->leave = clamped(clamped(place, first / length_squared, last / length_squared), 0, 1);
    return true;
}
