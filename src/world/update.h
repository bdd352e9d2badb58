/* An update: observers look and listen, and then what they perceived is committed and its events are queued. */
#ifndef PERCEPTION_WORLD_UPDATE_H
#define PERCEPTION_WORLD_UPDATE_H

#include "world/context.h"

/* Called once nothing can fail. They may query the world with the update's context, whose results they can read. At
 * the second, removed agents still have their rows, and the update's noises are not yet counted as heard. */
typedef struct UpdateHooks {
    void (*before_commit)(void *user);
    void (*after_commit)(void *user);
    void *user;
} UpdateHooks;

/* `hooks` may be NULL. `budget` is PC_NONE for no limit. If memory runs out (false) or a callback does not return,
 * nothing has changed. */
bool pc_update_world(World *world, Context *context, const Callbacks *callbacks, const UpdateHooks *hooks, double dt,
                     uint32_t budget);

#endif
