#include "base/pair_map.h"

/* The entry at which the search for a pair starts. */
static uint32_t home_of(const PairMap *map, uint32_t first, uint32_t second) {
    uint64_t mixed = ((uint64_t)first << 32 | second) * UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 29) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)((mixed >> 32) * map->entries.count >> 32);
}

/* The pair's entry, or the free one where it would go. */
static PairEntry *entry_for(const PairMap *map, uint32_t first, uint32_t second) {
    for (uint32_t at = home_of(map, first, second);; at = (at + 1) & (map->entries.count - 1)) {
        PairEntry *entry = &map->entries.at[at];
        if (entry->value == 0 || (entry->first == first && entry->second == second)) return entry;
    }
}

bool pc_pair_map_reserve(PairMap *map, Allocator *allocator, size_t more) {
    size_t needed = (map->used + more) * 2, size = 64;
    if (needed <= map->entries.count) return true;
    while (size < needed) size *= 2;

    PairMap larger = {{NULL, 0, 0}, map->used};
    if (!ARRAY_RESERVE(allocator, larger.entries, size)) return false;
    larger.entries.count = (uint32_t)size;
    memset(larger.entries.at, 0, size * sizeof(PairEntry));
    for (uint32_t i = 0; i < map->entries.count; i++) {
        const PairEntry *entry = &map->entries.at[i];
        if (entry->value > 0) *entry_for(&larger, entry->first, entry->second) = *entry;
    }
    ARRAY_FREE(allocator, map->entries);
    *map = larger;
    return true;
}

void pc_pair_map_clear(PairMap *map) {
    if (map->used > 0) memset(map->entries.at, 0, map->entries.count * sizeof(PairEntry));
    map->used = 0;
}

uint32_t pc_pair_map_get(const PairMap *map, uint32_t first, uint32_t second) {
    return map->used > 0 ? entry_for(map, first, second)->value : 0;
}

/* Pulls back the entries that had to pass a freed one, so that no search stops short of them. */
static void close_gap(PairMap *map, uint32_t gap) {
    PairEntry *entries = map->entries.at;
    uint32_t mask = map->entries.count - 1;
    for (uint32_t at = (gap + 1) & mask; entries[at].value > 0; at = (at + 1) & mask) {
        uint32_t home = home_of(map, entries[at].first, entries[at].second);
        if (((at - home) & mask) < ((at - gap) & mask)) continue;
        entries[gap] = entries[at];
        entries[at].value = 0;
        gap = at;
    }
}

uint32_t pc_pair_map_add(PairMap *map, uint32_t first, uint32_t second, int32_t change) {
    PC_ASSERT(map->used < map->entries.count);
    PairEntry *entry = entry_for(map, first, second);
    uint32_t value = entry->value + (uint32_t)change;
    map->used += (uint32_t)((entry->value == 0) - (value == 0));
    entry->first = first;
    entry->second = second;
    entry->value = value;
    if (value == 0) close_gap(map, (uint32_t)(entry - map->entries.at));
    return value;
}
