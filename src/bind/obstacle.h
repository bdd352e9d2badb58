/* The obstacle type, and the steps of making one. */
#ifndef PERCEPTION_BIND_OBSTACLE_H
#define PERCEPTION_BIND_OBSTACLE_H

#include "bind/world.h"

/* Followed in memory by the obstacle's shape. */
typedef struct ObstacleObject {
    const Class *type;
    WorldObject *owner;
    Obstacle obstacle;
} ObstacleObject;

enum { TILES_SOLID = HANDLE_REFS + 1 };

/* For the end of each add_* function's list of fields. */
#define OBSTACLE_FIELDS "position", "heading", "layer", "enabled", "opacity", "name", "data", NULL

/* An obstacle being made by world:add_*(fields). Nothing else sees it until it is finished. */
typedef struct ObstacleBuilder {
    Arg fields;
    WorldObject *owner;
    ObstacleObject *object;
    int index; /* of the object */
} ObstacleBuilder;

ObstacleBuilder pc_begin_obstacle(lua_State *L, const char *name, const char *const *known);

/* Pushes the object, and returns the memory for its shape. */
void *pc_allocate_shape(ObstacleBuilder *draft, size_t bytes, int refs);

/* Reads `height` and the common fields, adds the obstacle, and returns it to Lua. */
int pc_finish_obstacle(const ObstacleBuilder *draft);

/* An obstacle of this world, which may have been removed. */
Obstacle *pc_check_obstacle(Arg arg, const WorldObject *owner);

/* Call last before a change. `index` is the object's. */
void pc_check_obstacle_changeable(Call call, int index, const ObstacleObject *object);

/* Pushes an obstacle that has not been removed, or nil for NULL. `world` is the world's index. */
void pc_push_obstacle(lua_State *L, int world, const Obstacle *obstacle);

const char *pc_push_obstacle_title(lua_State *L, int index);

/* Pushes a new table with `obstacle`, which may be NULL, as one of its fields. Call it before any more Lua can run. */
void pc_push_result_with(lua_State *L, int world, const Obstacle *obstacle, int fields);

/* A box's size, in the core's axes. May run Lua. */
Vec3 pc_check_size(Arg arg, Axes axes);

/* Push what an obstacle was made from. */
void pc_push_points(lua_State *L, const Shape *shape);
void pc_push_tile_rows(lua_State *L, const Shape *shape);
void pc_push_height_rows(lua_State *L, const Shape *shape);
void pc_push_vertices(lua_State *L, const Shape *shape, Axes axes);
void pc_push_triangles(lua_State *L, const Shape *shape);

#endif
