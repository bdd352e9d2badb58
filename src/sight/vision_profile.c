#include "sight/vision_profile.h"

/* Each is well above the rounding of the broad phase's floats. */
#define CULL_EXTRA_RANGE 1e-5 /* as a share */
#define CULL_EXTRA_ANGLE 0.12 /* degrees */

#define LONGEST_CULL_RANGE 1e18 /* its square fits in a float, and no two points are so far apart */

Zone pc_default_zone(double range, double fov) {
    Zone zone = {range, fov, 1, 1, 0, -1, {NULL, 0, false}, 0, {0, 0}, {0, 0}};
    return zone;
}

Vision pc_default_vision(void) {
    Vision vision;
    PC_ZERO(vision);
    vision.max_targets = PC_NONE;
    vision.lose_strength = HUGE_VAL;
    return vision;
}

/* A cone in 3D that holds a zone. */
typedef struct ZoneBound {
    double range, half_angle;
} ZoneBound;

static ZoneBound bound_of_zone(const Vision *vision, uint32_t index, bool with_lose_range) {
    const Zone *zone = &vision->zones[index];
    double range = with_lose_range && index == MAIN_ZONE ? vision->lose_range : zone->range;
    /* With a vertical_fov, the angle from the axis is at most the angle on the ground plus the one up or down. */
    ZoneBound bound = {minimum(range * (1 + CULL_EXTRA_RANGE), LONGEST_CULL_RANGE),
                       minimum((zone->fov + maximum(zone->vertical_fov, 0)) / 2 + CULL_EXTRA_ANGLE, 180)};
    return bound;
}

/* Lists bounds that get shorter and wider, and together hold every zone. Returns how many there are. */
static uint32_t list_zone_bounds(const Vision *vision, bool with_lose_range, ZoneBound bounds[MAX_CULL_CONES]) {
    uint32_t count = 0;
    for (double covered = -1;;) {
        ZoneBound longest = {-1, 0};
        for (uint32_t i = 0; i < vision->zone_count; i++) {
            ZoneBound bound = bound_of_zone(vision, i, with_lose_range);
            bool is_longer =
                bound.range > longest.range || (bound.range == longest.range && bound.half_angle > longest.half_angle);
            if (bound.half_angle > covered && is_longer) longest = bound;
        }
        if (longest.range < 0) return count;
        covered = longest.half_angle;
        if (count < MAX_CULL_CONES) bounds[count++] = longest;
        bounds[count - 1].half_angle = covered; /* the last widens to hold any that are left */
    }
}

/* How far a bound extends in the direction at this angle from its axis. */
static double extent_of_bound(ZoneBound bound, double angle) {
    return bound.range * maximum(pc_cos_sin(maximum(angle - bound.half_angle, 0)).x, 0);
}

/* Centres the ball where it suits the longest bound, and makes it large enough for them all. */
static void fit_ball(Vision *vision, const ZoneBound *bounds, uint32_t count) {
    Vec2 rim = pc_cos_sin(bounds[0].half_angle);
    vision->ball_offset = bounds[0].range * (rim.x > rim.y ? 0.5 / rim.x : maximum(rim.x, 0));
    vision->ball_radius = vision->ball_offset;
    for (uint32_t i = 0; i < count; i++) {
        Vec2 corner = v2_scale(pc_cos_sin(bounds[i].half_angle), bounds[i].range);
        vision->ball_radius = maximum(vision->ball_radius, v2_length(v2_sub(corner, v2(vision->ball_offset, 0))));
    }
    vision->ball_radius *= 1 + CULL_EXTRA_RANGE;
}

static CullCone cull_cone_of(ZoneBound bound) {
    Vec2 rim = pc_cos_sin(bound.half_angle);
    CullCone cone = {(float)bound.range, (float)rim.x, (float)rim.y};
    return cone;
}

static void prepare_culling(Vision *vision) {
    ZoneBound bounds[MAX_CULL_CONES] = {{0, 0}};
    vision->cull_cone_count = list_zone_bounds(vision, false, bounds);
    for (uint32_t i = 0; i < vision->cull_cone_count; i++) vision->cull_cones[i] = cull_cone_of(bounds[i]);
    vision->lose_cone = cull_cone_of(bound_of_zone(vision, MAIN_ZONE, true));
    if (vision->lose_range == vision->zones[MAIN_ZONE].range) vision->lose_cone.range = 0;

    uint32_t count = list_zone_bounds(vision, true, bounds);
    /* With ignore_height, a cone that is tilted reaches its full range on the ground in directions far from its axis.
     */
    if (vision->ignore_height) bounds[0].half_angle = 180;
    fit_ball(vision, bounds, count);
    for (int step = 0; step <= CULL_DIRECTIONS; step++) {
        double cosine = minimum(2.0 * (step + 1) / CULL_DIRECTIONS - 1, 1), extent = 0;
        double angle = pc_atan2(sqrt(1 - cosine * cosine), cosine);
        for (uint32_t i = 0; i < count; i++) extent = maximum(extent, extent_of_bound(bounds[i], angle));
        vision->extents[step] = (float)extent;
    }
}

void pc_vision_prepare(Vision *vision) {
    PC_ASSERT(vision->zone_count > 0);
    vision->reach = vision->lose_range = maximum(vision->lose_range, vision->zones[MAIN_ZONE].range);
    vision->lose_range_squared = squared_with_tolerance(vision->lose_range);
    vision->lose_strength = minimum(vision->lose_strength, vision->min_strength);
    vision->has_vertical_fov = vision->has_zone_targets = false;
    for (uint32_t i = 0; i < vision->zone_count; i++) {
        Zone *zone = &vision->zones[i];
        zone->range_squared = squared_with_tolerance(zone->range);
        zone->cone = cone_of(zone->fov);
        zone->vertical = cone_of(maximum(zone->vertical_fov, 0));
        vision->reach = maximum(vision->reach, zone->range);
        vision->has_vertical_fov |= zone->vertical_fov >= 0;
        vision->has_zone_targets |= !layers_are_alike(&zone->targets, &vision->targets);
    }
    prepare_culling(vision);
}
