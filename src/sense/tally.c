#include "sense/tally.h"

static uint32_t home_of(const Tally *tally, const Agent *target, uint32_t team) {
    uint64_t mixed = ((uint64_t)(uintptr_t)target ^ (uint64_t)team << 40) * 0x9e3779b97f4a7c15u;
    return (uint32_t)((mixed >> 32) * tally->entries.count >> 32);
}

/* The pair's entry, or the free one where it would go. */
static TallyEntry *entry_for(const Tally *tally, const Agent *target, uint32_t team) {
    for (uint32_t at = home_of(tally, target, team);; at = (at + 1) & (tally->entries.count - 1)) {
        TallyEntry *entry = &tally->entries.at[at];
        if (entry->observers == 0 || (entry->target == target && entry->team == team)) return entry;
    }
}

bool pc_tally_reserve(Tally *tally, Allocator *allocator, size_t more) {
    size_t needed = (tally->used + more) * 2, size = 64;
    if (needed <= tally->entries.count) return true;
    while (size < needed) size *= 2;

    Tally larger = {{NULL, 0, 0}, tally->used};
    if (!ARRAY_RESERVE(allocator, larger.entries, size)) return false;
    larger.entries.count = (uint32_t)size;
    memset(larger.entries.at, 0, size * sizeof(TallyEntry));
    for (uint32_t i = 0; i < tally->entries.count; i++) {
        const TallyEntry *entry = &tally->entries.at[i];
        if (entry->observers > 0) *entry_for(&larger, entry->target, entry->team) = *entry;
    }
    ARRAY_FREE(allocator, tally->entries);
    *tally = larger;
    return true;
}

bool pc_tally_add(Tally *tally, const Agent *target, uint32_t team) {
    TallyEntry *entry = entry_for(tally, target, team);
    if (entry->observers++ > 0) return false;
    entry->target = target;
    entry->team = team;
    tally->used++;
    return true;
}

bool pc_tally_subtract(Tally *tally, const Agent *target, uint32_t team) {
    TallyEntry *entries = tally->entries.at, *entry = entry_for(tally, target, team);
    if (--entry->observers > 0) return false;
    tally->used--;

    /* Pull back the entries that had to pass this one, so that no search stops short of them. */
    uint32_t mask = tally->entries.count - 1, gap = (uint32_t)(entry - entries);
    for (uint32_t at = (gap + 1) & mask; entries[at].observers > 0; at = (at + 1) & mask) {
        uint32_t home = home_of(tally, entries[at].target, entries[at].team);
        if (((at - home) & mask) < ((at - gap) & mask)) continue;
        entries[gap] = entries[at];
        entries[at].observers = 0;
        gap = at;
    }
    return true;
}
