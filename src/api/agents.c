#include "api/api.h"

#include "awareness/states.h"
#include "world/context.h"
#include "world/edits.h"

AgentDef pc_default_agent(void) {
    AgentDef def;
    PC_ZERO(def);
    def.visibility = 1;
    def.layer = LAYER_DEFAULT;
    def.enabled = true;
    return def;
}

/* The row of an agent that has not been removed. */
PC_INLINE uint32_t row_to_change(const World *world, AgentId agent) {
    PC_ASSERT(!agent_by_id(&world->agents, agent)->removed);
    return world->agents.ids.slots.at[agent.index].value;
}

/* Sets `body` to NULL for none. `owner` is the index of the agent that is to have it. */
static Status prepare_body(World *world, ObstacleId id, uint32_t owner, Obstacle **body) {
    *body = id.index != NO_INDEX ? obstacle_by_id(&world->scene.pool, id) : NULL;
    if (!*body) return PC_OK;
    if ((*body)->removed) return PC_BODY_IS_REMOVED;
    if ((*body)->owner != NO_INDEX && (*body)->owner != owner) return PC_BODY_IS_TAKEN;
    if (kind_is_grid(obstacle_kind(*body))) return PC_BODY_CANNOT_TURN;
    return memory_status(pc_before_obstacle_edit(world, *body));
}

/* Sets `points` to NULL for none. False when memory runs out. */
static bool copy_sight_points(World *world, const AgentDef *def, SightPoints **points) {
    *points = def->sight_point_count > 0
                  ? pc_sight_points_new(&world->allocator, def->sight_points, def->sight_point_count)
                  : NULL;
    return *points || def->sight_point_count == 0;
}

/* Call after pc_ignore_lists_reserve. */
static void set_ignored(AgentTable *agents, Agent *agent, const AgentDef *def) {
    pc_ignore_lists_set(&agents->ignored, agent->index, def->ignored, def->ignored_count);
    agent->ignores_one = def->ignores_one;
}

Status pc_agent_add(World *world, const AgentDef *def, AgentId *agent) {
    AgentTable *agents = &world->agents;
    Obstacle *body = NULL;
    SightPoints *points = NULL;
    Status status = prepare_body(world, def->body, NO_INDEX, &body);
    if (status != PC_OK) return status;
    if (agents->rows.count - agents->holes >= PC_MAX_AGENTS) return PC_TOO_MANY_AGENTS;
    if (!pc_agent_table_reserve(agents, &world->allocator) ||
        !pc_ignore_lists_reserve(&agents->ignored, &world->allocator, id_pool_next(&agents->ids), def->ignored_count) ||
        !copy_sight_points(world, def, &points))
        return PC_NO_MEMORY;

    Agent *added = pc_agent_table_add(agents);
    added->in_side_view = agents->side_view;
    added->is_y_down = world->scene.axes == AXES_SCREEN;
    agent_set_pitch(added, def->pitch);
    agent_face(added, world->scene.axes, def->heading);
    if (!v3_is_zero(def->forward)) agent_look_along(added, world->scene.axes, def->forward);
    added->eye_height = def->eye_height;
    agent_move_to(added, def->position);
    added->radius = def->radius;
    added->visibility = def->visibility;
    added->sight_points = points;
    added->layer = def->layer & AGENT_LAYER_MASK;
    world_join_team(world, added, def->team);
    added->vision = def->vision;
    added->hearing = def->hearing;
    added->awareness = def->awareness;
    added->enabled = def->enabled;
    added->period_start = -HUGE_VAL;
    added->last_look = (uint32_t)world->clock.updates;
    set_ignored(agents, added, def);
    pc_world_set_body(world, added, body);
    pc_agent_update_extent(agents, added);
    world_agent_moved(world, row_of(agents, added));
    *agent = agent_id(agents, added);
    return PC_OK;
}

/* The fields that decide where and how strongly an agent can be seen. */
static Status set_appearance(World *world, uint32_t row, AgentField field, const AgentDef *def) {
    Agent *agent = &world->agents.rows.at[row];
    if (field == AGENT_SIGHT_POINTS) {
        SightPoints *points = NULL;
        if (!copy_sight_points(world, def, &points)) return PC_NO_MEMORY;
        pc_sight_points_drop(&world->allocator, agent->sight_points);
        agent->sight_points = points;
    }
    if (field == AGENT_EYE_HEIGHT) agent->eye_height = def->eye_height;
    if (field == AGENT_RADIUS) agent->radius = def->radius;
    if (field == AGENT_VISIBILITY) agent->visibility = def->visibility;
    agent_move_to(agent, agent_position(agent));
    pc_agent_update_extent(&world->agents, agent);
    agent_update_pose(&world->agents, row, world->scene.axes);
    proximity_follow(&world->proximity, &world->agents, row);
    return PC_OK;
}

/* The fields that decide who looks and listens for whom. */
static Status set_role(World *world, uint32_t row, AgentField field, const AgentDef *def) {
    Agent *agent = &world->agents.rows.at[row];
    switch (field) {
    case AGENT_LAYER: agent->layer = def->layer & AGENT_LAYER_MASK; break;
    case AGENT_TEAM: world_join_team(world, agent, def->team); break;
    case AGENT_VISION: agent->vision = def->vision; break;
    case AGENT_HEARING: agent->hearing = def->hearing; break;
    case AGENT_ENABLED: agent->enabled = def->enabled; break;
    default:
        PC_ASSERT(field == AGENT_AWARENESS);
        if (!def->awareness && !pc_memories_forget(&world->memories, &world->allocator, agent, NULL))
            return PC_NO_MEMORY;
        agent->awareness = def->awareness;
        break;
    }
    pc_world_agent_changed(world, row);
    agent_update_pose(&world->agents, row, world->scene.axes);
    return PC_OK;
}

