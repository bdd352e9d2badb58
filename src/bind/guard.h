/* Runs work that calls the game's own functions (rules, its raycast, handlers), and keeps the world safe from them. */
#ifndef PERCEPTION_BIND_GUARD_H
#define PERCEPTION_BIND_GUARD_H

#include "bind/world.h"
#include "sense/look.h"

typedef struct Guarded {
    Call call;
    WorldObject *owner;
    int world; /* its index on the stack that the work runs on */
    Host host;
} Guarded;

typedef void GuardedWork(Guarded *guarded, void *task);

/* Runs `work` with the scene settled and the world frozen, on a stack of its own. If an error ends it, the world is
 * thawed before the error goes on. `world` is the world's index. */
void pc_guard(Call call, WorldObject *owner, int world, GuardedWork *work, void *task);

/* The same for work that calls no rule. Without a game's raycast there is nothing to guard against, and this is
 * quicker. */
void pc_guard_rays(Call call, WorldObject *owner, int world, GuardedWork *work, void *task);

/* From inside the game's raycast, queries see only the world's own obstacles; they would never end otherwise. */
static inline bool asks_game(const WorldObject *owner) { return owner->has_raycast && !owner->in_raycast; }

/* The game's raycast may itself make a query, in the middle of the one that called it. */
static inline QueryScratch *scratch_of(WorldObject *owner) { return &owner->world.scratch[owner->in_raycast]; }

/* For MODULE_RUN_GUARDED. */
int pc_run_guarded(lua_State *L);

#endif
