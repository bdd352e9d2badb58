#include "agent/agent.h"

SightPoints *pc_sight_points_new(Allocator *allocator, const Vec3 *offsets, uint32_t count) {
    PC_ASSERT(count > 0 && count <= PC_MAX_SIGHT_POINTS);
    SightPoints *points = (SightPoints *)allocate(allocator, sight_points_bytes(count));
    if (!points) return NULL;
    points->count = count;
    points->holders = 1;
    points->furthest = 0;
    for (uint32_t i = 0; i < count; i++) {
        sight_offsets(points)[i] = offsets[i];
        points->furthest = maximum(points->furthest, v3_length(offsets[i]));
    }
    return points;
}

void pc_sight_points_drop(Allocator *allocator, SightPoints *points) {
    if (points && --points->holders == 0) deallocate(allocator, points, sight_points_bytes(points->count));
}

Vec3 pc_agent_pitched(const Agent *agent, Vec2 direction) {
    Vec2 tilt = pc_cos_sin(agent->pitch);
    /* Adding 0 turns -0 into 0. */
    if (!agent->in_side_view) return v3(direction.x * tilt.x + 0.0, direction.y * tilt.x + 0.0, tilt.y);
    bool turns_toward_minus_y = (direction.x < 0) != (agent->is_y_down != 0);
    Vec3 turned = v3_rotate(v2_at_height(direction, 0), v2(tilt.x, turns_toward_minus_y ? -tilt.y : tilt.y));
    return v3(turned.x + 0.0, turned.y + 0.0, 0);
}

/* In a side view, an agent that faces left is mirrored and not rotated. */
static void mirror_sight_points(const Agent *agent) {
    const SightPoints *points = agent->sight_points;
    for (uint32_t i = 0; i < points->count; i++) {
        Vec3 offset = sight_offsets(points)[i];
        if (agent->forward.x < 0) offset.x = -offset.x;
        sight_positions(points)[i] = v3_add(agent_position(agent), offset);
    }
}

void pc_agent_place_sight_points(const Agent *agent, Axes axes) {
    PC_ASSERT(agent->sight_points);
    if (agent->in_side_view) {
        mirror_sight_points(agent);
        return;
    }
    const SightPoints *points = agent->sight_points;
    Vec2 rotation = axes_rotation(axes, agent->heading);
    for (uint32_t i = 0; i < points->count; i++)
        sight_positions(points)[i] = v3_add(agent_position(agent), v3_rotate(sight_offsets(points)[i], rotation));
}
