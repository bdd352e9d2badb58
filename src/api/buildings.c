/* Where a building may stand. The agents in its way are found here, since `placement` knows only obstacles. */
#include "api/api.h"

#include "placement/can_place.h"
#include "placement/overlap.h"
#include "placement/placement_map.h"
#include "world/context.h"

PlacementDef pc_default_placement(void) {
    PlacementDef def;
    PC_ZERO(def);
    def.footprint.rotation = v2(1, 0);
    def.height = def.max_rise = def.max_slope = def.max_step = HUGE_VAL;
    def.reach = 100;
    def.ground = ground_filter(default_ground_layers());
    def.blocking.opacity = ANY_OPACITY;
    return def;
}

/* Whether an agent, from its position to its eye, is within a building's height. One that stands level with the
 * building's bottom is, and one that stands level with its top is not. */
static bool is_on_storey(const Agent *agent, const PlacementDef *def, const PlacementResult *result) {
    Vec3 position = agent_position(agent);
    double tolerance = 4 * PC_SURFACE_EPSILON * maximum(v3_max_abs(position), fabs(agent->eye.z));
    return (position.z >= result->lowest - tolerance || agent->eye.z > result->lowest + tolerance) &&
           minimum(position.z, agent->eye.z) < result->highest + def->height - tolerance;
}

/* Makes the result a collision with the oldest agent that is in the way, if any is. False when memory runs out. */
static bool find_agent_in_way(const World *world, Context *context, const PlacementDef *def, PlacementResult *result) {
    const Footprint *footprint = &def->footprint;
    ProximityQuery query = {v2_at_height(footprint->centre, 0),
                            v2_length(footprint->half) + world->agents.largest_radius +
                                world->proximity.largest_eye_offset,
                            def->agents, true};
    if (!pc_proximity_find(&world->proximity, &world->agents, &query, &context->allocator, &context->nearby))
        return false;
    uint64_t oldest = UINT64_MAX;
    for (uint32_t i = 0; i < context->nearby.count; i++) {
        const Agent *agent = (const Agent *)context->nearby.at[i].item;
        Vec2 where;
        if (agent->number > oldest || (def->max_rise < HUGE_VAL && !is_on_storey(agent, def, result)) ||
            !pc_building_overlaps_disc(footprint, v3_xy(agent_position(agent)), agent->radius, &where))
            continue;
        oldest = agent->number;
        result->failure = PLACEMENT_COLLISION;
        result->point = v2_at_height(where, result->height);
        result->obstacle = no_id();
        result->agent = agent_id(&world->agents, agent);
    }
    return true;
}

Status pc_world_can_place(const World *world, Context *context, const Callbacks *callbacks, const PlacementDef *def,
                          PlacementResult *result) {
    if (!pc_can_place(&world->scene, &context->scene, &callbacks->raycast, &context->placement, def, result))
        return PC_NO_MEMORY;
    bool is_settled = result->failure == PLACEMENT_NO_GROUND || result->failure == PLACEMENT_COLLISION;
    return memory_status(is_settled || !def->agents.limited || find_agent_in_way(world, context, def, result));
}

/* Marks the settled sites that an agent is in the way of. False when memory runs out. */
static bool mark_agents_in_way(const World *world, Context *context, const PlacementDef *def, const PlacementMap *map) {
    Footprint footprint = def->footprint;
    Box2 area = cells_bounds(&map->cells);
    double reach = v2_length(footprint.half) + world->agents.largest_radius + world->proximity.largest_eye_offset;
    double radius = v2_length(box2_size(area)) / 2 + reach + PC_SURFACE_EPSILON * box2_max_abs(area);
    ProximityQuery query = {v2_at_height(box2_centre(area), 0), radius, def->agents, true};
    if (!pc_proximity_find(&world->proximity, &world->agents, &query, &context->allocator, &context->nearby))
        return false;
    for (uint32_t i = 0; i < context->nearby.count; i++) {
        const Agent *agent = (const Agent *)context->nearby.at[i].item;
        Vec2 at = v3_xy(agent_position(agent)), where;
        CellRect sites = pc_sites_touching(map, all_sites(map), &footprint, box2_around(at, agent->radius));
        for (int row = sites.first_row; row <= sites.last_row; row++) {
            for (int column = sites.first_column; column <= sites.last_column; column++) {
                uint8_t *byte = site_byte(map, column, row);
                footprint.centre = site_centre(map, column, row);
                /* With `max_rise` the agent may be on another storey, which takes the site's heights to tell. */
                if (site_may_collide(*byte) && pc_building_overlaps_disc(&footprint, at, agent->radius, &where))
                    *byte = def->max_rise < HUGE_VAL ? SITE_UNSETTLED : PLACEMENT_COLLISION;
            }
        }
    }
    return true;
}

Status pc_world_placement_map(const World *world, Context *context, const Callbacks *callbacks, const PlacementDef *def,
                              const PlacementMap *map) {
    size_t columns = (size_t)map->cells.columns, count = columns * (size_t)map->cells.rows;
    memset(map->bytes, SITE_UNSETTLED, count);
    if (PC_FAST_PATHS &&
        (!pc_settle_sites(&world->scene, &context->scene, &callbacks->raycast, &context->placement, def, map) ||
         (def->agents.limited && !mark_agents_in_way(world, context, def, map))))
        return PC_NO_MEMORY;
    PlacementDef site = *def;
    PlacementResult result;
    uint64_t samples = 0;
    for (size_t i = 0; i < count; i++) {
        if (map->bytes[i] != SITE_UNSETTLED) continue;
        site.footprint.centre = site_centre(map, (int)(i % columns), (int)(i / columns));
        Status status = pc_world_can_place(world, context, callbacks, &site, &result);
        if (status != PC_OK) return status;
        samples += result.samples;
        if (samples > PC_MAX_MAP_SAMPLES) return PC_MAP_TOO_COSTLY;
        map->bytes[i] = (uint8_t)result.failure;
    }
    return PC_OK;
}
