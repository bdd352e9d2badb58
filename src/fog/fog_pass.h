/* What the parts of a fog's update share. */
#ifndef PERCEPTION_FOG_FOG_PASS_H
#define PERCEPTION_FOG_FOG_PASS_H

#include "agent/agent_table.h"
#include "fog/fog_grid.h"
#include "placement/ground.h"
#include "scene/hit.h"
#include "sight/vision_profile.h"

/* What one update of a fog reads and writes. The scene has been flushed. */
typedef struct FogPass {
    Fog *fog;
    const Scene *scene;
    const AgentTable *agents;
    const UserRaycast *user_raycast;
    SceneScratch *scene_scratch;
    ObstacleList *obstacles; /* scratch */
    Filter ground;
    bool out_of_memory;
} FogPass;

#define FEW_OBSTACLES 8 /* up to this many are quicker to go through than to search for */

PC_INLINE Vec2 fog_centre(const Fog *fog, int column, int row) {
    return v2_mul_add(fog->cells.origin, v2(column + 0.5, row + 0.5), fog->cells.size);
}

/* No point that the observer can see is further than this from its eye, even after rounding. */
static inline double fog_reach(const Agent *observer) {
    return with_tolerance(with_tolerance(observer->vision->reach)) +
           PC_SURFACE_EPSILON * v2_max_abs(v3_xy(observer->eye));
}

static inline bool lifts_fog(const Agent *agent, const Fog *fog) {
    return agent->team == fog->team && agent_is_observer(agent);
}

static inline const ObstacleList *fog_obstacles(FogPass *pass, Box2 area) {
    pass->out_of_memory |= !pc_list_obstacles(pass->scene, pass->scene_scratch, area, pass->obstacles);
    return pass->obstacles;
}

/* The point at which a cell is looked at. `obstacles` are those that may be under the cell's centre. */
PC_INLINE Vec3 fog_point(const FogPass *pass, const ObstacleList *obstacles, Vec2 centre, Ground *ground) {
    bool has_ground = pc_ground_at(obstacles, &pass->ground, centre, ground);
    return v2_at_height(centre, (has_ground ? ground->surface.height : pass->fog->level) + pass->fog->height);
}

#endif
