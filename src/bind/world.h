/* The world type.
 *
 * An agent or obstacle lives inside its own userdata, so the collector feels its weight and a handle can never dangle.
 * The world's table of handles keeps each alive while the core points to it, and each keeps the world alive. */
#ifndef PERCEPTION_BIND_WORLD_H
#define PERCEPTION_BIND_WORLD_H

#include "bind/point.h"
#include "sense/world.h"

enum {
    WORLD_HANDLES = 1,
    WORLD_TEAM_IDS,
    WORLD_TEAM_NAMES,
    WORLD_HANDLERS,
    WORLD_HANDLERS_BEING_CALLED,
    WORLD_RAYCAST,
    WORLD_SIGHTING,
    WORLD_REFS = WORLD_SIGHTING
};

/* The refs that agents and obstacles have in common. Each costs every handle 16 bytes, so what few have goes in a table
 * of extras, made when first needed. That takes the name's ref, and holds the name at EXTRA_NAME. */
enum { HANDLE_WORLD = 1, HANDLE_NAME_OR_EXTRAS, HANDLE_DATA, HANDLE_REFS = HANDLE_DATA };

#define EXTRA_NAME 0

/* How far the sending of events has got, so that it can go on after a handler's error. */
typedef struct Delivery {
    uint32_t event;
    int lists_begun;                    /* of that event: its agent's handlers, then the world's */
    int handlers_called, handler_count; /* of the list last begun */
} Delivery;

typedef struct NewPose {
    Agent *agent;
    Vec3 position;
    double heading;
} NewPose;

typedef struct WorldObject {
    const Class *type;
    World world;
    Delivery delivery;
    ARRAY(NewPose) new_poses; /* scratch */
    ARRAY(SortItem) listing;  /* scratch */
    size_t bytes_reported;    /* to the collector */

    int guards;      /* guarded calls under way */
    uint8_t listens; /* a bit for each kind of event that it has handlers for */
    bool has_raycast, in_raycast;
    bool frozen; /* the game's code is running in the middle of a look */
    bool updating, closed;
} WorldObject;

static inline Axes axes_of(const WorldObject *owner) { return owner->world.scene.axes; }

/* For C code outside the module, such as the benchmarks. NULL if the value is not a world. */
static inline World *pc_test_world(lua_State *L, int index) {
    WorldObject *owner = (WorldObject *)test_object(L, index, &pc_world_class);
    return owner ? &owner->world : NULL;
}

/* A game's finalizer can run after the world's, and still hold it. */
static inline World *check_open(Call call, WorldObject *owner) {
    if (owner->closed) pc_fail(call, "the world has been garbage-collected");
    return &owner->world;
}

static inline WorldObject *check_world(Call call) { return (WorldObject *)check_self(call, &pc_world_class); }

/* Call either of these last, once no more Lua can run. */
static inline World *check_changeable(Call call, WorldObject *owner) {
    if (owner->frozen) pc_fail(call, "the world cannot be changed from inside a rule or the game's raycast");
    return check_open(call, owner);
}

static inline World *check_queryable(Call call, WorldObject *owner) {
    check_memory(call, pc_scene_flush(&check_open(call, owner)->scene));
    return &owner->world;
}

/* Pushes the world's table of handles, and returns its index. `world` is the world's index. */
static inline int push_handles(lua_State *L, int world) {
    push_ref(L, world, WORLD_HANDLES);
    return lua_gettop(L);
}

/* Pushes the world of the agent or obstacle at `handle`, and returns its index. */
static inline int push_world_of(lua_State *L, int handle) {
    push_ref(L, handle, HANDLE_WORLD);
    return lua_gettop(L);
}

/* Pushes what was anchored, or nil for PC_NONE. */
static inline void push_handle(lua_State *L, int world, uint32_t handle) {
    if (handle == PC_NONE) {
        lua_pushnil(L);
        return;
    }
    push_handles(L, world);
    lua_rawgeti(L, -1, (int)handle);
    lua_replace(L, -2);
}

/* Keeps the object at `index` alive, and returns its handle. Runs no Lua. */
uint32_t pc_anchor(lua_State *L, int world, int index);
void pc_release_anchor(lua_State *L, int world, uint32_t handle);

/* `name` and `data`, of the agent or obstacle at `handle`. */
int pc_push_name(lua_State *L, int handle); /* returns its type */
void pc_set_name(const Arg *value, int handle);
void pc_set_data(const Arg *value, int handle);

/* Pushes the handle's table of extras, making it if there is none. */
void pc_push_extras(lua_State *L, int handle);

/* Pushes what the object at `handle` is called in messages: agent "guard", or box #3. */
const char *pc_push_title(lua_State *L, int handle, const char *kind, uint32_t number);

/* Frees the core's memory, once the world is closed and no call is using it. */
void pc_close_if_due(WorldObject *owner);

/* Lets the collector feel what the core has allocated. May run finalizers. */
void pc_report_growth(lua_State *L, WorldObject *owner);

#endif
