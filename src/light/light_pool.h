/* Owns the lights of a world, and keeps their index up to date. */
#ifndef PERCEPTION_LIGHT_LIGHT_POOL_H
#define PERCEPTION_LIGHT_LIGHT_POOL_H

#include "agent/agent_table.h"
#include "base/cone.h"
#include "base/sort.h"
#include "light/light_def.h"
#include "light/light_tree.h"

typedef struct Light {
    LightDef def;    /* `forward` is a unit vector */
    uint64_t number; /* counts from 1 in order of age; 0 in a free slot */
    bool removed;
    bool is_marked; /* the host still holds it, although it has been removed */

    /* Worked out by pc_light_changed. */
    double range_squared;
    Cone cone, vertical;
    uint32_t layers_hash; /* equal for lights that the same layers block */

    /* Worked out by pc_lights_prepare. */
    uint32_t area_index;    /* in the tree's `areas` */
    uint32_t body;          /* of the agent that it follows, or NO_INDEX */
    bool is_agent_inactive; /* that agent is disabled or removed */
} Light;

/* All zeros is an empty pool, in the dark. */
typedef struct LightPool {
    double ambient;
    IdPool ids;
    ARRAY(Light) slots; /* by the index of their id */
    uint32_t count;     /* of those that have not been removed */
    uint64_t lights_made;

    bool is_indexed; /* the next three are up to date, except for the moves of followed agents */
    LightTree tree;
    IndexArray followers;
    uint32_t moves; /* since the tree was built */
} LightPool;

static inline Light *light_by_id(const LightPool *pool, LightId id) {
    PC_ASSERT(id_pool_has(&pool->ids, id));
    return &pool->slots.at[id.index];
}

static inline bool light_is_present(const Light *light) { return light->number > 0 && !light->removed; }

void pc_light_pool_free(LightPool *pool, Allocator *allocator);

/* Replaces a light's `blocked_by` with a copy of `layers`. False when memory runs out, with the light unchanged. */
bool pc_light_set_layers(Light *light, Allocator *allocator, Layers layers);

/* A light shares its `blocked_by` with snapshots. A count of the holders is stored after the last id, and the last
 * holder frees them. */
static inline uint32_t *light_layers_holders(Layers layers) { return (uint32_t *)layers.ids + layers.count; }

static inline void light_layers_hold(Layers layers) {
    if (layers.count > 0) ++*light_layers_holders(layers);
}

void pc_light_layers_drop(Allocator *allocator, Layers layers);

/* Call after changing the `def` of a light in the pool. A change to `follows` must also clear `is_indexed`. */
void pc_light_changed(LightPool *pool, Light *light);

/* Gives a light a `def` that it once had, and removes it or brings it back. It needs no memory. */
void pc_light_restore(LightPool *pool, Allocator *allocator, LightId id, const LightDef *def, bool removed);

/* If `def` follows an agent, gives it the pose of that agent's eye. */
void pc_light_follow(LightDef *def, const AgentTable *agents);

/* Moves the lights that follow agents, and brings the tree up to date. False when memory runs out. */
bool pc_lights_prepare(LightPool *pool, Allocator *allocator, const AgentTable *agents);

/* Oldest first, without those that have been removed. False when memory runs out. */
bool pc_list_lights(const LightPool *pool, Allocator *allocator, SortItemArray *scratch, IdArray *lights);

/* Frees the removed lights that are not marked, and clears the marks. */
void pc_light_pool_sweep(LightPool *pool, Allocator *allocator);

/* Asserts that the ids, the slots and the tree agree. */
void pc_light_pool_validate(const LightPool *pool);

#endif
