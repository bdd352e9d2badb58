/* The world type: a userdata that owns a World of the core, and the Lua values that go with it. */
#ifndef PERCEPTION_BIND_WORLD_H
#define PERCEPTION_BIND_WORLD_H

#include "bind/point.h"

/* LuaJIT does not count nested C calls, so without this limit a rule that recursed could overflow the C stack. */
#define DEEPEST_CALLBACK 32

/* A world's refs. Those up to WORLD_HANDLERS are always tables. Closing the world drops all but the last. */
enum {
    WORLD_AGENTS = 1, /* handles by the index of their id, or false: see bind/handle.h */
    WORLD_OBSTACLES,
    WORLD_LIGHTS,
    WORLD_REMOVED, /* the handles of removed objects, as weak keys: see bind/handle.h */
    WORLD_NOISE_DATA,
    WORLD_TEAM_NUMBERS,
    WORLD_TEAM_NAMES,
    WORLD_FOGS, /* its fogs, as weak keys */
    WORLD_HANDLERS,
    WORLD_HANDLERS_BEING_CALLED,
    WORLD_RAYCAST,
    WORLD_SIGHTING,
    WORLD_OWN_MEMBERS, /* see bind/ambient.c */
    WORLD_OLD_HANDLES, /* see bind/old_handles.c */
    WORLD_LENT_BUFFERS,
    WORLD_REFS = WORLD_LENT_BUFFERS
};

/* How far the sending of events has got, so that it can go on after a handler's error. */
typedef struct Delivery {
    uint32_t event;
    int lists_begun;                    /* of that event: its agent's handlers, then the world's */
    int handlers_called, handler_count; /* of the list last begun */
} Delivery;

/* What bind/collector.c needs to decide when to sweep, and when to report the core's memory to Lua. */
typedef struct CollectorState {
    size_t credit;         /* earned since the last sweep */
    size_t marked;         /* removed objects that the last sweep kept */
    bool has_removed;      /* there may be a removed object that has not been freed */
    uint32_t most_slots;   /* the highest index that any id has had */
    size_t bytes_seen;     /* what the core held when last asked */
    size_t bytes_reported; /* how much of that Lua has been told about */
} CollectorState;

typedef struct WorldObject {
    const Class *type;
    World *core; /* NULL once it has been freed */
    Axes axes;
    bool has_raycast, in_raycast;
    bool frozen; /* the game's code is running in the middle of a call to the core */
    bool updating;
    bool closed, closed_by_game; /* its finalizer sets only the first */
    uint8_t listens;             /* a bit for each kind of event that the world has handlers for */
    uint8_t agents_listen;       /* the same, for any agent that it has ever had */
    int depth;                   /* its callback scopes that are open */
    Delivery delivery;
    CollectorState collector;
    uint32_t noise_slots, free_noise_slot; /* of WORLD_NOISE_DATA: see bind/noise.c */
    History handle_history;                /* has a moment for each snapshot: see bind/old_handles.h */

    /* A query made from a callback must not disturb the call that is under way, so each depth has a context of its own.
     * Each is NULL until it is needed. */
    Allocator allocator;
    uint32_t context_uses; /* goes up whenever one is handed out, so a caller can tell that a result was overwritten */
    int context_end;       /* all from here on are NULL */
    Context *contexts[DEEPEST_CALLBACK + 1];
} WorldObject;

/* Call first in every method and property of a world and of what it holds, so that a closed world is the error that the
 * game gets, whatever else is wrong. */
static inline void check_not_closed(Call call, const WorldObject *owner) {
    if (owner->closed_by_game) pc_fail(call, "the world is closed");
}

static inline WorldObject *check_world(Call call) {
    WorldObject *owner = (WorldObject *)check_self(call, &pc_world_class);
    check_not_closed(call, owner);
    return owner;
}

/* Call one of the next four last, once no more Lua can run. Any Lua may close the world. Also, a game's finalizer can
 * run after the world's, and still hold the world. */
static inline World *check_open(Call call, const WorldObject *owner) {
    if (!owner->closed) return owner->core;
    check_not_closed(call, owner);
    pc_fail(call, "the world has been garbage-collected");
}

static inline World *check_changeable(Call call, const WorldObject *owner) {
    if (owner->frozen) pc_fail(call, "the world cannot be changed from inside a rule or the game's raycast");
    return check_open(call, owner);
}

/* For calls that read or replace all of the world's state, which is consistent only outside callbacks. */
static inline World *check_between_updates(Call call, const WorldObject *owner) {
    if (owner->depth > 0) pc_fail(call, "it cannot be called from inside a handler, a rule or the game's raycast");
    return check_open(call, owner);
}

/* Also brings the given indexes of the core up to date. */
static inline const World *check_prepared(Call call, const WorldObject *owner, unsigned indexes) {
    check_status(call, pc_world_prepare(check_open(call, owner), indexes));
    return owner->core;
}

void pc_create_context(Call call, WorldObject *owner, int depth);

static inline Context *context_at(Call call, WorldObject *owner, int depth) {
    PC_ASSERT(owner->core && depth <= DEEPEST_CALLBACK);
    if (!owner->contexts[depth]) pc_create_context(call, owner, depth);
    owner->context_uses++;
    return owner->contexts[depth];
}

/* For a call to the core that runs no callback. The world is open. Runs no Lua. */
static inline Context *current_context(Call call, WorldObject *owner) { return context_at(call, owner, owner->depth); }

/* What the core holds for an open world, with its contexts. */
size_t pc_bytes_held(const WorldObject *owner);

/* Frees the core's memory, if the world is closed and no call is using it. */
void pc_free_if_closed(WorldObject *owner);

/* These two are for C code outside the module, such as the benchmarks. They give NULL for what is not an open world. */
static inline World *pc_test_world(lua_State *L, int index) {
    const WorldObject *owner = (const WorldObject *)test_object(L, index, &pc_world_class);
    return owner && !owner->closed ? owner->core : NULL;
}

static inline Context *pc_test_context(lua_State *L, int index) {
    if (!pc_test_world(L, index)) return NULL;
    return current_context(call_of(L, "context"), (WorldObject *)lua_touserdata(L, index));
}

#endif
