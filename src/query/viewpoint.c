#include "query/viewpoint.h"

void pc_viewpoint_init(Viewpoint *viewpoint, Axes axes, Vec3 eye, double heading) {
    viewpoint->axes = axes;
    viewpoint->eye = eye;
    viewpoint->heading = fabs(heading) > 360 ? pc_wrap_degrees(heading) : heading; /* or adding a bearing would round */
    PC_ZERO(viewpoint->filter);
    viewpoint->sector_count = 0;
}

static bool sector_covers(Sector a, Sector b) { return a.half >= b.half && a.range >= b.range; }

void pc_viewpoint_add_sector(Viewpoint *viewpoint, double fov, double range) {
    /* Even a fov of 0 holds the line straight ahead. */
    Sector fresh = {fov / 2 + PC_ANGLE_FORGIVEN >= 180 ? 180 : greater(fov / 2, PC_ANGLE_FORGIVEN), range};
    Sector *sectors = viewpoint->sectors;
    uint32_t kept = 0;
    if (range == 0) return;
    for (uint32_t i = 0; i < viewpoint->sector_count; i++) {
        if (sector_covers(sectors[i], fresh)) return;
    }
    for (uint32_t i = 0; i < viewpoint->sector_count; i++) {
        if (!sector_covers(fresh, sectors[i])) sectors[kept++] = sectors[i];
    }
    viewpoint->sector_count = kept + 1;
    for (; kept > 0 && sectors[kept - 1].half > fresh.half; kept--) sectors[kept] = sectors[kept - 1];
    sectors[kept] = fresh;
}
