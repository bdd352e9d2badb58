#include "placement/footprint.h"

#include "base/trig.h"
#include "shape/trace.h"

Vec2 pc_footprint_nearest(const Footprint *footprint, Vec2 local) {
    Vec2 half = footprint->half;
    if (!footprint->is_round) return v2(clamped(local.x, -half.x, half.x), clamped(local.y, -half.y, half.y));
    double distance = v2_length(local);
    return distance > half.x ? v2_scale(local, half.x / distance) : local;
}

/* The stretch of the segment from p within `radius` of the origin. False if there is none. */
static bool stretch_in_circle(Vec2 p, Vec2 step, double radius, Interval *stretch) {
    double length_squared = v2_dot(step, step), moment = v2_cross(p, step);
    double spare = radius * radius * length_squared - moment * moment;
    stretch->enter = 0;
    stretch->leave = 1;
    if (length_squared == 0) return v2_length(p) <= radius;
    if (spare < 0) return false;
    stretch->enter = maximum((-v2_dot(p, step) - sqrt(spare)) / length_squared, 0);
    stretch->leave = minimum((-v2_dot(p, step) + sqrt(spare)) / length_squared, 1);
    return stretch->enter <= stretch->leave;
}

bool pc_footprint_meets(const Footprint *footprint, Vec2 p, Vec2 q, Vec2 *where) {
    Vec2 half = footprint->half, step = v2_sub(q, p);
    Interval stretch = {0, 1};
    bool meets = footprint->is_round ? stretch_in_circle(p, step, half.x, &stretch)
                                     : interval_clip(&stretch, p.x, step.x, -half.x, half.x) &&
                                           interval_clip(&stretch, p.y, step.y, -half.y, half.y);
    *where = v2_mul_add(p, step, (stretch.enter + stretch.leave) / 2);
    return meets;
}

void pc_footprint_patch(const Footprint *footprint, Patch *patch) {
    Vec2 half = footprint->half;
    patch->count = 4;
    for (int i = 0; i < 4; i++)
        patch->corners[i] = v3(i == 1 || i == 2 ? half.x : -half.x, i >= 2 ? half.y : -half.y, 0);
}

void pc_patch_clip(const Patch *patch, Vec3 normal, double limit, Patch *kept) {
    int count = 0;
    for (int i = 0, previous = patch->count - 1; i < patch->count && count + 2 <= PATCH_CORNERS; previous = i++) {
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

bool pc_patch_holds(const Patch *patch, Vec2 point) {
    bool left = false, right = false;
    for (int i = 0, previous = patch->count - 1; i < patch->count; previous = i++) {
        double side = v2_cross(v2_sub(v3_xy(patch->corners[previous]), point), v2_sub(v3_xy(patch->corners[i]), point));
        left |= side > 0;
        right |= side < 0;
    }
    return left != right;
}

Vec3 pc_patch_middle(const Patch *patch) {
    Vec3 sum = v3(0, 0, 0);
    for (int i = 0; i < patch->count; i++) sum = v3_add(sum, patch->corners[i]);
    return v3_divide(sum, patch->count);
}

/* Signed sums over the pieces that join the origin to each side. */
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
    Vec2 swing = v2_sub(v2_scale(q, 1 / v2_length(q)), v2_scale(p, 1 / v2_length(p)));
    moments->twice_area += radius * radius * pc_atan2(v2_cross(p, q), v2_dot(p, q)) * PC_RADIANS_PER_DEGREE;
    moments->six_moments = v2_mul_add(moments->six_moments, v2(swing.y, -swing.x), 2 * radius * radius * radius);
}

static inline void note_height(Share *share, Vec3 point) {
    if (point.z < share->lowest.z) share->lowest = point;
    if (point.z > share->highest.z) share->highest = point;
}

static Vec3 on_patch(const Patch *patch, Vec2 gradient, Vec2 at) {
    return v2_at_height(at, patch->corners[0].z + v2_dot(gradient, v2_sub(at, v3_xy(patch->corners[0]))));
}

static void measure_in_circle(const Patch *patch, Vec2 gradient, double radius, Moments *moments, Share *share) {
    for (int i = 0, previous = patch->count - 1; i < patch->count; previous = i++) {
        Vec3 from = patch->corners[previous], step = v3_sub(patch->corners[i], from);
        Interval within;
        if (!stretch_in_circle(v3_xy(from), v3_xy(step), radius, &within)) {
            add_sector(moments, v3_xy(from), v3_xy(patch->corners[i]), radius);
            continue;
        }
        Vec3 enter = v3_mul_add(from, step, within.enter), leave = v3_mul_add(from, step, within.leave);
        if (within.enter > 0) add_sector(moments, v3_xy(from), v3_xy(enter), radius);
        add_triangle(moments, v3_xy(enter), v3_xy(leave));
        if (within.leave < 1) add_sector(moments, v3_xy(leave), v3_xy(patch->corners[i]), radius);
        note_height(share, enter);
        note_height(share, leave);
    }
    /* The rim is highest straight uphill from the centre, and lowest straight down. */
    Vec2 uphill = v2_length(gradient) > 0 ? v2_scale(gradient, radius / v2_length(gradient)) : v2(0, 0);
    for (int sense = -1; sense <= 1; sense += 2) {
        if (pc_patch_holds(patch, v2_scale(uphill, sense)))
            note_height(share, on_patch(patch, gradient, v2_scale(uphill, sense)));
    }
}

bool pc_share_of(const Footprint *footprint, const Patch *patch, Vec2 gradient, double tolerance, Share *share) {
    if (patch->count < 3) return false;
    Moments moments = {0, {0, 0}};
    Vec2 origin = footprint->is_round ? v2(0, 0) : v3_xy(patch->corners[0]);
    double size = 0;
    share->lowest = v3(0, 0, HUGE_VAL);
    share->highest = v3(0, 0, -HUGE_VAL);
    if (footprint->is_round) measure_in_circle(patch, gradient, footprint->half.x, &moments, share);
    for (int i = 0, previous = patch->count - 1; i < patch->count; previous = i++) {
        Vec2 p = v2_sub(v3_xy(patch->corners[previous]), origin), q = v2_sub(v3_xy(patch->corners[i]), origin);
        size = maximum(size, v2_max_abs(q));
        if (footprint->is_round) continue;
        add_triangle(&moments, p, q);
        note_height(share, patch->corners[i]);
    }
    share->area = fabs(moments.twice_area) / 2;
    if (share->area <= tolerance * size || share->lowest.z > share->highest.z) return false;
    share->centroid = on_patch(patch, gradient, v2_mul_add(origin, moments.six_moments, 1 / (3 * moments.twice_area)));
    return true;
}
