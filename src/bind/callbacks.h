/* Runs work that calls the game's own functions (rules, its raycast, handlers), and keeps the world safe from them. */
#ifndef PERCEPTION_BIND_CALLBACKS_H
#define PERCEPTION_BIND_CALLBACKS_H

#include "bind/world.h"

/* What the work is given. While a scope is open, the world's core is not freed or swept, and other calls use a deeper
 * context. */
typedef struct CallbackScope {
    Call call;
    WorldObject *owner;
    int world;        /* its index on the stack that the work runs on */
    int depth;        /* of the context that the work may use */
    int result_count; /* the work may set this, to leave that many values from the top of its stack to the caller */
    Callbacks callbacks;
} CallbackScope;

typedef void ScopeWork(CallbackScope *scope, void *task);

static inline Context *scope_context(const CallbackScope *scope) {
    return context_at(scope->call, scope->owner, scope->depth);
}

/* Runs `work` on a stack of its own, with the core's `indexes` prepared and the world frozen. The scope ends properly
 * even if the work raises an error. `world` is the world's index. The world may be closed by the time this returns. */
void pc_with_callbacks(Call call, WorldObject *owner, int world, unsigned indexes, ScopeWork *work, void *task);

/* The same for work that changes the core for a while. `undo` runs as the scope ends, however far the work got, and
 * before any more Lua can. It must not fail. `core` is NULL if the world was closed before the work could begin. */
typedef void ScopeUndo(World *core, void *task);
void pc_with_callbacks_and_undo(Call call, WorldObject *owner, int world, unsigned indexes, ScopeWork *work,
                                ScopeUndo *undo, void *task);

/* The same for work that calls no rule. If the game has no raycast then no Lua can run, and this takes a quicker way.
 */
void pc_with_raycast(Call call, WorldObject *owner, int world, unsigned indexes, ScopeWork *work, void *task);

/* From inside the game's raycast, queries see only the world's own obstacles, or it would call itself for ever. */
static inline bool uses_game_raycast(const WorldObject *owner) { return owner->has_raycast && !owner->in_raycast; }

/* For MODULE_RUN_SCOPE. */
int pc_run_scope(lua_State *L);

#endif
