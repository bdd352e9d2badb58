#include "placement/footprint.h"

#include "base/bits.h"
#include "base/trig.h"
#include "shape/trace.h"

Vec2 pc_footprint_nearest(const Footprint *footprint, Vec2 local) {
    Vec2 half = footprint->half;
    if (!footprint->is_round) return v2(clamped(local.x, -half.x, half.x), clamped(local.y, -half.y, half.y));
    double distance = v2_length(local);
    return distance > half.x ? v2_scale(local, half.x / distance) : local;
}

/* Finds the range of t, from 0 to 1, in which p + t * step is within `radius` of the origin. False if there is none. */
static bool clip_to_circle(Vec2 p, Vec2 step, double radius, Interval *interval) {
    double length_squared = v2_dot(step, step), cross = v2_cross(p, step);
    double discriminant = radius * radius * length_squared - cross * cross;
    interval->enter = 0;
    interval->leave = 1;
    if (length_squared == 0) return v2_length(p) <= radius;
    if (discriminant < 0) return false;
    interval->enter = maximum((-v2_dot(p, step) - sqrt(discriminant)) / length_squared, 0);
    interval->leave = minimum((-v2_dot(p, step) + sqrt(discriminant)) / length_squared, 1);
    return interval->enter <= interval->leave;
}

bool pc_footprint_touches_segment(const Footprint *footprint, Vec2 p, Vec2 q, Vec2 *where) {
    Vec2 half = footprint->half, step = v2_sub(q, p);
    Interval interval = {0, 1};
    bool meets = footprint->is_round ? clip_to_circle(p, step, half.x, &interval)
                                     : interval_clip(&interval, p.x, step.x, -half.x, half.x) &&
                                           interval_clip(&interval, p.y, step.y, -half.y, half.y);
    *where = v2_mul_add(p, step, (interval.enter + interval.leave) / 2);
    return meets;
}

void pc_footprint_patch(const Footprint *footprint, Patch *patch) {
    Vec2 half = footprint->half;
    patch->count = 4;
    for (int i = 0; i < 4; i++)
        patch->corners[i] = v3(i == 1 || i == 2 ? half.x : -half.x, i >= 2 ? half.y : -half.y, 0);
}

void pc_patch_clip(const Patch *patch, Vec3 normal, double limit, Patch *kept) {
    PC_ASSERT(kept != patch && patch->count <= PATCH_MAX_CORNERS);
    int count = 0;
    for (int i = 0, previous = patch->count - 1; i < patch->count && count + 2 <= PATCH_MAX_CORNERS; previous = i++) {
        Vec3 from = patch->corners[previous], to = patch->corners[i];
        double before = v3_dot(normal, from) - limit, after = v3_dot(normal, to) - limit;
        if (minimum(before, after) < 0 && maximum(before, after) > 0)
            kept->corners[count++] = v3_mul_add(from, v3_sub(to, from), before / (before - after));
        kept->corners[count] = to;
        count += after <= 0;
    }
    kept->count = count;
}

void pc_patch_clip_to_sides(Patch *patch, const Footprint *footprint, uint32_t sides) {
    PC_ASSERT(patch->count <= 10 && sides < 16);
    static const Vec3 outward[] = {{-1, 0, 0}, {0, -1, 0}, {1, 0, 0}, {0, 1, 0}};
    Vec2 half = footprint->half;
    for (; sides && patch->count > 0; sides &= sides - 1) {
        unsigned side = lowest_bit(sides);
        Patch kept;
        pc_patch_clip(patch, outward[side], side % 2 ? half.y : half.x, &kept);
        patch->count = kept.count;
        for (int i = 0; i < kept.count; i++) patch->corners[i] = kept.corners[i];
    }
}

bool pc_patch_contains(const Patch *patch, Vec2 point) {
    bool left = false, right = false;
    for (int i = 0, previous = patch->count - 1; i < patch->count; previous = i++) {
        Vec2 p = v2_sub(v3_xy(patch->corners[previous]), point), q = v2_sub(v3_xy(patch->corners[i]), point);
        /* Clipping through a corner can leave a side so short that its direction is only rounding. */
        if (v2_max_abs(v2_sub(q, p)) <= PC_SURFACE_EPSILON / 16 * v2_max_abs(p)) continue;
        double side = v2_cross(p, q);
        left |= side > 0;
        right |= side < 0;
    }
    return left != right;
}

Vec3 pc_patch_middle(const Patch *patch) {
    PC_ASSERT(patch->count > 0);
    Vec3 sum = v3(0, 0, 0);
    for (int i = 0; i < patch->count; i++) sum = v3_add(sum, patch->corners[i]);
    return v3_divide(sum, patch->count);
}

