#include "api/api.h"

#include "fog/fog.h"
#include "placement/ground.h"
#include "world/context.h"

Status pc_fog_update(World *world, Context *context, const Callbacks *callbacks, Fog *fog) {
    if (!pc_fog_cache_prepare(&world->fog_caches, &world->scene, LAYER_GROUND, fog)) return PC_NO_MEMORY;
    const SightQuery sight = sight_query(world, context, callbacks);
    FogPass pass = {fog,
                    fog->cache,
                    &world->allocator,
                    &sight,
                    &context->fog,
                    ground_filter(default_ground_layers()),
                    storey_limit(fog->def.level, fog->def.max_rise),
                    false};
    return memory_status(pc_update_fog(&pass));
}

void pc_fog_release(World *world, Fog *fog, bool may_be_updating) {
    pc_fog_cache_release(&world->fog_caches, &world->allocator, fog, may_be_updating);
}
