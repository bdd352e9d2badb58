/* What the parts of a fog's update share. */
#ifndef PERCEPTION_SENSE_FOG_PASS_H
#define PERCEPTION_SENSE_FOG_PASS_H

#include "sense/fog.h"

#define FEW_OBSTACLES 8 /* up to this many are quicker to go through than to search for */

typedef struct FogPass {
    Fog *fog;
    World *world;
    const Host *host;
    ObstacleList *obstacles;
    Filter ground;
    bool out_of_memory;
} FogPass;

PC_INLINE Vec2 fog_centre(const Fog *fog, int column, int row) {
    return v2_mul_add(fog->cells.origin, v2(column + 0.5, row + 0.5), fog->cells.size);
}

static inline const ObstacleList *fog_obstacles(FogPass *pass, Box2 area) {
    pass->out_of_memory |= !pc_list_obstacles(&pass->world->scene, area, pass->obstacles);
    return pass->obstacles;
}

/* The point at which a cell is looked at, given the obstacles that may be under it. */
PC_INLINE Vec3 fog_point(const FogPass *pass, const ObstacleList *obstacles, Vec2 centre, Ground *ground) {
    bool has_ground = pc_ground_at(obstacles, &pass->ground, centre, ground);
    return v2_at_height(centre, (has_ground ? ground->surface.height : pass->fog->level) + pass->fog->height);
}

/* Marks the cells that an agent with vision can see. */
void pc_fog_reveal(FogPass *pass, const Agent *observer);

#endif
