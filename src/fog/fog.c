#include "fog/fog.h"

#include "fog/reveal.h"
#include "fog/walls.h"

bool pc_update_fog(FogPass *pass) {
    const Fog *fog = pass->fog;
    uint8_t *cells = fog_cell(fog, 0, 0);
    size_t count = fog_cell_count(fog);
    for (size_t i = 0; i < count; i++) cells[i] &= FOG_EXPLORED | FOG_VISIBLE;

    for (uint32_t row = 0; row < pass->agents->rows.count; row++) {
        const Agent *agent = &pass->agents->rows.at[row];
        if (lifts_fog(agent, fog)) pc_fog_reveal(pass, agent);
    }
    pc_fog_show_walls(pass);
    if (pass->out_of_memory) return false;
    for (size_t i = 0; i < count; i++)
        cells[i] = cells[i] & (FOG_SEEN_NOW | FOG_WALL_NOW) ? FOG_EXPLORED | FOG_VISIBLE : cells[i] & FOG_EXPLORED;
    return true;
}
