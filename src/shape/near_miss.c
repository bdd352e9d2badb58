#include "shape/near_miss.h"

#define LARGEST_EXACT 262144.0           /* covers sums and differences of coordinates and sizes up to 65,536 */
#define RAY_STEP_SCALE (1.0 / 268435456) /* 2^-28 undoes the lengthening of a ray's whole direction */

static bool is_near_every_band(const Band *bands, int count, double t, double tolerance) {
    for (const Band *band = bands; band < bands + count; band++) {
        double position = band->start + t * band->step;
        if (position < band->low - tolerance || position > band->high + tolerance) return false;
    }
    return true;
}

bool pc_find_near_miss(const Band *bands, int count, Nearness nearness, NearMiss *miss) {
    PC_ASSERT(count > 0 && count <= 32);
    PC_ASSERT(nearness.along >= 0 && nearness.along <= nearness.at_ends);
    double tolerance = nearness.along;
    Interval stretch = {0, 1};
    for (const Band *band = bands; band < bands + count; band++) {
        if (!interval_clip(&stretch, band->start, band->step, band->low - tolerance, band->high + tolerance))
            return false;
    }
    if (is_near_every_band(bands, count, 0, nearness.at_ends) || is_near_every_band(bands, count, 1, nearness.at_ends))
        return false;

    /* The tolerance decides whether the line touches, but the true planes say where. */
    miss->t = (stretch.enter + stretch.leave) / 2;
    miss->last_entered = -1;
    miss->entered = 0;
    for (int i = 0; i < count; i++) {
        /* If the line is all but parallel to the band, rounding alone would decide where it enters. */
        if (fabs(bands[i].step) * (stretch.leave - stretch.enter) <= tolerance / 64) continue;
        double t = ((bands[i].step > 0 ? bands[i].low : bands[i].high) - bands[i].start) / bands[i].step;
        if (t < stretch.enter || t > stretch.leave) continue;
        if (!miss->entered || t > miss->t) {
            miss->t = t;
            miss->last_entered = i;
        }
        miss->entered |= 1u << i;
    }
    return true;
}

static bool is_small_half(double value) { return fabs(value) <= LARGEST_EXACT && 2 * value == floor(2 * value); }

static bool has_small_halves(Vec3 v) { return is_small_half(v.x) && is_small_half(v.y) && is_small_half(v.z); }

bool pc_is_unrounded(Vec3 from, Vec3 step, const double *coordinates, int count) {
    for (int i = 0; i < count; i++) {
        if (isfinite(coordinates[i]) && !is_small_half(coordinates[i])) return false;
    }
    return has_small_halves(from) && (has_small_halves(step) || has_small_halves(v3_scale(step, RAY_STEP_SCALE)));
}
