#include "hearing/corners.h"

#include "base/trig.h"
#include "hearing/bends.h"
#include "hearing/edge_grid.h"

#define FEW_EARS 8u

static uint32_t hash_of_corner(Vec2 at) {
    const double numbers[] = {at.x + 0.0, at.y + 0.0}; /* which makes -0 into 0 */
    uint64_t bits[2];
    memcpy(bits, numbers, sizeof bits);
    uint64_t mixed = bits[0] ^ (bits[1] >> 29 | bits[1] << 35);
    return (uint32_t)((mixed ^ mixed >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

/* Notes that an edge runs from `at` to `other_end`. There is room for one more corner. */
static void note_edge_end(SoundScratch *scratch, uint32_t edge, Vec2 at, Vec2 other_end) {
    const uint32_t mask = scratch->corner_table.count - 1;
    uint32_t slot = hash_of_corner(at) & mask, *table = scratch->corner_table.at;
    for (; table[slot] != 0; slot = (slot + 1) & mask) {
        SoundCorner *known = &scratch->corners.at[table[slot] - 1];
        if (known->at.x != at.x || known->at.y != at.y) continue;
        known->far_ends[1] = other_end;
        return;
    }
    SoundCorner corner = {at, {other_end, other_end}, 0, edge, PC_NONE, 0};
    ARRAY_PUT(scratch->corners, corner);
    table[slot] = scratch->corners.count;
}

static bool gather_edge_ends(Sound *sound) {
    SoundScratch *scratch = sound->scratch;
    const SoundOutline *outline = &scratch->outline;
    size_t slots = 16;
    while (slots < 6 * (size_t)outline->edges.count) slots *= 2;
    scratch->corners.count = 0;
    if (!counting_sort_begin(&scratch->corner_table, sound_allocator(sound), slots - 1) ||
        !ARRAY_RESERVE(sound_allocator(sound), scratch->corners, 2 * (size_t)outline->edges.count))
        return false;
    for (uint32_t i = 0; i < outline->edges.count; i++) {
        const SoundEdge *edge = &outline->edges.at[i];
        if (!edge->is_around || edge->kind == SOUND_EDGE_DISC) continue;
        note_edge_end(scratch, i, edge->p, edge->q);
        note_edge_end(scratch, i, edge->q, edge->p);
    }
    return true;
}

/* From between a disc and the polygon around it, the only corner in sight may be one that lies the wrong way. So such
 * an end gets two corners of its own, nearly along its tangents. `ear` is PC_NONE for the noise. */
static bool add_corners_beside_discs(Sound *sound, Vec2 end, uint32_t ear) {
    SoundScratch *scratch = sound->scratch;
    SoundOutline *outline = &scratch->outline;
    pc_outline_find_near(outline, box2_around(end, 0));
    sort_indices(outline->nearby.at, outline->nearby.count);
    sound->work += outline->nearby.count;
    for (uint32_t i = 0; i < outline->nearby.count && sound->work < PC_MAX_SOUND_WORK / 2; i++) {
        const SoundEdge *disc = &outline->edges.at[outline->nearby.at[i]];
        Vec2 offset = v2_sub(end, disc->p);
        double away = v2_length(offset), outer = disc->radius * RIM_RADIUS;
        if (disc->kind != SOUND_EDGE_DISC || !disc->is_around || away >= outer || away <= disc->radius / RIM_RADIUS)
            continue;
        for (int way = -1; way <= 1; way += 2) {
            Vec2 at = v2_mul_add(disc->p, v2_rotate(offset, pc_cos_sin(way * 0.95 * 180 / RIM_SIDES)), outer / away);
            SoundCorner corner = {at, {at, at}, 0, outline->nearby.at[i], scratch->bends.count, 1};
            Bend bend = plain_bend(sound, at, outer - disc->radius);
            bend.only_for_ear = ear;
            sound->work += 1000;
            if (!ARRAY_PUSH(sound_allocator(sound), scratch->bends, bend) ||
                !ARRAY_PUSH(sound_allocator(sound), scratch->corners, corner))
                return false;
        }
    }
    return true;
}

/* With many ears one is nearly always close, so it is not worth finding out. */
static double least_way_to_ears(Vec2 corner, const Ear *ears, uint32_t count) {
    if (count > FEW_EARS) return 0;
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < count; i++) least = minimum(least, v2_length(v2_sub(v3_xy(ears[i].point), corner)));
    return least;
}

/* More edges can only narrow what grazes a corner, so any two of them may cull legs. An edge that is lost in the
 * tolerance has no direction. */
static void set_known_sides(Sound *sound, uint32_t number) {
    const SoundCorner *corner = &sound->scratch->corners.at[number];
    for (int side = 0; side < 2; side++) {
        Vec2 offset = v2_sub(corner->far_ends[side], corner->at);
        double length = v2_length(offset);
        if (length > sound->widest_step)
            sieve_set_side(&sound->scratch->corner_sieve, number, side, v2_scale(offset, 1 / length));
    }
}

bool pc_list_corners(Sound *sound, const Ear *ears, uint32_t ear_count, double longest) {
    SoundScratch *scratch = sound->scratch;
    const SoundOutline *outline = &scratch->outline;
    const Vec2 origin = v3_xy(sound->origin);
    scratch->bends.count = 0;
    sound->widest_step = BEND_STEP * PC_SURFACE_EPSILON * maximum(outline->largest_scale, sound_scale(sound));
    bool ok = gather_edge_ends(sound) && (!outline->has_discs || add_corners_beside_discs(sound, origin, PC_NONE));
    for (uint32_t i = 0; ok && outline->has_discs && i < ear_count; i++)
        ok = add_corners_beside_discs(sound, v3_xy(ears[i].point), i);
    if (!ok || !pc_sieve_begin(&scratch->corner_sieve, sound_allocator(sound), origin, scratch->corners.count))
        return false;

    uint32_t kept = 0;
    for (uint32_t i = 0; i < scratch->corners.count; i++) {
        SoundCorner corner = scratch->corners.at[i];
        Vec2 offset = v2_sub(corner.at, origin);
        if (v2_dot(offset, offset) > outline->reach * outline->reach) continue;
        corner.to_ears = least_way_to_ears(corner.at, ears, ear_count);
        scratch->corners.at[kept] = corner;
        sieve_add(&scratch->corner_sieve, corner.at, longest - corner.to_ears);
        if (outline->is_taut && !outline->can_be_crossed) set_known_sides(sound, kept);
        kept++;
    }
    scratch->corners.count = kept;
    return true;
}
