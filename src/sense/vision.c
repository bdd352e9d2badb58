#include "sense/vision.h"

static double forgiving_square(double range) { return with_tolerance(range) * with_tolerance(range); }

static void fit_ball(Vision *vision) {
    Cone cone = vision->widest;
    double reach = minimum(vision->reach, 1e100),
           share = cone.cosine > cone.sine ? 0.5 / cone.cosine : maximum(cone.cosine, 0);
    double radius = reach * (cone.cosine > cone.sine ? share : cone.cosine > 0 ? cone.sine : 1);
    vision->ball_offset = clamped(radius - vision->all_round, 0, reach * share);
    vision->ball_radius =
        maximum(radius + (reach * share - vision->ball_offset), vision->all_round + vision->ball_offset);
}

void pc_vision_prepare(Vision *vision) {
    double widest = 0;
    vision->lose_range = maximum(vision->lose_range, vision->zones[MAIN_ZONE].range);
    vision->lose_range_squared = forgiving_square(vision->lose_range);
    vision->reach = vision->all_round = 0;

    for (uint32_t i = 0; i < vision->zone_count; i++) {
        Zone *zone = &vision->zones[i];
        zone->range_squared = forgiving_square(zone->range);
        zone->cone = cone_of(zone->fov);
        zone->vertical = cone_of(maximum(zone->vertical_fov, 0));

        /* Straight up or down every bearing is ahead, but the sum of the two angles still bounds the true one. */
        double opening = zone->fov + maximum(zone->vertical_fov, 0);
        double range = i == MAIN_ZONE ? vision->lose_range : zone->range;
        if (opening >= 360) {
            vision->all_round = maximum(vision->all_round, range);
        } else {
            vision->reach = maximum(vision->reach, range);
            widest = maximum(widest, opening);
        }
    }
    vision->widest = cone_of(widest);
    fit_ball(vision);
    const Zone *cone = &vision->zones[MAIN_ZONE];
    vision->is_bare = vision->zone_count == 1 && cone->far_gain == 1 && cone->vertical_fov < 0 &&
                      vision->lose_range == cone->range && vision->min_strength < 1 && !vision->has_rule;
}
