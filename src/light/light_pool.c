#include "light/light_pool.h"

#define MOVES_PER_REBUILD 4 /* for each light */

static size_t light_layers_bytes(Layers layers) { return ((size_t)layers.count + 1) * sizeof(uint32_t); }

void pc_light_layers_drop(Allocator *allocator, Layers layers) {
    if (layers.count > 0 && --*light_layers_holders(layers) == 0)
        deallocate(allocator, (void *)layers.ids, light_layers_bytes(layers));
}

bool pc_light_set_layers(Light *light, Allocator *allocator, Layers layers) {
    uint32_t *copy = NULL;
    if (layers.count > 0) {
        copy = (uint32_t *)allocate(allocator, light_layers_bytes(layers));
        if (!copy) return false;
        memcpy(copy, layers.ids, layers.count * sizeof *copy);
        copy[layers.count] = 1;
    }
    pc_light_layers_drop(allocator, light->def.blocked_by);
    light->def.blocked_by.ids = copy;
    light->def.blocked_by.count = layers.count;
    light->def.blocked_by.limited = layers.limited;
    return true;
}

void pc_light_pool_free(LightPool *pool, Allocator *allocator) {
    for (uint32_t index = 0; index < pool->slots.count; index++)
        pc_light_layers_drop(allocator, pool->slots.at[index].def.blocked_by);
    ARRAY_FREE(allocator, pool->ids.slots);
    ARRAY_FREE(allocator, pool->slots);
    ARRAY_FREE(allocator, pool->followers);
    pc_light_tree_free(&pool->tree, allocator);
}

/* The margin is well above any rounding. An infinite range is cut to more than any two points can be apart. */
static Box2 light_bounds(const Light *light) {
    double reach = minimum(light->def.range * (1 + 1e-9), 4 * PC_MAX_COORDINATE);
    return box2_around(v3_xy(light->def.position), reach + PC_SURFACE_EPSILON * v3_max_abs(light->def.position));
}

static void move_in_tree(LightPool *pool, const Light *light) {
    if (!pool->is_indexed) return;
    pc_light_tree_move(&pool->tree, light->area_index, light_bounds(light));
    pool->is_indexed = ++pool->moves <= MOVES_PER_REBUILD * pool->count;
}

void pc_light_changed(LightPool *pool, Light *light) {
    const LightDef *def = &light->def;
    light->range_squared = squared_with_tolerance(def->range);
    light->cone = cone_of(def->fov);
    light->vertical = cone_of(maximum(def->vertical_fov, 0));
    light->layers_hash = def->blocked_by.limited;
    for (uint32_t i = 0; i < def->blocked_by.count; i++)
        light->layers_hash = light->layers_hash * 31 + def->blocked_by.ids[i];
    move_in_tree(pool, light);
}

void pc_light_restore(LightPool *pool, Allocator *allocator, LightId id, const LightDef *def, bool removed) {
    Light *light = light_by_id(pool, id);
    if (light->removed || removed || !id_equal(light->def.follows, def->follows)) pool->is_indexed = false;
    pool->count = pool->count + light->removed - removed;
    light_layers_hold(def->blocked_by);
    pc_light_layers_drop(allocator, light->def.blocked_by);
    memcpy(&light->def, def, sizeof *def);
    light->removed = removed;
    pc_light_changed(pool, light);
}

/* NULL if it follows none, or that one has been swept. */
static const Agent *followed_agent(const LightDef *def, const AgentTable *agents) {
    return id_pool_has(&agents->ids, def->follows) ? agent_by_id(agents, def->follows) : NULL;
}

void pc_light_follow(LightDef *def, const AgentTable *agents) {
    const Agent *agent = followed_agent(def, agents);
    if (!agent) return;
    def->position = agent->eye;
    def->heading = agent_view_heading(agent);
    def->forward = agent->forward;
}

