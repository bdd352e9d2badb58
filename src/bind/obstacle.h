/* The obstacle type, and the steps of making one. */
#ifndef PERCEPTION_BIND_OBSTACLE_H
#define PERCEPTION_BIND_OBSTACLE_H

#include "bind/handle.h"

/* Tiles have one more ref, for their field `solid`. */
enum { TILES_SOLID = HANDLE_REFS + 1 };

static inline Handle *check_obstacle_self(Call call) { return check_handle_self(call, &pc_obstacle_class); }

/* The arrays in `def` are freed with the world, so check that it is still open after making any Lua value. */
static inline void check_obstacle_def(Call call, const Handle *obstacle, ObstacleDef *def) {
    pc_obstacle_read(check_readable(call, obstacle), obstacle->id, def);
}

/* For the end of each add_* function's list of fields. */
#define OBSTACLE_FIELDS "position", "heading", "layer", "enabled", "opacity", "name", "data", NULL
#define SOLID_FIELDS "opacity_depth", OBSTACLE_FIELDS

/* An obstacle being read by world:add_*(fields). `def` may point into the builder, which must not be moved. */
typedef struct ObstacleBuilder {
    Arg fields;
    WorldObject *owner;
    ObstacleDef def;
    int solid;       /* of tiles: the stack index of that field */
    double room[32]; /* for the arrays of a small obstacle */
} ObstacleBuilder;

/* `name` is the method's, and `known` lists its fields. */
void pc_begin_obstacle(ObstacleBuilder *builder, lua_State *L, const char *name, ShapeKind kind,
                       const char *const *known);

/* Room for the arrays that `def` will point to; call it once. Large ones go in a userdata, left on the stack. */
static inline void *obstacle_array_room(ObstacleBuilder *builder, size_t bytes) {
    return bytes <= sizeof builder->room ? (void *)builder->room : new_userdata(builder->fields.call.L, bytes, 0);
}

/* Reads `height` and the common fields, adds the obstacle, and returns it to Lua. */
int pc_finish_obstacle(ObstacleBuilder *builder);

/* Pushes a new table with room for `fields` fields, and sets `obstacle` in it. Call it before any more Lua can run. */
void pc_push_result_with(lua_State *L, int world, ObstacleId obstacle, int fields);

/* A box's size, in the core's axes. May run Lua. */
Vec3 pc_check_size(Arg arg, Axes axes);

#endif
