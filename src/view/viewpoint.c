#include "view/viewpoint.h"

void pc_viewpoint_init(Viewpoint *viewpoint, Axes axes, Vec3 eye, double heading) {
    viewpoint->axes = axes;
    viewpoint->eye = eye;
    /* A large heading is wrapped, because adding a bearing to it would lose precision. */
    viewpoint->heading = fabs(heading) > 360 ? pc_wrap_degrees(heading) : heading;
    PC_ZERO(viewpoint->filter);
    viewpoint->sector_count = 0;
}

static bool sector_covers(Sector a, Sector b) { return a.half_angle >= b.half_angle && a.range >= b.range; }

void pc_viewpoint_add_sector(Viewpoint *viewpoint, double fov, double range) {
    PC_ASSERT(fov >= 0);
    PC_ASSERT(isfinite(range));
    /* Even a field of view of 0 contains the line straight ahead. */
    Sector added = {fov / 2 + PC_ANGLE_EPSILON >= 180 ? 180 : maximum(fov / 2, PC_ANGLE_EPSILON), range};
    Sector *sectors = viewpoint->sectors;
    uint32_t kept = 0;
    if (range < 1e-100) return; /* zero, or too small to square safely */
    for (uint32_t i = 0; i < viewpoint->sector_count; i++) {
        if (sector_covers(sectors[i], added)) return;
    }
    for (uint32_t i = 0; i < viewpoint->sector_count; i++) {
        if (!sector_covers(added, sectors[i])) sectors[kept++] = sectors[i];
    }
    PC_ASSERT(kept < MAX_SECTORS);
    viewpoint->sector_count = kept + 1;
    for (; kept > 0 && sectors[kept - 1].half_angle > added.half_angle; kept--) sectors[kept] = sectors[kept - 1];
    sectors[kept] = added;
}

/* How far a sector of radius 1 extends along an axis. `half_angle` is a cosine and sine, and `along` and `across` are
 * the components of the unit heading relative to the axis. */
static double sector_extent(Vec2 half_angle, double along, double across) {
    return along >= half_angle.x ? 1 : maximum(along * half_angle.x + fabs(across) * half_angle.y, 0);
}

Box2 pc_viewpoint_bounds(const Viewpoint *viewpoint) {
    Vec2 eye = v3_xy(viewpoint->eye);
    double margin = 16 * PC_SURFACE_EPSILON * v3_max_abs(viewpoint->eye) + 1e-8 * viewpoint_range(viewpoint);
    if (PC_FAST_PATHS && viewpoint->sector_count == 1 && viewpoint_is_full_circle(viewpoint))
        return box2_around(eye, viewpoint_range(viewpoint) + margin);

    Vec2 ahead = viewpoint_direction(viewpoint, 0);
    Box2 bounds = box2(eye, eye);
    for (uint32_t i = 0; i < viewpoint->sector_count; i++) {
        Vec2 half_angle = pc_cos_sin(viewpoint->sectors[i].half_angle);
        Vec2 low = v2(sector_extent(half_angle, -ahead.x, ahead.y), sector_extent(half_angle, -ahead.y, ahead.x));
        Vec2 high = v2(sector_extent(half_angle, ahead.x, ahead.y), sector_extent(half_angle, ahead.y, ahead.x));
        double range = viewpoint->sectors[i].range;
        bounds = box2_union(bounds, box2(v2_mul_add(eye, low, -range), v2_mul_add(eye, high, range)));
    }
    return box2_grown(bounds, margin);
}
