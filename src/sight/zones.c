#include "sight/zones.h"

/* Returns those of the `lanes`, counted from point `first`, whose target is already seen. */
static PC_NOINLINE uint32_t already_seen_lanes(const ZoneQuery *query, uint32_t first, uint32_t lanes) {
    uint32_t seen = 0;
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = lowest_bit(lanes);
        uint32_t observer = row_of(query->agents, query->observers[first + lane]);
        seen |= (uint32_t)is_already_seen(query->seen, query->agents, observer,
                                          row_of(query->agents, query->targets[first + lane]))
                << lane;
    }
    return seen;
}

/* Returns the lanes, counted from point `first`, whose target the zone looks for. */
static PC_NOINLINE uint32_t wanted_lanes(const ZoneQuery *query, const Zone *zone, uint32_t first, uint32_t end) {
    uint32_t wanted = 0;
    for (uint32_t lane = 0; lane < MAX_DOUBLES && first + lane < end; lane++)
        wanted |= (uint32_t)layers_have(&zone->targets, query->targets[first + lane]->layer) << lane;
    return wanted;
}

#define KERNELS "sight/zones.inc"
#include "simd/instantiate.inc"

void pc_find_zones(const ZoneQuery *query, uint32_t first, uint32_t end) {
    PC_ASSERT(first < end);
    BEST_KERNEL(find_zones)(query, first, end);
}