Status pc_agent_set(World *world, AgentId agent, AgentField field, const AgentDef *def) {
    uint32_t row = row_to_change(world, agent);
    Agent *changed = &world->agents.rows.at[row];
    switch (field) {
    case AGENT_POSITION: agent_move_to(changed, def->position); break;
    case AGENT_HEADING: agent_face(changed, world->scene.axes, def->heading); break;
    case AGENT_PITCH:
        agent_set_pitch(changed, def->pitch);
        agent_face(changed, world->scene.axes, changed->heading);
        break;
    case AGENT_FORWARD: agent_look_along(changed, world->scene.axes, def->forward); break;
    case AGENT_BODY: {
        Obstacle *body = NULL;
        Status status = prepare_body(world, def->body, agent.index, &body);
        if (status != PC_OK) return status;
        pc_world_set_body(world, changed, body);
        break;
    }
    case AGENT_IGNORE:
        if (!pc_ignore_lists_reserve(&world->agents.ignored, &world->allocator, agent.index, def->ignored_count))
            return PC_NO_MEMORY;
        set_ignored(&world->agents, changed, def);
        return PC_OK;
    case AGENT_EYE_HEIGHT:
    case AGENT_SIGHT_POINTS:
    case AGENT_RADIUS:
    case AGENT_VISIBILITY: return set_appearance(world, row, field, def);
    default: return set_role(world, row, field, def);
    }
    world_agent_moved(world, row);
    return PC_OK;
}

Status pc_agent_remove(World *world, AgentId agent, bool *is_released) {
    uint32_t row = row_to_change(world, agent);
    Agent *removed = &world->agents.rows.at[row];
    if (!ARRAY_RESERVE_MORE(&world->allocator, world->pending_release, 1) ||
        !ARRAY_RESERVE_MORE(&world->allocator, world->agents.retired, 1) ||
        !pc_memories_forget(&world->memories, &world->allocator, removed, NULL))
        return PC_NO_MEMORY;
    agent_mark_removed(removed);
    pc_world_set_body(world, removed, NULL);
    pc_world_agent_changed(world, row);
    pc_world_retire_if_new(world, row);

    removed = agent_by_id(&world->agents, agent);
    *is_released = pc_world_is_done_with(world, removed);
    removed->is_released = *is_released;
    if (!*is_released) ARRAY_PUT(world->pending_release, agent.index);
    return PC_OK;
}

double pc_agent_bearing(const World *world, AgentId agent, Vec2 point) {
    const Agent *from = agent_by_id(&world->agents, agent);
    Axes axes = world->scene.axes;
    return axes_bearing(axes, axes_direction(axes, from->heading), v2_sub(point, v3_xy(from->eye)));
}

bool pc_agent_turn_toward(World *world, AgentId agent, Vec2 point, double max_degrees) {
    uint32_t row = row_to_change(world, agent);
    Agent *turned = &world->agents.rows.at[row];
    Axes axes = world->scene.axes;
    Vec2 offset = v2_sub(point, v3_xy(turned->eye));
    double turn = pc_agent_bearing(world, agent, point) * axes_rightward(axes) * axes_heading_sign(axes);
    bool arrives = fabs(turn) <= max_degrees + PC_ANGLE_EPSILON;
    if (offset.x == 0 && offset.y == 0) return arrives;
    agent_face(turned, axes,
               arrives ? axes_heading(axes, offset) : pc_wrap_degrees(turned->heading + copysign(max_degrees, turn)));
    world_agent_moved(world, row);
    return arrives;
}

void pc_agent_read(const World *world, AgentId agent, AgentDef *def) {
    const Agent *read = agent_by_id(&world->agents, agent);
    def->position = agent_position(read);
    def->heading = read->heading;
    def->pitch = read->pitch;
    def->forward = read->forward;
    def->eye_height = read->eye_height;
    def->radius = read->radius;
    def->visibility = read->visibility;
    def->sight_points = read->sight_points ? sight_offsets(read->sight_points) : NULL;
    def->sight_point_count = read->sight_points ? read->sight_points->count : 0;
    def->layer = read->layer;
    def->team = read->team;
    def->body = id_pool_at(&world->scene.pool.ids, read->body);
    def->ignored = ignored_by(&world->agents, read);
    def->ignored_count = ignore_list_length(def->ignored);
    def->ignores_one = read->ignores_one;
    def->vision = read->vision;
    def->hearing = read->hearing;
    def->awareness = read->awareness;
    def->enabled = read->enabled;
}

AgentPose pc_agent_pose(const World *world, AgentId agent) {
    const Agent *read = agent_by_id(&world->agents, agent);
    AgentPose pose = {agent_position(read), read->heading};
    return pose;
}

Vec3 pc_agent_eye(const World *world, AgentId agent) { return agent_by_id(&world->agents, agent)->eye; }

uint64_t pc_agent_number(const World *world, AgentId agent) { return agent_by_id(&world->agents, agent)->number; }

Status pc_world_agents_within(const World *world, Context *context, Vec3 centre, double radius, const Layers *layers,
                              IdList *agents) {
    NearbyAgents *nearby = &context->nearby;
    ProximityQuery query = {centre, radius, *layers, false};
    if (!pc_proximity_find(&world->proximity, &world->agents, &query, &context->allocator, nearby) ||
        !ARRAY_RESERVE(&context->allocator, context->ids, nearby->count))
        return PC_NO_MEMORY;
    sort_items(nearby->at, nearby->count);
    for (uint32_t i = 0; i < nearby->count; i++)
        context->ids.at[i] = agent_id(&world->agents, (const Agent *)nearby->at[i].item);
    agents->at = context->ids.at;
    agents->count = nearby->count;
    return PC_OK;
}
