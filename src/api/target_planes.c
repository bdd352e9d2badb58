#include "api/api.h"

#include "view/plane_view.h"
#include "world/context.h"

static void begin_target_plane(ViewDef *def, double level, Vec3 forward) {
    def->has_plane = true;
    def->plane.level = level;
    def->plane.forward = forward;
    def->plane.ignore_height = false;
    def->plane.cone_count = 0;
}

static void add_view_cone(ViewDef *def, double range, double fov, double vertical_fov) {
    PC_ASSERT(def->plane.cone_count < MAX_SECTORS);
    ViewCone cone = {range, fov, vertical_fov};
    def->plane.cones[def->plane.cone_count++] = cone;
}

void pc_view_plane_from_point(ViewDef *def, double level) {
    const Viewpoint *viewpoint = &def->viewpoint;
    begin_target_plane(def, level, v2_at_height(viewpoint_direction(viewpoint, 0), 0));
    for (uint32_t i = 0; i < viewpoint->sector_count; i++)
        add_view_cone(def, viewpoint->sectors[i].range, 2 * viewpoint->sectors[i].half_angle, -1);
    pc_cover_plane_with_sectors(&def->viewpoint, &def->plane);
}

void pc_view_plane_from_agent(ViewDef *def, const World *world, AgentId agent, uint32_t zone, double target_height) {
    const Agent *observer = agent_by_id(&world->agents, agent);
    begin_target_plane(def, agent_position(observer).z + target_height, observer->forward);
    def->plane.ignore_height = observer->vision->ignore_height;
    for (uint32_t i = 0; i < observer->vision->zone_count && observer->enabled; i++) {
        const Zone *own = &observer->vision->zones[i];
        if (zone == PC_NONE || i == zone) add_view_cone(def, own->range, own->fov, own->vertical_fov);
    }
    pc_cover_plane_with_sectors(&def->viewpoint, &def->plane);
}

void pc_view_plane_from_light(ViewDef *def, const World *world, LightId light, double target_height) {
    LightDef source;
    pc_light_read(world, light, &source);
    const Agent *agent = pc_agent_exists(world, source.follows) ? agent_by_id(&world->agents, source.follows) : NULL;
    begin_target_plane(def, (agent ? agent_position(agent) : source.position).z + target_height, source.forward);
    if (source.enabled && (!agent || agent_is_active(agent)))
        add_view_cone(def, source.range, source.fov, source.vertical_fov);
    pc_cover_plane_with_sectors(&def->viewpoint, &def->plane);
}

Status pc_world_plane_view(const World *world, Context *context, const Callbacks *callbacks, const ViewDef *def,
                           CornerList *corners) {
    PC_ASSERT(def->has_plane);
    UserRaycast raycast = {def->by_rays ? callbacks->raycast.cast : NULL, callbacks->raycast.user, def->observer,
                           no_id()};
    PlaneQuery query;
    query.scene = &world->scene;
    query.scene_scratch = &context->scene;
    query.scratch = &context->plane;
    query.viewpoint = &def->viewpoint;
    query.plane = &def->plane;
    Status status = pc_plane_view(&query, &raycast, &def->fan, &context->polygon);
    corners->at = context->polygon.corners.at;
    corners->count = context->polygon.corners.count;
    return status;
}