static void catch_up_with_agent(LightPool *pool, Light *light, const AgentTable *agents) {
    const Agent *agent = followed_agent(&light->def, agents);
    const Vec3 before = light->def.position;
    pc_light_follow(&light->def, agents);
    light->body = agent ? agent->body : NO_INDEX;
    light->is_agent_inactive = light->def.follows.index != NO_INDEX && !(agent && agent_is_active(agent));
    if (!v3_equal(before, light->def.position)) move_in_tree(pool, light);
}

static bool rebuild_light_index(LightPool *pool, Allocator *allocator, const AgentTable *agents) {
    LightTree *tree = &pool->tree;
    if (!ARRAY_RESERVE(allocator, tree->areas, pool->count) || !ARRAY_RESERVE(allocator, pool->followers, pool->count))
        return false;
    tree->areas.count = pool->followers.count = pool->moves = 0;
    for (uint32_t index = 0; index < pool->slots.count; index++) {
        Light *light = &pool->slots.at[index];
        if (!light_is_present(light)) continue;
        catch_up_with_agent(pool, light, agents);
        LightArea area = {light_bounds(light), index};
        ARRAY_PUT(tree->areas, area);
        if (light->def.follows.index != NO_INDEX) ARRAY_PUT(pool->followers, index);
    }
    if (!pc_light_tree_build(tree, allocator)) return false;
    for (uint32_t area_index = 0; area_index < pool->count; area_index++)
        pool->slots.at[tree->areas.at[area_index].light].area_index = area_index;
    pool->is_indexed = true;
    return true;
}

bool pc_lights_prepare(LightPool *pool, Allocator *allocator, const AgentTable *agents) {
    if (pool->ambient >= 1) return true; /* no light can add to it, so none is read */
    for (uint32_t i = 0; pool->is_indexed && i < pool->followers.count; i++)
        catch_up_with_agent(pool, &pool->slots.at[pool->followers.at[i]], agents);
    return pool->is_indexed || rebuild_light_index(pool, allocator, agents);
}

bool pc_list_lights(const LightPool *pool, Allocator *allocator, SortItemArray *scratch, IdArray *lights) {
    if (!ARRAY_RESERVE(allocator, *scratch, pool->count) || !ARRAY_RESERVE(allocator, *lights, pool->count))
        return false;
    scratch->count = lights->count = 0;
    for (uint32_t index = 0; index < pool->slots.count; index++) {
        Light *light = &pool->slots.at[index];
        if (light_is_present(light)) ARRAY_PUT(*scratch, sort_item(0, light->number, light));
    }
    sort_items(scratch->at, scratch->count);
    for (uint32_t i = 0; i < scratch->count; i++)
        ARRAY_PUT(*lights, id_pool_at(&pool->ids, (uint32_t)((Light *)scratch->at[i].item - pool->slots.at)));
    return true;
}

void pc_light_pool_sweep(LightPool *pool, Allocator *allocator) {
    for (uint32_t index = 0; index < pool->slots.count; index++) {
        Light *light = &pool->slots.at[index];
        if (light->removed && !light->is_marked) {
            pc_light_layers_drop(allocator, light->def.blocked_by);
            id_pool_release(&pool->ids, id_pool_at(&pool->ids, index));
            PC_ZERO(*light);
        }
        light->is_marked = false;
    }
}

void pc_light_pool_validate(const LightPool *pool) {
    uint32_t present = 0, following = 0;
    PC_ASSERT(pool->slots.count == pool->ids.slots.count);
    for (uint32_t index = 0; index < pool->slots.count; index++) {
        const Light *light = &pool->slots.at[index];
        PC_ASSERT((light->number > 0) == id_pool_is_used(&pool->ids, index));
        if (!light_is_present(light)) continue;
        present++;
        following += light->def.follows.index != NO_INDEX;
        PC_ASSERT(!pool->is_indexed ||
                  (pool->tree.areas.at[light->area_index].light == index &&
                   box2_overlaps(pool->tree.areas.at[light->area_index].bounds, light_bounds(light))));
    }
    PC_ASSERT(present == pool->count && (!pool->is_indexed || following == pool->followers.count));
}
