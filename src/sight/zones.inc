/* The kernels of zones.c. */

/* Directions, split into their part along an axis and the square of their part across it. */
typedef struct {
    Doubles along, across_squared;
} KERNEL(AxisParts);

/* cone_contains_parts, with a bit per lane. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cone_contains)(Cone cone, KERNEL(AxisParts) parts) {
    Doubles beside = DOUBLES(mul)(parts.across_squared, DOUBLES(all)(cone.cosine * cone.cosine));
    Doubles rim = DOUBLES(mul)(DOUBLES(mul)(parts.along, parts.along), DOUBLES(all)(cone.sine * cone.sine));
    uint32_t is_ahead = DOUBLES(at_most)(DOUBLES(all)(0), parts.along);
    return cone.cosine >= 0 ? is_ahead & DOUBLES(at_most)(beside, rim) : is_ahead | DOUBLES(at_most)(rim, beside);
}

PC_INLINE KERNEL_TARGET Doubles KERNEL(dot2)(Doubles ax, Doubles ay, Doubles bx, Doubles by) {
    return DOUBLES(add)(DOUBLES(mul)(ax, bx), DOUBLES(mul)(ay, by));
}

PC_INLINE KERNEL_TARGET Doubles KERNEL(cross2)(Doubles ax, Doubles ay, Doubles bx, Doubles by) {
    return DOUBLES(sub)(DOUBLES(mul)(ax, by), DOUBLES(mul)(ay, bx));
}

PC_INLINE KERNEL_TARGET Doubles KERNEL(dot3)(const Doubles a[3], const Doubles b[3]) {
    return DOUBLES(add)(KERNEL(dot2)(a[0], a[1], b[0], b[1]), DOUBLES(mul)(a[2], b[2]));
}

PC_INLINE KERNEL_TARGET KERNEL(AxisParts) KERNEL(parts_in_plane)(Doubles axis_x, Doubles axis_y, Doubles x, Doubles y) {
    Doubles across = KERNEL(cross2)(axis_x, axis_y, x, y);
    KERNEL(AxisParts) parts = {KERNEL(dot2)(axis_x, axis_y, x, y), DOUBLES(mul)(across, across)};
    return parts;
}

/* For a zone with a vertical_fov: its fov is measured on the ground, and the other in the upright plane. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(both_angles_contain)(const Zone *zone, const Doubles forward[3],
                                                             const Doubles offset[3]) {
    Doubles ahead = DOUBLES(sqrt)(KERNEL(dot2)(forward[0], forward[1], forward[0], forward[1]));
    Doubles away = DOUBLES(sqrt)(KERNEL(dot2)(offset[0], offset[1], offset[0], offset[1]));
    return KERNEL(cone_contains)(zone->cone, KERNEL(parts_in_plane)(forward[0], forward[1], offset[0], offset[1])) &
           KERNEL(cone_contains)(zone->vertical, KERNEL(parts_in_plane)(ahead, forward[2], away, offset[2]));
}

/* The gain falls evenly from the eye to the zone's range, and stays the same beyond that. */
PC_INLINE KERNEL_TARGET Doubles KERNEL(zone_gain)(const Zone *zone, Doubles distance_squared) {
    if (zone->far_gain == 1) return DOUBLES(all)(zone->gain);
    Doubles one = DOUBLES(all)(1), range = DOUBLES(all)(zone->range), distance = DOUBLES(sqrt)(distance_squared);
    Doubles share = DOUBLES(add)(one, DOUBLES(mul)(DOUBLES(all)(zone->far_gain - 1), DOUBLES(div)(distance, range)));
    share = DOUBLES(if_less)(distance, range, share, DOUBLES(all)(zone->far_gain));
    return DOUBLES(mul)(DOUBLES(all)(zone->gain), DOUBLES(if_less)(DOUBLES(all)(0), distance_squared, share, one));
}

