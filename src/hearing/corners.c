#include "hearing/corners.h"

#include "hearing/bends.h"

static uint32_t hash_of_corner(Vec2 at) {
    const double numbers[] = {at.x + 0.0, at.y + 0.0}; /* which makes -0 into 0 */
    uint64_t bits[2];
    memcpy(bits, numbers, sizeof bits);
    uint64_t mixed = bits[0] ^ (bits[1] >> 29 | bits[1] << 35);
    return (uint32_t)((mixed ^ mixed >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

/* False if it has been noted before. There is room for one more corner. */
static bool note_corner(SoundScratch *scratch, SoundPatch *patch, Vec2 at) {
    const uint32_t mask = scratch->corner_table.count - 1;
    uint32_t slot = hash_of_corner(at) & mask, *table = scratch->corner_table.at;
    for (; table[slot] != 0; slot = (slot + 1) & mask) {
        if (v2_equal(patch->corners.at[table[slot] - 1], at)) return false;
    }
    ARRAY_PUT(patch->corners, at);
    table[slot] = patch->corners.count;
    return true;
}

/* Of the edges that sound bends around, or else of the others. */
static bool note_edge_ends(const Sound *sound, SoundPatch *patch, bool is_around) {
    for (uint32_t i = 0; i < patch->outline.edges.count && patch->work < PC_MAX_SOUND_WORK / 4; i++) {
        const SoundEdge *edge = &patch->outline.edges.at[i];
        for (int end = 0; end < 2 && edge->is_around == is_around && edge->kind != SOUND_EDGE_DISC; end++) {
            Vec2 at = end ? edge->q : edge->p;
            if (patch_holds(patch, at) && note_corner(sound->scratch, patch, at) && is_around &&
                !pc_add_corner_bends(sound, patch, edge, at))
                return false;
        }
    }
    return true;
}

bool pc_find_patch_bends(const Sound *sound, SoundPatch *patch) {
    SoundScratch *scratch = sound->scratch;
    const SoundOutline *outline = &patch->outline;
    size_t slots = 16;
    while (slots < 6 * (size_t)outline->edges.count) slots *= 2;
    patch->corners.count = patch->bends.count = patch->first_only_bends.count = 0;
    patch->has_bends = false;
    patch->bends_are_taut = sound->is_taut;
    patch->work = 0;
    if (!counting_sort_begin(&scratch->corner_table, sound_allocator(sound), slots - 1) ||
        !ARRAY_RESERVE(sound_allocator(sound), patch->corners, 2 * (size_t)outline->edges.count))
        return false;
    if (!note_edge_ends(sound, patch, true) || !note_edge_ends(sound, patch, false)) return false;
    patch->has_bends = true;
    return true;
}
