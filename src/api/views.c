#include "api/api.h"

#include "view/scan.h"
#include "view/view.h"
#include "world/context.h"

#define FINEST_ARC_ERROR 1e-10 /* of the range; a full circle then has about 220,000 sides */

static void set_default_options(ViewDef *def) {
    FanSettings fan = {1, 10, 4, def->range / 100};
    def->by_rays = false;
    def->arc_error = def->range / 1000;
    def->fan = fan;
    def->scan_rays = 256;
    def->has_plane = false;
}

void pc_view_from_point(ViewDef *def, Axes axes, Vec3 eye, double heading, double fov, double range,
                        double peripheral_range) {
    pc_viewpoint_init(&def->viewpoint, axes, eye, heading);
    pc_viewpoint_add_sector(&def->viewpoint, fov, range);
    pc_viewpoint_add_sector(&def->viewpoint, 360, peripheral_range);
    def->observer = def->body = no_id();
    def->range = viewpoint_range(&def->viewpoint);
    set_default_options(def);
}

/* Adds the part of a zone that lies on the level plane through the eye, if any does. */
static void add_zone_to_viewpoint(Viewpoint *viewpoint, const Zone *zone, Vec3 forward) {
    double flat = v2_length(v3_xy(forward)), fov = zone->fov;
    Vec3 straight_on = v3(1, 0, 0), tilted = v3(flat, forward.z, 0);
    if (!cone_contains(zone->vertical_fov < 0 ? zone->cone : zone->vertical, tilted, straight_on)) return;

    if (flat == 0) {
        fov = 360;
    } else if (zone->vertical_fov < 0 && forward.z != 0) {
        /* A tilted cone meets the plane where cos(bearing) * cos(tilt) = cos(fov / 2). */
        double cosine = pc_cos_sin(fov / 2).x;
        fov = 2 * pc_atan2(sqrt(maximum(flat * flat - cosine * cosine, 0)), cosine);
    }
    pc_viewpoint_add_sector(viewpoint, fov, zone->range);
}

Status pc_view_from_agent(ViewDef *def, const World *world, AgentId agent, uint32_t zone, double height, bool is_scan) {
    const Agent *observer = agent_by_id(&world->agents, agent);
    const Vision *vision = observer->vision;
    PC_ASSERT(vision && (zone == PC_NONE || zone < vision->zone_count));
    if (is_scan && zone == PC_NONE) zone = MAIN_ZONE;
    const Vec3 position = agent_position(observer);
    pc_viewpoint_init(&def->viewpoint, world->scene.axes, agent_eye_at(observer, position, height),
                      agent_view_heading(observer));
    def->observer = agent;
    def->body = id_pool_at(&world->scene.pool.ids, observer->body);
    Filter filter = {vision->blocked_by, &def->body, observer->body != NO_INDEX, OPAQUE_ONLY, NULL};
    def->viewpoint.filter = filter;
    def->range = 0;
    for (uint32_t i = 0; i < vision->zone_count; i++) {
        if (zone != PC_NONE && i != zone) continue;
        def->range = maximum(def->range, vision->zones[i].range);
        if (def->range > PC_MAX_COORDINATE) return PC_RANGE_TOO_LONG;
        if (is_scan) {
            /* A scan spans the whole fov even if the agent is tilted, so that a shader knows each ray's angle. */
            pc_viewpoint_add_sector(&def->viewpoint, vision->zones[i].fov, vision->zones[i].range);
        } else if (observer->enabled) {
            add_zone_to_viewpoint(&def->viewpoint, &vision->zones[i], observer->forward);
        }
    }
    set_default_options(def);
    return PC_OK;
}

Status pc_view_from_light(ViewDef *def, const World *world, LightId light, const double *height, bool is_scan) {
    LightDef source;
    pc_light_read(world, light, &source);
    const Agent *agent = pc_agent_exists(world, source.follows) ? agent_by_id(&world->agents, source.follows) : NULL;
    if (height && agent) source.position = agent_eye_at(agent, agent_position(agent), *height);
    if (height && !agent) source.position.z += *height;
    pc_viewpoint_init(&def->viewpoint, world->scene.axes, source.position, source.heading);
    def->observer = agent && !agent->removed ? source.follows : no_id();
    def->body = id_pool_at(&world->scene.pool.ids, agent ? agent->body : NO_INDEX);
    Filter filter = {source.blocked_by, &def->body, def->body.index != NO_INDEX, OPAQUE_ONLY, NULL};
    def->viewpoint.filter = filter;
    def->range = source.range;
    if (def->range > PC_MAX_COORDINATE) return PC_RANGE_TOO_LONG;
    Zone zone = pc_default_zone(source.range, source.fov);
    zone.vertical_fov = source.vertical_fov;
    zone.cone = light_by_id(&world->lights, light)->cone;
    zone.vertical = light_by_id(&world->lights, light)->vertical;
    if (is_scan) {
        pc_viewpoint_add_sector(&def->viewpoint, zone.fov, zone.range);
    } else if (source.enabled && (!agent || agent_is_active(agent))) {
        add_zone_to_viewpoint(&def->viewpoint, &zone, source.forward);
    }
    set_default_options(def);
    return PC_OK;
}

double pc_view_ray_count(const ViewDef *def) {
    bool casts_all_round = def->has_plane && viewpoint_is_full_circle(&def->viewpoint);
    return (casts_all_round ? 360 : pc_fan_width(&def->viewpoint)) * def->fan.resolution;
}

void pc_view_take_ignored(ViewDef *def, const World *world) {
    def->viewpoint.filter.also_ignored = ignore_list_of(&world->agents.ignored, def->observer.index);
}

Status pc_check_view(const ViewDef *def) {
    if (def->arc_error < def->range * FINEST_ARC_ERROR) return PC_ARC_ERROR_TOO_SMALL;
    return pc_view_ray_count(def) > PC_MAX_RAYS ? PC_TOO_MANY_RAYS : PC_OK;
}

static UserRaycast raycast_for_view(const Callbacks *callbacks, const ViewDef *def) {
    UserRaycast raycast = callbacks->raycast;
    raycast.observer = def->observer;
    raycast.target = no_id();
    return raycast;
}

Status pc_world_view(const World *world, Context *context, const Callbacks *callbacks, const ViewDef *def,
                     CornerList *corners) {
    PC_ASSERT(pc_check_view(def) == PC_OK);
    UserRaycast raycast = raycast_for_view(callbacks, def);
    Polygon2 *polygon = &context->polygon;
    bool had_memory = def->by_rays
                          ? pc_fan_view(&world->scene, &context->scene, &raycast, &def->viewpoint, &def->fan, polygon)
                          : pc_exact_view(&world->scene, &context->scene, &context->envelope, &def->viewpoint,
                                          def->arc_error, polygon);
    corners->at = polygon->corners.at;
    corners->count = polygon->corners.count;
    return memory_status(had_memory);
}

Status pc_world_scan(const World *world, Context *context, const Callbacks *callbacks, const ViewDef *def,
                     DistanceList *distances) {
    UserRaycast raycast = raycast_for_view(callbacks, def);
    if (!pc_scan(&world->scene, &context->scene, &raycast, &context->scan, &def->viewpoint, def->scan_rays))
        return PC_NO_MEMORY;
    distances->at = context->scan.distances.at;
    distances->count = (uint32_t)def->scan_rays;
    return PC_OK;
}
