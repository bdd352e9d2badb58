#include "api/api.h"

#include <float.h>

#include "agent/group.h"
#include "simd/cos_sin.h"
#include "world/context.h"

#define POSES_PER_BATCH 64 /* their sines are taken together */

/* PC_NONE for an id that names nothing, or an agent that has been removed or swept. */
PC_INLINE uint32_t row_in_play(const AgentTable *agents, AgentId agent) {
    if (!id_pool_has(&agents->ids, agent)) return PC_NONE;
    uint32_t row = agent_row(agents, agent.index);
    return row == PC_NONE || agents->rows.at[row].removed ? PC_NONE : row;
}

AgentId *pc_context_agents(Context *context, uint32_t count) {
    return ARRAY_RESERVE(&context->allocator, context->ids, (size_t)count + 1) ? context->ids.at : NULL;
}

double *pc_context_poses(Context *context, uint32_t count) {
    return ARRAY_RESERVE(&context->allocator, context->poses, (size_t)count * POSE_SIZE + 1) ? context->poses.at : NULL;
}

/* The place in `poses` of the first number that is out of range and has an agent to move, or PC_NONE. */
static uint32_t find_bad_number(const AgentTable *table, IdList agents, const double *poses) {
    for (uint32_t i = 0; i < agents.count; i++) {
        const double *pose = poses + (size_t)i * POSE_SIZE;
        /* One comparison clears nearly every pose, and NaN fails it. */
        if (fabs(pose[0]) + fabs(pose[1]) + fabs(pose[2]) + fabs(pose[3]) <= PC_MAX_COORDINATE) continue;
        if (row_in_play(table, agents.at[i]) == PC_NONE) continue;
        for (uint32_t part = 0; part < POSE_SIZE; part++) {
            if (!(fabs(pose[part]) <= (part == POSE_HEADING ? DBL_MAX : PC_MAX_COORDINATE)))
                return i * POSE_SIZE + part;
        }
    }
    return PC_NONE;
}

PC_INLINE void pose_agent(Agent *agent, Axes axes, const double *pose, double heading, Vec2 rotation) {
    agent_move_to(agent, axes_swap(axes, v3(pose[0], pose[1], pose[2])));
    agent_face_along(agent, heading, axes_direction_of(axes, rotation));
}

/* Out of line, so that the copy in the loop is compiled for level agents seen from above. */
static PC_NOINLINE void pose_unusual_agent(Agent *agent, Axes axes, const double *pose, const Vec2 *rotation) {
    pose_agent(agent, axes, pose, pose[POSE_HEADING], *rotation);
}

static void move_batch(World *world, const AgentId *agents, const double *poses, uint32_t count) {
    PC_ASSERT(count > 0 && count <= POSES_PER_BATCH);
    const Axes axes = world->scene.axes;
    double headings[POSES_PER_BATCH] = {0};
    Vec2 rotations[POSES_PER_BATCH];
    for (size_t i = 0; i < count; i++) {
        double heading = poses[i * POSE_SIZE + POSE_HEADING];
        if (fabs(heading) <= DBL_MAX) headings[i] = heading; /* a pose that is skipped may hold anything */
    }
    pc_cos_sin_many(headings, count, rotations);
    for (size_t i = 0; i < count; i++) {
        uint32_t row = row_in_play(&world->agents, agents[i]);
        if (row == PC_NONE) continue;
        const double *pose = poses + i * POSE_SIZE;
        Agent *agent = &world->agents.rows.at[row];
        if (agent->in_side_view || agent->has_pitch) {
            pose_unusual_agent(agent, axes, pose, &rotations[i]);
        } else {
            pose_agent(agent, axes, pose, headings[i], rotations[i]);
        }
        world_agent_moved(world, row);
    }
}

Status pc_world_set_poses(World *world, IdList agents, const double *poses, uint32_t *bad_number) {
    *bad_number = find_bad_number(&world->agents, agents, poses);
    if (*bad_number != PC_NONE) return PC_BAD_POSE;
    for (uint32_t first = 0; first < agents.count; first += POSES_PER_BATCH) {
        uint32_t left = agents.count - first;
        move_batch(world, agents.at + first, poses + (size_t)first * POSE_SIZE,
                   left < POSES_PER_BATCH ? left : POSES_PER_BATCH);
    }
    return PC_OK;
}

/* Contacts are in order of their targets' ages, so the first of equals is the oldest. */
PC_INLINE AgentId find_nearest_target(const World *world, AgentId observer, double *squared_distance) {
    const Contacts *contacts = &world->contacts;
    const Agent *rows = world->agents.rows.at, *nearest = NULL;
    double least = HUGE_VAL;
    uint32_t row = row_in_play(&world->agents, observer);
    for (uint32_t at = first_contact(contacts, row); is_contact_of(contacts, at, row); at++) {
        const Agent *target = &rows[contacts->list.at[at].target];
        Vec3 offset = v3_sub(target->eye, rows[row].eye);
        double square = v3_dot(offset, offset);
        if (square >= least || target->removed) continue;
        least = square;
        nearest = target;
    }
    *squared_distance = least;
    return nearest ? agent_id(&world->agents, nearest) : no_id();
}

AgentId pc_agent_nearest_target(const World *world, AgentId observer, double *distance) {
    double square = 0;
    AgentId target = find_nearest_target(world, observer, &square);
    *distance = sqrt(square);
    return target;
}

Status pc_world_nearest_targets(const World *world, Context *context, IdList observers, IdList *targets) {
    AgentId *found = pc_context_agents(context, observers.count);
    if (!found) return PC_NO_MEMORY;
    double square = 0;
    for (uint32_t i = 0; i < observers.count; i++) found[i] = find_nearest_target(world, observers.at[i], &square);
    targets->at = found;
    targets->count = observers.count;
    return PC_OK;
}

Group *pc_group_new(World *world, uint32_t size, uint32_t expected, double *buffer) {
    PC_ASSERT(size <= PC_MAX_AGENTS && expected <= size);
    Group *group = pc_group_create(&world->groups, &world->allocator, size, expected);
    if (!group) return NULL;
    group->number = ++world->groups_made;
    group->buffer = buffer;
    memset(buffer, 0, (size_t)size * POSE_SIZE * sizeof *buffer);
    return group;
}

void pc_group_free(World *world, Group *group) { pc_group_destroy(&world->groups, &world->allocator, group); }

Status pc_group_set(World *world, Group *group, uint32_t slot, AgentId agent, uint32_t *other_slot) {
    *other_slot = pc_group_find(group, agent);
    if (*other_slot != PC_NONE && *other_slot != slot) return PC_ALREADY_IN_GROUP;
    if (!pc_group_put(group, &world->allocator, slot, agent)) return PC_NO_MEMORY;
    if (agent.index == NO_INDEX) return PC_OK;
    const Agent *added = agent_by_id(&world->agents, agent);
    PC_ASSERT(!added->removed);
    group_take_pose(group, slot, added, world->scene.axes);
    return PC_OK;
}

AgentId pc_group_get(const World *world, const Group *group, uint32_t slot) {
    PC_ASSERT(slot < group->size);
    AgentId agent = group_slots(group)[slot];
    return row_in_play(&world->agents, agent) != PC_NONE ? agent : no_id();
}

IdList pc_group_slots(const Group *group) {
    IdList slots = {group_slots(group), group->size};
    return slots;
}
