#include "api/api.h"

#include "world/context.h"
#include "world/edits.h"

LightDef pc_default_light(void) {
    LightDef def;
    PC_ZERO(def);
    def.fov = 360;
    def.vertical_fov = -1;
    def.brightness = 1;
    def.enabled = true;
    return def;
}

static void turn_light(LightDef *light, Axes axes, double heading) {
    light->heading = heading;
    light->forward = v2_at_height(axes_direction(axes, heading), 0);
}

/* Pointing straight up or down leaves the heading as it was. */
static void aim_light(LightDef *light, Axes axes, Vec3 direction) {
    light->forward = v3_normalized(direction);
    if (direction.x != 0 || direction.y != 0) light->heading = axes_heading(axes, v3_xy(direction));
}

Status pc_light_add(World *world, const LightDef *def, LightId *id) {
    LightPool *pool = &world->lights;
    if (pool->count >= PC_MAX_LIGHTS) return PC_TOO_MANY_LIGHTS;
    Light light, unused;
    PC_ZERO(unused);
    light = unused;
    light.def = *def;
    light.def.blocked_by = unused.def.blocked_by;
    if (!pc_before_light_add(world) || !id_pool_reserve(&pool->ids, &world->allocator) ||
        !ARRAY_RESERVE(&world->allocator, pool->slots, (size_t)id_pool_next(&pool->ids) + 1) ||
        !pc_light_set_layers(&light, &world->allocator, def->blocked_by))
        return PC_NO_MEMORY;
    turn_light(&light.def, world->scene.axes, def->heading);
    if (!v3_is_zero(def->forward)) aim_light(&light.def, world->scene.axes, def->forward);
    light.number = ++pool->lights_made;
    pool->count++;
    pool->is_indexed = false;
    pc_light_changed(pool, &light);
    *id = id_pool_take(&pool->ids, 0);
    while (pool->slots.count <= id->index) ARRAY_PUT(pool->slots, unused);
    pool->slots.at[id->index] = light;
    return PC_OK;
}

Status pc_light_set(World *world, LightId id, LightField field, const LightDef *def) {
    Light *light = light_by_id(&world->lights, id);
    LightDef *own = &light->def;
    PC_ASSERT(!light->removed);
    if (field <= LIGHT_FORWARD && own->follows.index != NO_INDEX) return PC_LIGHT_FOLLOWS;
    if (!pc_before_light_edit(world, id)) return PC_NO_MEMORY;
    switch (field) {
    case LIGHT_POSITION: own->position = def->position; break;
    case LIGHT_HEADING: turn_light(own, world->scene.axes, def->heading); break;
    case LIGHT_FORWARD: aim_light(own, world->scene.axes, def->forward); break;
    case LIGHT_RANGE: own->range = def->range; break;
    case LIGHT_FOV: own->fov = def->fov; break;
    case LIGHT_VERTICAL_FOV: own->vertical_fov = def->vertical_fov; break;
    case LIGHT_BRIGHTNESS: own->brightness = def->brightness; break;
    case LIGHT_FAR_GAIN: own->far_gain = def->far_gain; break;
    case LIGHT_ENABLED: own->enabled = def->enabled; break;
    case LIGHT_BLOCKED_BY:
        if (!pc_light_set_layers(light, &world->allocator, def->blocked_by)) return PC_NO_MEMORY;
        break;
    case LIGHT_FOLLOWS:
        pc_light_follow(own, &world->agents); /* a light that is let go stays where it is */
        own->follows = def->follows;
        world->lights.is_indexed = false;
        break;
    }
    pc_light_changed(&world->lights, light);
    return PC_OK;
}

Status pc_light_remove(World *world, LightId id) {
    Light *light = light_by_id(&world->lights, id);
    PC_ASSERT(!light->removed);
    if (!pc_before_light_edit(world, id)) return PC_NO_MEMORY;
    pc_light_follow(&light->def, &world->agents);
    light->def.follows = no_id();
    light->removed = true;
    world->lights.count--;
    world->lights.is_indexed = false;
    return PC_OK;
}

void pc_light_read(const World *world, LightId id, LightDef *def) {
    *def = light_by_id(&world->lights, id)->def;
    pc_light_follow(def, &world->agents);
}

uint64_t pc_light_number(const World *world, LightId id) { return light_by_id(&world->lights, id)->number; }
void pc_light_mark(World *world, uint32_t index) { world->lights.slots.at[index].is_marked = true; }
bool pc_light_exists(const World *world, LightId id) { return id_pool_has(&world->lights.ids, id); }
uint32_t pc_next_light_index(const World *world) { return id_pool_next(&world->lights.ids); }

Status pc_world_lights(const World *world, Context *context, IdList *lights) {
    if (!pc_list_lights(&world->lights, &context->allocator, &context->sorted, &context->ids)) return PC_NO_MEMORY;
    lights->at = context->ids.at;
    lights->count = context->ids.count;
    return PC_OK;
}

void pc_world_set_ambient(World *world, double ambient) {
    PC_ASSERT(ambient >= 0 && ambient <= 1);
    world->lights.ambient = ambient;
}

double pc_world_ambient(const World *world) { return world->lights.ambient; }

Status pc_world_light_at(const World *world, Context *context, const Callbacks *callbacks, AgentId target, Vec3 point,
                         double *level) {
    const SightQuery sight = sight_query(world, context, callbacks);
    const LightingQuery lighting = lighting_query(&sight);
    const Agent *agent = target.index != NO_INDEX ? agent_by_id(&world->agents, target) : NULL;
    return memory_status(pc_light_at(&sight.narrow_phase->light, &lighting, agent, &point, level));
}
