#include "sense/agent_view.h"

void pc_viewpoint_add_zone(Viewpoint *viewpoint, const Zone *zone, Vec3 forward) {
    double level = v2_length(v3_xy(forward)), fov = zone->fov;
    Vec3 straight_on = v3(1, 0, 0), tilted = v3(level, forward.z, 0);
    if (!cone_holds(zone->vertical_fov < 0 ? zone->cone : zone->vertical, tilted, straight_on)) return;

    if (level == 0) {
        fov = 360;
    } else if (zone->vertical_fov < 0 && forward.z != 0) {
        /* A tilted cone meets the plane where cos(bearing) * cos(tilt) = cos(fov / 2). */
        double cosine = pc_cos_sin(fov / 2).x;
        fov = 2 * pc_atan2(sqrt(maximum(level * level - cosine * cosine, 0)), cosine);
    }
    pc_viewpoint_add_sector(viewpoint, fov, zone->range);
}