/* Area and first moments, summed with signs over the triangles and sectors that join the origin to each side. */
typedef struct Moments {
    double twice_area;
    Vec2 six_moments;
} Moments;

static inline void add_triangle(Moments *moments, Vec2 p, Vec2 q) {
    double twice_area = v2_cross(p, q);
    moments->twice_area += twice_area;
    moments->six_moments = v2_mul_add(moments->six_moments, v2_add(p, q), twice_area);
}

static void add_sector(Moments *moments, Vec2 p, Vec2 q, double radius) {
    if (v2_equal(p, q) || v2_cross(p, q) == 0) return;
    Vec2 chord = v2_sub(v2_scale(q, 1 / v2_length(q)), v2_scale(p, 1 / v2_length(p)));
    moments->twice_area += radius * radius * pc_atan2(v2_cross(p, q), v2_dot(p, q)) * PC_RADIANS_PER_DEGREE;
    moments->six_moments = v2_mul_add(moments->six_moments, v2(chord.y, -chord.x), 2 * radius * radius * radius);
}

static inline void extend_height_range(ClippedPatch *clipped, Vec3 point) {
    if (point.z < clipped->lowest.z) clipped->lowest = point;
    if (point.z > clipped->highest.z) clipped->highest = point;
}

static Vec3 on_patch(const Patch *patch, Vec2 gradient, Vec2 at) {
    return v2_at_height(at, patch->corners[0].z + v2_dot(gradient, v2_sub(at, v3_xy(patch->corners[0]))));
}

/* Measures the part of a patch inside a circle around the origin. Each side adds a triangle where it is inside the
 * circle, and a sector where it is outside. */
static void measure_in_circle(const Patch *patch, Vec2 gradient, double radius, Moments *moments,
                              ClippedPatch *clipped) {
    for (int i = 0, previous = patch->count - 1; i < patch->count; previous = i++) {
        Vec3 from = patch->corners[previous], step = v3_sub(patch->corners[i], from);
        Interval within;
        if (!clip_to_circle(v3_xy(from), v3_xy(step), radius, &within)) {
            add_sector(moments, v3_xy(from), v3_xy(patch->corners[i]), radius);
            continue;
        }
        Vec3 enter = v3_mul_add(from, step, within.enter), leave = v3_mul_add(from, step, within.leave);
        if (within.enter > 0) add_sector(moments, v3_xy(from), v3_xy(enter), radius);
        add_triangle(moments, v3_xy(enter), v3_xy(leave));
        if (within.leave < 1) add_sector(moments, v3_xy(leave), v3_xy(patch->corners[i]), radius);
        extend_height_range(clipped, enter);
        extend_height_range(clipped, leave);
    }
    /* The rim is highest straight uphill from the centre, and lowest straight down. */
    Vec2 uphill = v2_length(gradient) > 0 ? v2_scale(gradient, radius / v2_length(gradient)) : v2(0, 0);
    for (int sign = -1; sign <= 1; sign += 2) {
        if (pc_patch_contains(patch, v2_scale(uphill, sign)))
            extend_height_range(clipped, on_patch(patch, gradient, v2_scale(uphill, sign)));
    }
}

bool pc_patch_measure(const Footprint *footprint, const Patch *patch, Vec2 gradient, double tolerance,
                      ClippedPatch *clipped) {
    if (patch->count < 3) return false;
    Moments moments = {0, {0, 0}};
    Vec2 origin = footprint->is_round ? v2(0, 0) : v3_xy(patch->corners[0]);
    double size = 0;
    clipped->lowest = v3(0, 0, HUGE_VAL);
    clipped->highest = v3(0, 0, -HUGE_VAL);
    if (footprint->is_round) measure_in_circle(patch, gradient, footprint->half.x, &moments, clipped);
    for (int i = 0, previous = patch->count - 1; i < patch->count; previous = i++) {
        Vec2 p = v2_sub(v3_xy(patch->corners[previous]), origin), q = v2_sub(v3_xy(patch->corners[i]), origin);
        size = maximum(size, v2_max_abs(q));
        if (footprint->is_round) continue;
        add_triangle(&moments, p, q);
        extend_height_range(clipped, patch->corners[i]);
    }
    clipped->area = fabs(moments.twice_area) / 2;
    if (clipped->area <= tolerance * size || clipped->lowest.z > clipped->highest.z) return false;
    clipped->centroid =
        on_patch(patch, gradient, v2_mul_add(origin, moments.six_moments, 1 / (3 * moments.twice_area)));
    return true;
}
