#include "sight/sight_points.h"

#include "simd/double.h"

void pc_find_side_points(const Agent *target, const Vec3 *from, Axes axes, Vec3 sides[2]) {
    Vec2 line = v3_xy(v3_sub(target->eye, *from));
    if (line.x == 0 && line.y == 0) line = axes_direction(axes, target->heading); /* seen from straight above */
    Vec2 across = v3_xy(v3_normalized(v3(-line.y, line.x, 0)));
    sides[0] = v2_at_height(v2_mul_add(v3_xy(target->eye), across, target->radius), target->eye.z);
    sides[1] = v2_at_height(v2_mul_add(v3_xy(target->eye), across, -target->radius), target->eye.z);
}

#define KERNELS "sight/sight_points.inc"
#include "simd/instantiate.inc"

void pc_find_many_side_points(const SidePointQuery *query) {
    size_t done = PC_FAST_PATHS ? BEST_KERNEL(find_side_points)(query) : 0;
    for (; done < query->count; done++) {
        size_t at = query->indexes[done];
        pc_find_side_points(query->targets[at], query->from[at], query->axes, &query->points[at]);
    }
}