PC_INLINE KERNEL_TARGET Doubles KERNEL(share_in_light)(const Zone *zone, Doubles light) {
    Doubles one = DOUBLES(all)(1);
    return DOUBLES(sub)(one, DOUBLES(mul)(DOUBLES(all)(1 - zone->dark_gain), DOUBLES(sub)(one, light)));
}

static KERNEL_TARGET void KERNEL(find_zones)(const ZoneQuery *query, uint32_t first, uint32_t end) {
    const Vision *vision = query->observers[first]->vision;
    const bool uses_lose_range = query->targets && has_lose_range(vision);
    const bool checks_layers = query->targets && vision->has_zone_targets, ignore_height = vision->ignore_height;
    for (; first < end; first += DOUBLES_WIDTH) {
        const Vec3 *eyes[DOUBLES_WIDTH], *forwards[DOUBLES_WIDTH];
        PC_UNROLL
        for (unsigned lane = 0; lane < DOUBLES_WIDTH; lane++) {
            eyes[lane] = &query->observers[first + lane]->eye;
            forwards[lane] = &query->observers[first + lane]->forward;
        }
        Doubles eye[3], forward[3], offset[3];
        DOUBLES(gather_points)(eyes, eye);
        DOUBLES(gather_points)(forwards, forward);
        DOUBLES(gather_points)(query->points + first, offset);
        PC_UNROLL
        for (int axis = 0; axis < 3; axis++) offset[axis] = DOUBLES(sub)(offset[axis], eye[axis]);
        const Doubles across[] = {KERNEL(cross2)(forward[1], forward[2], offset[1], offset[2]),
                                  KERNEL(cross2)(forward[2], forward[0], offset[2], offset[0]),
                                  KERNEL(cross2)(forward[0], forward[1], offset[0], offset[1])};
        const KERNEL(AxisParts) parts = {KERNEL(dot3)(forward, offset), KERNEL(dot3)(across, across)};
        const Doubles distance_squared =
            ignore_height ? KERNEL(dot2)(offset[0], offset[1], offset[0], offset[1]) : KERNEL(dot3)(offset, offset);

        Doubles best_gain = DOUBLES(all)(NO_GAIN), best_zone = DOUBLES(all)(MAIN_ZONE);
        for (uint32_t number = 0; number < vision->zone_count; number++) {
            const Zone *zone = &vision->zones[number];
            uint32_t is_faced = zone->vertical_fov < 0 ? KERNEL(cone_contains)(zone->cone, parts)
                                                       : KERNEL(both_angles_contain)(zone, forward, offset);
            if (checks_layers) is_faced &= wanted_lanes(query, zone, first, end);
            uint32_t is_reached = DOUBLES(at_most)(distance_squared, DOUBLES(all)(zone->range_squared));
            if (number == MAIN_ZONE && uses_lose_range) {
                uint32_t in_use = end - first < DOUBLES_WIDTH ? (1u << (end - first)) - 1 : UINT32_MAX;
                uint32_t if_already_seen = in_use & is_faced & ~is_reached &
                                           DOUBLES(at_most)(distance_squared, DOUBLES(all)(vision->lose_range_squared));
                if (if_already_seen) is_reached |= already_seen_lanes(query, first, if_already_seen);
            }
            Doubles gain = KERNEL(zone_gain)(zone, distance_squared);
            if (query->lights)
                gain = DOUBLES(mul)(gain, KERNEL(share_in_light)(zone, DOUBLES(load)(query->lights + first)));
            gain = DOUBLES(if_bit)(is_faced & is_reached, gain, DOUBLES(all)(NO_GAIN));
            best_zone = DOUBLES(if_less)(best_gain, gain, DOUBLES(all)(number), best_zone);
            best_gain = DOUBLES(max)(gain, best_gain);
        }
        DOUBLES(store)(query->gains + first, best_gain);
        DOUBLES(store)(query->zones + first, best_zone);
    }
}
