#include "fog/fog.h"

#include "fog/approximate.h"
#include "fog/reveal.h"
#include "fog/walls.h"

void pc_fog_scratch_free(FogScratch *scratch, Allocator *allocator) {
    ARRAY_FREE(allocator, scratch->obstacles);
    ARRAY_FREE(allocator, scratch->observers);
    ARRAY_FREE(allocator, scratch->nearby);
    ARRAY_FREE(allocator, scratch->heights);
    ARRAY_FREE(allocator, scratch->solids);
    ARRAY_FREE(allocator, scratch->bits);
    ARRAY_FREE(allocator, scratch->spans);
    ARRAY_FREE(allocator, scratch->horizons);
    ARRAY_FREE(allocator, scratch->marks);
}

static bool fog_has_team(const FogDef *def, uint32_t team) {
    const uint32_t *first = def->teams;
    for (uint32_t count = def->team_count; count > 1; count -= count / 2) {
        if (first[count / 2] <= team) first += count / 2;
    }
    return def->team_count > 0 && *first == team;
}

static bool clears_fog(const Agent *agent, const FogDef *def) {
    return fog_has_team(def, agent->team) && agent_is_observer(agent) && layers_have(&def->observers, agent->layer);
}

bool pc_update_fog(FogPass *pass) {
    const FogDef *def = &pass->fog->def;
    const AgentTable *agents = pass->sight->agents;
    IndexArray *observers = &pass->scratch->observers;
    if (!ARRAY_RESERVE(fog_scratch_allocator(pass), *observers, agents->rows.count)) return false;
    observers->count = 0;
    for (uint32_t row = 0; row < agents->rows.count; row++) {
        if (clears_fog(&agents->rows.at[row], def)) ARRAY_PUT(*observers, row);
    }
    pc_fog_begin_update(pass->fog);
    if (def->method == FOG_APPROXIMATE) {
        pc_fog_reveal_approximately(pass);
    } else {
        for (uint32_t i = 0; i < observers->count && !pass->out_of_memory; i++)
            pc_fog_reveal(pass, &agents->rows.at[observers->at[i]]);
        if (!pass->out_of_memory) pc_fog_show_walls(pass);
    }
    if (pass->out_of_memory) return false;
    pc_fog_end_update(pass->fog);
    return true;
}
